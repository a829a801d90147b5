package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/caller"
	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/grammar"
)

// limitFiles works out which files the job may read and write.
func (p *planner) limitFiles() error {
	p.distrustProjects()
	user, err := p.readUserLimits()
	if err != nil {
		return err
	}
	if p.Sandbox == FullAccess {
		if p.Rights.Unconfined && !p.Rights.Limited() && user.profile == "" {
			p.Flags = append(p.Flags, "-s", FullAccess)
			p.Allowed.Write = []string{access.Root}
			p.Allowed.Network = true
			return nil
		}
		p.Sandbox = WorkspaceWrite
	}

	own, globs, err := p.ownLimits()
	if err != nil {
		return err
	}
	files := p.asked().Intersect(user.files).Intersect(p.translate(own))
	files = files.Cap(p.siteCaps(own)...)
	if files.At(p.site.Dir) == access.None && len(files.Paths(access.Write)) == 0 {
		return refuse("%s may not be read, by this conversation's limits or the user's in Codex", p.site.Dir)
	}
	if p.writes() && len(files.Paths(access.Write)) == 0 {
		return refuse("nothing in %s may be written, by this conversation's limits or by default_permissions or sandbox_mode in Codex's settings", p.site.Dir)
	}

	profile := profile{
		files:   files,
		globs:   slices.Concat(user.globs, globs),
		system:  user.system || p.Rights.System,
		network: user.network && p.writes() && !p.forModel(),
	}
	if profile.network {
		profile.extends = user.profile // It may say which domains can be reached.
	}
	p.OwnTemp = p.writes() && p.forModel()
	p.prefaceInstructions(profile)
	return p.applyProfile(profile)
}

// asked is the most that the request itself could need, in the site's paths.
func (p *planner) asked() access.Files {
	files := access.Files{{Path: access.Root, Level: access.Read}}
	switch {
	case !p.writes():
		return files
	case p.forModel():
		return append(files, access.Entry{Path: p.site.Dir, Level: access.Write})
	}
	return access.Everything()
}

// maxMatches is how many paths a pattern is spelled out as. The profile travels
// on a command line, which Windows limits to 32,000 characters.
const maxMatches = 100

// ownLimits returns the limits that lie on this side: the caller's, those of the
// conversation's rules, and kedge's own. Patterns are spelled out as the paths
// that match now, since Codex would search the project again for each command.
func (p *planner) ownLimits() (files access.Files, globs []string, err error) {
	caps := p.bannedPaths()
	for i, matches := range access.Find(p.Rights.Patterns, p.projects()...) {
		pattern := p.Rights.Patterns[i]
		if pattern.Level == access.Read {
			matches = slices.DeleteFunc(matches, func(path string) bool { return !p.writes() || !access.Covers(p.dir, path) })
		}
		switch {
		case len(matches) <= maxMatches:
			for _, path := range matches {
				caps = append(caps, access.Entry{Path: access.Real(path), Level: pattern.Level})
			}
		case pattern.Level == access.None && pattern.Base != access.Root:
			glob := access.Join(escapeGlob(p.there(pattern.Base)), pattern.Glob)
			globs = append(globs, glob, glob+"/**")
		default:
			return nil, nil, refuse("this conversation's limit on %s matches %d paths, and Codex can be given %d; choose a smaller folder, or name folders in the rule",
				pattern.Glob, len(matches), maxMatches)
		}
	}
	settings, err := p.settingsCaps()
	if err != nil {
		return nil, nil, err
	}
	files = p.Rights.Files.Cap(slices.Concat(caps, settings)...)
	return p.settle(files.Intersect(p.withoutStore())), globs, nil
}

// projects lists the folders that the job and its caller work in. A home is too large to be one.
func (p *planner) projects() []string {
	home, _ := os.UserHomeDir()
	projects := []string{p.project, access.Path(p.Rights.Folder), access.Path(p.Rights.Caller.Project)}
	return slices.DeleteFunc(projects, func(dir string) bool { return access.Covers(dir, access.Real(access.Path(home))) })
}

// bannedPaths returns the existing paths that a firm rule closes outright, so
// that a script is held to it too. The hook checks everything else.
func (p *planner) bannedPaths() []access.Entry {
	var caps []access.Entry
	for _, rule := range p.Bans.Rules {
		for _, ban := range rule.Bans {
			if !rule.Firm || len(rule.Permits) > 0 || len(ban.Except) > 0 {
				continue
			}
			for _, name := range ban.Objects {
				path := access.Join(p.project, name)
				if !filepath.IsLocal(name) || !access.Exists(path) || access.Covers(path, p.dir) {
					continue
				}
				switch ban.Act {
				case grammar.Read:
					caps = append(caps, access.Entry{Path: access.Real(path), Level: access.None})
				case grammar.Change:
					caps = append(caps, access.Entry{Path: access.Real(path), Level: access.Read})
				}
			}
		}
	}
	return caps
}

