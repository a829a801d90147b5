package caller

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/config"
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
	case holdsSettings(boundary, dir):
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

// workingFolder is the worktree that the caller has entered, or else its project.
func (c Caller) workingFolder() string {
	if c.Project == "" || !filepath.IsAbs(c.Dir) {
		return c.Project
	}
	if top := config.Checkout(folder.Follow(c.Dir)); isOtherWorktree(top, c.Project) {
		return top
	}
	return c.Project
}

// boundary is the folder that the caller's work on path must stay in: another
// linked worktree of its project if path is in one, and otherwise its own folder.
func (r Rights) boundary(path string) string {
	if top := config.Checkout(path); isOtherWorktree(top, r.Folder) {
		return top
	}
	return r.Folder
}

// ProjectOf returns the folder that limits count from for work in dir: the
// caller's own, another worktree of its project, or else dir's own checkout.
func (r Rights) ProjectOf(dir string) string {
	if boundary := r.boundary(dir); boundary != "" && access.Covers(access.Path(boundary), access.Path(dir)) {
		return boundary
	}
	if filepath.IsAbs(dir) {
		return cmp.Or(config.Checkout(dir), dir)
	}
	return dir
}

// In returns the rights for work in dir. If that is in another worktree of the
// project, what is closed in the caller's own checkout is closed there too.
func (r Rights) In(dir string) Rights {
	own := config.Checkout(r.Caller.Project)
	there := config.Checkout(dir)
	if r.Caller.Project == "" || there == own || !sameRepository(own, there) {
		return r
	}
	moved := r.Moved(own, there)
	moved.Files = moved.Files.Intersect(r.Files)
	return moved
}

// isOtherWorktree reports whether top is a linked worktree of the repository
// that holds dir, and not the checkout of dir itself.
func isOtherWorktree(top, dir string) bool {
	own := config.Checkout(dir)
	return dir != "" && top != own && linkedTo(top) != "" && sameRepository(top, own)
}

func sameRepository(a, b string) bool {
	return a != "" && b != "" && repository(a) == repository(b)
}

// repository returns the .git folder that a checkout shares with its worktrees.
func repository(top string) string {
	if shared := linkedTo(top); shared != "" {
		return shared
	}
	return pointedAt(filepath.Join(top, ".git"))
}

// linkedTo returns the repository of a linked worktree, or "" for any other
// folder. A model can write a .git file anywhere, so the repository must point back.
func linkedTo(top string) string {
	mark := filepath.Join(top, ".git")
	record := pointedAt(mark)
	worktrees := filepath.Dir(record)
	if top == "" || filepath.Base(worktrees) != "worktrees" || pointedAt(filepath.Join(record, "gitdir")) != mark {
		return ""
	}
	return filepath.Dir(worktrees)
}

// pointedAt returns the path that one of Git's pointer files holds, or the
// file's own path if it is no such file.
func pointedAt(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<16 {
		return file
	}
	data, _ := os.ReadFile(file)
	target := strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:"))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return folder.Follow(filepath.Clean(target))
}

// SettingsNames are the files and folders in a project whose content runs
// outside any sandbox, or says what a model may do.
func SettingsNames() []string {
	return []string{".git", ".codex", ".agents", ".claude", ".dsh", ".mcp.json", ".kedge.toml"}
}

// UserSettings lists where the hosts keep the user's own settings on this system.
func UserSettings() []string {
	home, _ := os.UserHomeDir()
	dsh := cmp.Or(os.Getenv("DSH_HOME"), filepath.Join(home, ".dsh"))
	return []string{claudeHome(), filepath.Join(home, ".claude.json"), config.CodexHome(), dsh}
}

// holdsSettings reports whether path is, or lies in, one of SettingsNames below top.
func holdsSettings(top, path string) bool {
	rel, _ := access.Below(access.Path(top), access.Path(path))
	rel = strings.ReplaceAll("/"+strings.ToLower(rel)+"/", "/.claude/worktrees/", "/") // Those are ordinary work.
	return slices.ContainsFunc(SettingsNames(), func(name string) bool { return strings.Contains(rel, "/"+name+"/") })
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
