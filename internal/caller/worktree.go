package caller

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"kedge/internal/access"
	"kedge/internal/folder"
	"kedge/internal/project"
)

// workingFolder is the worktree that the caller has entered, or else its project.
func (c Caller) workingFolder() string {
	if c.Project == "" || !filepath.IsAbs(c.Dir) {
		return c.Project
	}
	if top := project.Checkout(folder.Follow(c.Dir)); isOtherWorktree(top, c.Project) {
		return top
	}
	return c.Project
}

// boundary is the folder that the caller's work on path must stay in: another
// linked worktree of its project if path is in one, and otherwise its own folder.
func (r Rights) boundary(path string) string {
	if top := project.Checkout(path); isOtherWorktree(top, r.Folder) {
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
		return cmp.Or(project.Checkout(dir), dir)
	}
	return dir
}

// In returns the rights for work in dir. If that is in another worktree of the
// project, what is closed in the caller's own checkout is closed there too.
func (r Rights) In(dir string) Rights {
	own := project.Checkout(r.Caller.Project)
	there := project.Checkout(dir)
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
	own := project.Checkout(dir)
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
