package sandbox

import (
	"os"
	"slices"

	"kedge/internal/access"
	"kedge/internal/caller"
	"kedge/internal/confedit"
)

// settingsCaps makes read-only what a job could change to run code outside its
// sandbox: the settings of the hosts and of kedge, and kedge itself.
func (p *planner) settingsCaps() []access.Entry {
	if !p.writes() {
		return nil
	}
	paths := slices.Concat(caller.UserSettings(), caller.ProjectSettings(p.dir), caller.ProjectSettings(p.project))
	if self, err := os.Executable(); err == nil {
		paths = append(paths, access.Path(self))
	}
	if p.Job.Worktree != "" {
		// Its work reaches the user's checkout only by an apply, even if that lies in /tmp.
		paths = append(paths, access.Path(p.Job.Checkout))
	}

	var caps []access.Entry
	for _, path := range paths {
		// The user may begin a job inside a folder of settings, and a worktree may lie in one.
		if entry := p.closeAs(path, access.Read); !access.Covers(entry.Path, p.dir) {
			caps = append(caps, entry)
		}
	}
	return caps
}

// withoutStore closes kedge's store, which holds every conversation's words, and
// the worktrees of other jobs.
//
// Closing any path also keeps a command that one of Codex's rules allows inside
// the sandbox. But it makes Codex slower to start, so a job of the user's that
// only reads goes without, unless there are such rules.
func (p *planner) withoutStore() access.Files {
	files := access.Everything()
	if !p.canHide() || (!p.forModel() && !p.writes() && len(p.ruleFiles()) == 0) {
		return files
	}
	store := access.Real(access.Path(p.Store.Dir))
	files = append(files, access.Entry{Path: store, Level: access.None})
	if worktrees := access.Real(access.Path(p.Store.WorktreesDir())); access.Exists(worktrees) && p.forModel() {
		files = append(files, access.Entry{Path: worktrees, Level: access.None})
	}
	if p.Job.Worktree != "" {
		files = append(files, access.Entry{Path: access.Path(p.Job.Worktree), Level: access.Write})
	}
	if !p.forModel() && access.Covers(store, p.dir) {
		files = append(files, access.Entry{Path: p.dir, Level: access.Write})
	}
	return files
}

// canHide reports whether Codex's sandbox can keep a file from being read. The
// weaker of its two on Windows cannot, and runs nothing if it is asked to.
func (p *planner) canHide() bool {
	sandbox := confedit.Find[string](p.config, "windows", "sandbox")
	return !p.site.Windows || (sandbox != "" && sandbox != "unelevated")
}

// siteCaps are the limits on what only the site has, such as Codex's own settings and login.
func (p *planner) siteCaps(own access.Files) []access.Entry {
	var caps []access.Entry
	if !access.Covers(p.site.CodexHome, p.site.Dir) {
		caps = append(caps, access.Entry{Path: p.site.CodexHome, Level: access.Read})
	}
	if !p.canHide() {
		return caps
	}
	// In WSL this also keeps one path closed if the store cannot be reached from there.
	if p.forModel() || (p.site.Distro != "" && len(own.Paths(access.None)) > 0) {
		caps = append(caps, access.Entry{Path: p.site.CodexHome + "/auth.json", Level: access.None})
	}
	if p.site.Distro != "" && p.forModel() {
		caps = append(caps, p.twinsInWSL()...)
	}
	return caps
}

// twinsInWSL closes in the Linux home what is closed in the Windows home, such as ~/.ssh.
func (p *planner) twinsInWSL() []access.Entry {
	var caps []access.Entry
	home, _ := os.UserHomeDir()
	hidden := p.Rights.Files.Paths(access.None)
	for _, pattern := range p.Rights.Patterns {
		if pattern.Level == access.None && !access.HasWildcard(pattern.Glob) {
			hidden = append(hidden, access.Join(pattern.Base, pattern.Glob))
		}
	}
	for _, path := range hidden {
		twin, inHome := access.Move(path, access.Real(access.Path(home)), p.site.Home)
		if inHome && !access.Covers(p.project, path) && !access.Covers(twin, p.site.Dir) && !access.Covers(twin, p.site.Program) {
			caps = append(caps, access.Entry{Path: twin, Level: access.None})
		}
	}
	return caps
}
