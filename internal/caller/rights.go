package caller

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/tidwall/match"

	"kedge/internal/access"
	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/internal/host"
)

// Rights are what a caller may do in its host, and so the most that kedge does for it.
type Rights struct {
	// Caller has its Project resolved, or "" if that makes no sense.
	Caller Caller
	// Folder is where the caller works: its project, or the worktree that it has entered.
	Folder string

	// Files and Patterns limit reading and writing. System is set if the
	// system's own folders may be read even though Files leaves them out.
	Files    access.Files
	Patterns []access.Pattern
	System   bool
	// Commands are the shell commands that the caller may not run unasked. A * stands for any text.
	Commands []string

	// Unconfined is set if the host neither asks about nor sandboxes what the model does.
	Unconfined bool
	// Sandboxed is set if the model runs commands unasked in a sandbox, which is then all that holds it.
	Sandboxed bool
	// WebSearch is set if the model may search the web unasked.
	WebSearch bool
	// Servers names the MCP servers that the model may use unasked, and Barred
	// those of which it may not use every tool. AllServers stands for any name.
	Servers, Barred []string

	// Codex is how a calling Codex was started. It is nil for any other caller.
	Codex *CodexSetup

	// NoWriting says why the caller may change nothing, or is "".
	NoWriting string
	// MustAsk is set if the host would ask the user before the model changed a file.
	MustAsk bool

	// linkedSettings are the ordinary-looking paths in Folder that hold settings.
	linkedSettings []string
}

// AllServers stands for every MCP server.
const AllServers = "*"

// Rights reads the caller's limits from its host. It fails if there is one that
// a job could not be held to. settings says how folders are spelled.
func (c Caller) Rights(settings config.Codex) (Rights, error) {
	if c.Project != "" {
		c.Project, _ = folder.Resolve(settings, c.Project, ".")
	}
	r := Rights{Caller: c, Folder: c.workingFolder(), Files: access.Everything()}
	if !c.Model {
		r.Unconfined = true
		r.Servers = []string{AllServers}
		return r, nil
	}
	if c.ReadOnly {
		r.NoWriting = planning
	}
	r.linkedSettings = linkedSettings(access.Path(r.Folder))
	var err error
	switch c.host().Permissions {
	case host.RuleLists:
		err = r.addRuleLists()
	case host.SandboxProfile:
		err = r.addSandboxProfile()
	case host.ModeOnly:
		r.Unconfined = c.Mode == host.ModeFullAccess
		r.Sandboxed = !r.Unconfined
		r.WebSearch = r.Unconfined
		if r.Unconfined {
			r.Servers = []string{AllServers}
		}
	}
	if err != nil {
		return Rights{}, err
	}
	for _, outer := range c.outer {
		theirs, err := outer.Rights(settings)
		if err != nil {
			return Rights{}, err
		}
		r.narrowTo(theirs)
	}
	return r, nil
}

// narrowTo takes on the limits of a host that the caller's own runs inside.
func (r *Rights) narrowTo(outer Rights) {
	r.Files = r.Files.Intersect(outer.Files)
	r.Patterns = append(r.Patterns, outer.Patterns...)
	r.Commands = append(r.Commands, outer.Commands...)
	r.Barred = append(r.Barred, outer.Barred...)
	r.System = r.System || outer.System
	r.Sandboxed = r.Sandboxed || outer.Sandboxed
	r.Unconfined = r.Unconfined && outer.Unconfined
	r.WebSearch = r.WebSearch && outer.WebSearch
	r.NoWriting = cmp.Or(r.NoWriting, outer.NoWriting)
	if outer.lacksApproval() {
		r.NoWriting = "the conversation that this one runs inside may not change files unasked"
	}
}

// settingsFolder is the folder from which the caller's host has read its project's settings.
func (c Caller) settingsFolder() string {
	if c.Project != "" {
		return c.Project
	}
	started, _ := os.Getwd() // Hosts start their servers in the project.
	return started
}

// Limited reports whether any file or command is closed to the caller.
func (r Rights) Limited() bool {
	return !slices.Equal(r.Files, access.Everything()) || len(r.Patterns) > 0 || len(r.Commands) > 0
}

// MayUseServer reports whether the caller may use every tool of an MCP server unasked.
func (r Rights) MayUseServer(name string) bool {
	if name == AllServers && len(r.Barred) > 0 {
		return false
	}
	allowed := slices.Contains(r.Servers, name) || slices.Contains(r.Servers, AllServers)
	return allowed && !slices.ContainsFunc(r.Barred, func(pattern string) bool { return match.Match(name, pattern) })
}

// MayRead says why the caller cannot read the file at an absolute path, if it cannot.
func (r Rights) MayRead(path string) error {
	if r.level(path) < access.Read {
		return fmt.Errorf("this conversation may not read %s", path)
	}
	return nil
}

// MayChange says why the caller cannot have the file at an absolute path
// written or deleted, if it cannot. [Rights.MayWriteIn] must allow its folder too.
func (r Rights) MayChange(path string) error {
	if r.Caller.Model && !access.Covers(access.Path(r.boundary(path)), access.Path(path)) {
		return fmt.Errorf("%s is outside this conversation's project, %s", path, r.Folder)
	}
	return r.mayEdit(path)
}

// mayEdit is MayChange for a file that may lie anywhere.
func (r Rights) mayEdit(path string) error {
	if r.level(path) < access.Write {
		return fmt.Errorf("this conversation may not change %s", path)
	}
	if r.Caller.Model && r.isSettings(r.boundary(path), path) {
		return fmt.Errorf("%s can run code outside any sandbox, so kedge does not change it for a model", path)
	}
	return nil
}

// level is the narrower of what a path allows by its own name and by where it leads.
func (r Rights) level(native string) access.Level {
	if !r.Caller.Model {
		return access.Write
	}
	path := access.Path(native)
	level := access.Write
	for _, name := range []string{path, access.Real(path)} {
		level = min(level, r.Files.At(name))
		for _, p := range r.Patterns {
			if p.Level < level && p.Covers(name) {
				level = p.Level
			}
		}
		if store := config.StateDir(); store != "" && access.Covers(access.Real(access.Path(store)), name) {
			return access.None
		}
	}
	return level
}

// Moved returns the rights for work in a copy of the folder top. What holds for
// a path in top holds for the same path in the copy as well.
func (r Rights) Moved(top, copyTop string) Rights {
	from := access.Path(top)
	to := access.Path(copyTop)
	r.Files = r.Files.Copied(from, to)

	patterns := slices.Clone(r.Patterns)
	for _, p := range r.Patterns {
		if base, inside := access.Move(p.Base, from, to); inside {
			p.Base = base
			patterns = append(patterns, p)
		} else if access.Covers(p.Base, from) && p.Floats() {
			p.Base = to
			patterns = append(patterns, p)
		}
	}
	r.Patterns = patterns
	return r
}
