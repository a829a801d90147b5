package checkout

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
)

// startSnapshot names the snapshot of a worktree as it was made.
const startSnapshot = "start"

// AddWorktree makes worktree a second checkout of the repository, on no branch.
// It holds a copy of each wanted file as it is now, committed or not, unless Git ignores it.
func (c Checkout) AddWorktree(ctx context.Context, worktree Checkout, wanted func(name string) bool) error {
	err := c.register(ctx, worktree)
	if err == nil {
		err = c.copyTo(ctx, worktree.Top, wanted)
	}
	if err == nil {
		err = worktree.Snapshot(ctx, startSnapshot)
	}
	if err != nil {
		return errors.Join(err, c.RemoveWorktree(context.WithoutCancel(ctx), worktree))
	}
	return nil
}

// register makes an empty worktree. A checkout by Git would run filters.
func (c Checkout) register(ctx context.Context, worktree Checkout) error {
	if err := os.MkdirAll(worktree.Top, 0o700); err != nil {
		return err
	}
	hasCommit, err := c.HasCommit(ctx, "HEAD")
	if err != nil {
		return err
	}
	if !hasCommit {
		// Git cannot add a worktree before the first commit, and there is no history to share.
		return command{git: c.Git, dir: worktree.Top, args: []string{"init", "--quiet", "--template="}}.run(ctx, nil)
	}
	if err := c.git("worktree", "add", "--detach", "--no-checkout", worktree.Top, "HEAD").run(ctx, nil); err != nil {
		return err
	}
	return worktree.git("read-tree", "--no-recurse-submodules", "HEAD").run(ctx, nil)
}

func (c Checkout) copyTo(ctx context.Context, top string, wanted func(name string) bool) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	w, err := c.newWalk(ctx)
	if err != nil {
		return err
	}
	w.visit = func(s sighting) (entry, error) {
		name := s.name
		info := s.info
		switch {
		case name == ".":
			return entry{}, nil
		case info.IsDir():
			return entry{}, errors.Join(root.Mkdir(name, 0o700), root.Chmod(name, info.Mode()|0o700))
		case !wanted(name):
			return entry{}, nil
		}
		_, err := readContent(c.path(name), info, func(content io.Reader, _ int64) (string, error) {
			return "", createFile(root, name, info.Mode(), content)
		})
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return entry{}, nil // It has just been removed, or is not the user's to read.
		}
		return entry{}, err
	}
	return w.run(ctx)
}

// IsWhole reports whether a worktree was made completely and has not begun to be removed.
func (c Checkout) IsWhole() bool { return c.HasSnapshot(startSnapshot) && exists(c.path(".git")) }

// Work saves in dir all that has changed in a worktree since it was made.
func (c Checkout) Work(ctx context.Context, dir string) (*Changeset, error) {
	return c.Since(ctx, startSnapshot, dir)
}

// RemoveWorktree deletes a worktree with its snapshots, and has the repository forget it.
func (c Checkout) RemoveWorktree(ctx context.Context, worktree Checkout) error {
	// The snapshot goes first. Against it, a worktree that is half removed would
	// look like work that deletes files.
	if err := removeFile(worktree.snapshotFile(startSnapshot)); err != nil {
		return err
	}
	if err := removeAll(worktree.Top); err != nil {
		return err
	}
	// This fails if Git never knew the worktree, or if the repository is gone.
	_ = c.git("worktree", "remove", "--force", worktree.Top).run(ctx, nil)
	return removeAll(worktree.Cache)
}
