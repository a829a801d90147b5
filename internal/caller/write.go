package caller

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/folder"
	"kedge/internal/host"
)

const planning = "this conversation is in plan mode or read-only"

// MayWriteIn says why the caller cannot have files changed in dir, if it cannot.
// dir is as folder.Resolve returns it.
func (r Rights) MayWriteIn(dir string) error {
	if !r.Caller.Model {
		return nil
	}
	if reason := r.whyNotIn(folder.Follow(dir)); reason != "" {
		return fmt.Errorf("%s, so Codex may not write there; ask without write, or have the user run the command in a terminal", reason)
	}
	if r.lacksApproval() {
		return errors.New("this conversation may not change files unasked, and the user was not asked; " +
			"call kedge's tool with write, or run kedge itself with --write rather than through a script")
	}
	return nil
}

// lacksApproval reports whether the host would have asked the user about an edit, and has not.
func (r Rights) lacksApproval() bool { return r.MustAsk && !r.Caller.Asked && !r.Caller.Typed }

func (r Rights) whyNotIn(dir string) string {
	boundary := r.boundary(dir)
	switch {
	case r.NoWriting != "":
		return r.NoWriting
	case r.Caller.planning():
		return planning
	case !filepath.IsAbs(r.Folder):
		return "this conversation's project is not known (`kedge doctor` checks the hooks that tell)"
	case tooWide(r.Folder):
		return r.Folder + " is a home or root folder, not a project"
	case !folder.Inside(boundary, dir):
		return fmt.Sprintf("%s is not a folder in this conversation's project, %s", dir, r.Folder)
	case r.isSettings(boundary, dir):
		return dir + " holds settings or hooks that run outside any sandbox"
	}
	return ""
}

// planning reports whether a calling Codex is in plan mode. Only its transcript
// shows that, and it can be long, so it is read only for a job that writes.
func (c Caller) planning() bool {
	if c.host().Permissions == host.SandboxProfile && c.transcript.Planning() {
		return true
	}
	return slices.ContainsFunc(c.outer, Caller.planning)
}

// tooWide reports whether dir is a root, or is or holds a home folder.
func tooWide(dir string) bool {
	if home, err := os.UserHomeDir(); err == nil && folder.Inside(dir, folder.Follow(home)) {
		return true
	}
	if dir == filepath.Dir(dir) {
		return true
	}
	// Across the border between Windows and WSL, a home is known only by its name.
	homes := []string{
		"//wsl.localhost/*/root", "//wsl.localhost/*/home", "//wsl.localhost/*/home/*",
		"/mnt/?", "/mnt/?/users", "/mnt/?/users/*",
	}
	return slices.ContainsFunc(homes, func(pattern string) bool {
		matched, _ := path.Match(pattern, strings.ToLower(filepath.ToSlash(dir)))
		return matched
	})
}