// settingsCaps makes read-only what a job could change to run code outside its
// sandbox: the settings of the hosts and of kedge, and kedge itself.
func (p *planner) settingsCaps() ([]access.Entry, error) {
	if !p.writes() {
		return nil, nil
	}
	self, _ := os.Executable()
	var paths []string
	for _, path := range append(caller.UserSettings(), self, filepath.Dir(config.UserFile())) {
		if path = access.Path(path); filepath.IsAbs(filepath.FromSlash(path)) && access.Exists(path) {
			paths = append(paths, path)
		}
	}
	if p.Job.Worktree != "" {
		// Its work reaches the user's checkout only by an apply, even if that lies in /tmp.
		paths = append(paths, access.Path(p.Job.Checkout))
	}
	for _, dir := range []string{p.dir, p.project} {
		for _, name := range caller.SettingsNames() {
			// Codex itself keeps a job from making the others.
			mustNotAppear := name == ".claude" || strings.Contains(name[1:], ".")
			if path := access.Join(dir, name); mustNotAppear || access.Exists(path) {
				paths = append(paths, path)
			}
		}
		for _, name := range []string{"settings.json", "settings.local.json"} {
			if path := access.Join(dir, ".claude/"+name); access.IsLink(path) {
				paths = append(paths, access.Real(path))
			}
		}
	}

	var caps []access.Entry
	for _, path := range paths {
		if p.forModel() && access.Parent(path) == p.dir && access.IsLink(path) {
			return nil, refuse("%s is a link, which Codex's sandbox cannot keep a job from replacing; "+
				"put the settings themselves there, or have the job write in a folder below", path)
		}
		// The user may begin a job inside a folder of settings, and a worktree may lie in one.
		if path = access.Real(path); !access.Covers(path, p.dir) {
			caps = append(caps, access.Entry{Path: path, Level: access.Read})
		}
	}
	return caps, nil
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

// settle replaces each closed path that does not exist by the first part of it
// that is missing. Codex puts an empty file there while a command runs, and
// fails if two entries need the same one.
func (p *planner) settle(files access.Files) access.Files {
	var kept access.Files
	var caps []access.Entry
	for _, e := range files {
		existing, missing := access.Split(e.Path)
		if missing == "" || existing == access.Root || e.Level >= files.At(access.Parent(e.Path)) {
			kept = append(kept, e)
			continue
		}
		if info, err := os.Stat(filepath.FromSlash(existing + "/")); err != nil || !info.IsDir() {
			continue
		}
		first, _, _ := strings.Cut(missing, "/")
		e.Path = access.Join(existing, first)
		caps = append(caps, e)
		if p.writes() && access.Covers(p.dir, e.Path) {
			p.Unmade = append(p.Unmade, filepath.FromSlash(e.Path))
		}
	}
	return kept.Cap(caps...)
}

// translate gives this side's limits the site's paths. What the site cannot reach needs none.
func (p *planner) translate(own access.Files) access.Files {
	var files access.Files
	for _, e := range own {
		if e.Path = p.there(e.Path); e.Path != "" {
			files = append(files, e)
		}
	}
	return files
}

// siteCaps are the limits on what only the site has: Codex's own settings and
// login, and in WSL the twins of what is closed in the Windows home.
func (p *planner) siteCaps(own access.Files) []access.Entry {
	var caps []access.Entry
	if !access.Covers(p.site.CodexHome, p.site.Dir) {
		caps = append(caps, access.Entry{Path: p.site.CodexHome, Level: access.Read})
	}
	if !p.canHide() {
		return caps
	}
	// The second also stands in for the store where WSL has no path to that.
	if p.forModel() || (p.site.Distro != "" && len(own.Paths(access.None)) > 0) {
		caps = append(caps, access.Entry{Path: p.site.CodexHome + "/auth.json", Level: access.None})
	}
	if p.site.Distro == "" || !p.forModel() {
		return caps
	}
	home, _ := os.UserHomeDir()
	hidden := own.Paths(access.None)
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

// Prepare makes the missing folders that would otherwise show as an empty file
// while a command runs. A file named .claude would stop Claude Code.
func (p Plan) Prepare() {
	for _, path := range p.Unmade {
		if filepath.Base(path) == ".claude" {
			_ = os.Mkdir(path, 0o755)
		}
	}
}

// Tidy removes what Prepare has made and what a killed Codex has left, if it is still empty.
func (p Plan) Tidy() {
	for _, path := range p.Unmade {
		if info, err := os.Lstat(path); err == nil && (info.IsDir() || info.Size() == 0) {
			_ = os.Remove(path)
		}
	}
}
