package codex

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kedge/codex/launch"
	"kedge/internal/folder"
	"kedge/internal/host"
	"kedge/state"
)

// A Caller is who asks for a job. The zero value is the user at a terminal.
type Caller struct {
	Model    bool   // a model asks, over MCP or from its host's shell
	Session  string // "": not known
	Project  string // "": not known, so a model may not write
	ReadOnly bool   // in plan mode or a read-only sandbox
	// Rollout is where a calling Codex shows plan mode. It can be long, so it is
	// read only when a job is to write, and only as that job is admitted.
	Rollout host.Transcript `json:"-"`
	// Threads are the ids and the thread source that the host gave for this call.
	// If one is a running job's thread, or ThreadSource, the caller is a delegated Codex.
	Threads []string
}

// ThreadSource labels a job's thread. Codex repeats it in each MCP call, so a
// kedge with another store, as inside WSL, knows the thread too.
const ThreadSource = "kedge"

// CallerIn is the model of a conversation, with the limits that its hooks have seen.
func CallerIn(s *state.Session) Caller {
	c := Caller{Model: true, Session: s.ID, Project: s.Project, ReadOnly: s.ReadOnly}
	if s.Host == host.Codex.Name {
		c.Rollout = host.Transcript(s.Transcript)
	}
	return c
}

// Owns reports whether the caller may read, resume or cancel a job. The user may
// any. Models whose conversation is not known share the jobs that such models started.
func (c Caller) Owns(j state.Job) bool {
	return !c.Model || j.Session == c.Session && (c.Session != "" || j.ByModel)
}

// ErrNested is why a delegated Codex cannot start a job.
var ErrNested = errors.New("this Codex is itself a delegated job and cannot delegate again; do the work directly")

func (r Runner) delegated(c Caller) bool {
	return os.Getenv(launch.JobVariable) != "" || slices.ContainsFunc(c.Threads, func(id string) bool {
		return id == ThreadSource || IsJobThread(r.Store, id)
	})
}

// IsJobThread reports whether a running job has the Codex thread with that id.
func IsJobThread(store *state.Store, id string) bool {
	return id != "" && store.Turn(threadTurn(id)).Taken()
}

// mayWrite says why the caller cannot have Codex write in dir, if it cannot.
// Its project is as Folder returns it.
func (c Caller) mayWrite(dir string) error {
	const instead = "ask without write, or have the user run `kedge delegate --write` in a terminal"
	switch {
	case !c.Model:
		return nil
	case c.ReadOnly || c.Rollout.Planning():
		return errors.New("this conversation is in plan mode or read-only, so Codex may not write for it; " + instead)
	case !filepath.IsAbs(c.Project):
		return errors.New("this conversation's project is not known, so Codex may not write for it (`kedge doctor` checks the hooks that tell); " + instead)
	case tooWide(c.Project):
		return fmt.Errorf("%s is a home or root folder, not a project, so Codex may not write there; %s", c.Project, instead)
	case !folder.Inside(c.Project, folder.Follow(dir)):
		return fmt.Errorf("%s is not a folder in this conversation's project, %s, so Codex may not write there; %s", dir, c.Project, instead)
	case guarded(c.Project, folder.Follow(dir)):
		return fmt.Errorf("%s holds settings or hooks that run outside any sandbox, so Codex may not write there; %s", dir, instead)
	}
	return nil
}

// guarded reports whether dir lies in a folder that sandboxes keep read-only
// within a project, but would not if a job began in it.
func guarded(project, dir string) bool {
	rel, _ := filepath.Rel(project, dir)
	rel = "/" + strings.ToLower(filepath.ToSlash(rel)) + "/"
	rel = strings.ReplaceAll(rel, "/.claude/worktrees/", "/") // Claude Code's checkouts are ordinary work
	return slices.ContainsFunc([]string{"/.git/", "/.codex/", "/.agents/", "/.claude/"}, func(name string) bool { return strings.Contains(rel, name) })
}

// tooWide reports whether dir is a root, or is or holds a home folder.
func tooWide(dir string) bool {
	if home, err := os.UserHomeDir(); err == nil && folder.Inside(dir, folder.Follow(home)) {
		return true
	}
	// Across the border between Windows and WSL, a home is known only by its name.
	return dir == filepath.Dir(dir) || slices.ContainsFunc([]string{
		"//wsl.localhost/*/root", "//wsl.localhost/*/home", "//wsl.localhost/*/home/*",
		"/mnt/?", "/mnt/?/users", "/mnt/?/users/*",
	}, func(pattern string) bool {
		matched, _ := path.Match(pattern, strings.ToLower(filepath.ToSlash(dir)))
		return matched
	})
}
