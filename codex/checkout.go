package codex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kedge/codex/launch"
	"kedge/internal/checkout"
	"kedge/internal/folder"
	"kedge/internal/project"
	"kedge/state"
)

// checkoutOf returns the top of the Git checkout that holds dir, or "" if this
// system sees none. A folder that only WSL has is in none.
func checkoutOf(dir string) string {
	if _, err := os.Stat(dir); err != nil || !filepath.IsAbs(dir) {
		return ""
	}
	return project.Checkout(folder.Follow(dir))
}

// openCheckout returns the user's checkout at top.
func (r Runner) openCheckout(ctx context.Context, top string) (checkout.Checkout, error) {
	git, err := launch.Git(ctx, r.Settings.Codex, top)
	skip := []string{folder.Follow(r.Store.Dir), folder.Follow(r.Store.WorktreesDir())}
	return checkout.Checkout{Top: top, Cache: r.Store.CheckoutCache(top), Skip: skip, Git: git}, err
}

// workplace returns the checkout that a job writes in, without its git: the
// user's own, or the job's worktree.
func (r Runner) workplace(j state.Job) checkout.Checkout {
	if j.Worktree == "" {
		return checkout.Checkout{Top: j.Checkout, Cache: r.Store.CheckoutCache(j.Checkout)}
	}
	return checkout.Checkout{Top: j.Worktree, Cache: r.Store.WorktreeCache(worktreeOwner(j))}
}

// openWorkplace is workplace with its git.
func (r Runner) openWorkplace(ctx context.Context, j state.Job) (checkout.Checkout, error) {
	user, err := r.openCheckout(ctx, j.Checkout)
	if j.Worktree == "" {
		return user, err
	}
	worktree := r.workplace(j)
	worktree.Git = user.Git
	return worktree, err
}

// withCache runs use while no other process uses the checkout's cache.
func (r Runner) withCache(ctx context.Context, c checkout.Checkout, use func() error) error {
	release, err := r.Store.NamedLock("cache " + c.Cache).Take(ctx)
	if err != nil {
		return err
	}
	defer release()
	return use()
}

// worktreePath is where a new job's worktree goes. It keeps the checkout's own
// name, which some build tools go by.
func (r Runner) worktreePath(j state.Job) string {
	parent := folder.Follow(filepath.Dir(r.Store.WorktreesDir()))
	return filepath.Join(parent, filepath.Base(r.Store.WorktreesDir()), j.ID, filepath.Base(j.Checkout))
}

// worktreeOwner returns the id of the job that made j's worktree. That is j, or a job that j resumes.
func worktreeOwner(j state.Job) string { return filepath.Base(filepath.Dir(j.Worktree)) }

// changesDir is where the changes that a job made are kept.
func (r Runner) changesDir(j state.Job) string {
	return filepath.Join(r.Store.JobFiles(j.ID), "changes")
}

// worktreeWorkDir is where all the work in a job's worktree is kept, before that is removed.
func (r Runner) worktreeWorkDir(j state.Job) string {
	return filepath.Join(r.Store.JobFiles(worktreeOwner(j)), "work")
}

// effectDir is where a job's effect on the user's own files is kept. For a job
// with a worktree, that is the result of the merge.
func (r Runner) effectDir(j state.Job) string {
	if j.Worktree == "" {
		return r.changesDir(j)
	}
	return filepath.Join(r.Store.JobFiles(worktreeOwner(j)), "merged")
}

// standing works out an ended job's Changes field. It runs no git.
func (r Runner) standing(j state.Job) string {
	if j.Checkout == "" || !j.Ended() {
		return ""
	}
	switch effect := checkout.StateOf(r.effectDir(j)); {
	case effect == checkout.Interrupted:
		return state.ChangesInterrupted
	case effect == checkout.Applied:
		return state.ChangesApplied
	case j.Worktree != "" && r.workplace(j).IsWhole():
		return state.ChangesWaiting
	case effect == checkout.Reverted:
		return state.ChangesUndone
	case j.Worktree != "" && checkout.StateOf(r.worktreeWorkDir(j)) != "":
		return state.ChangesDiscarded
	}
	return ""
}

// isUnrecorded reports whether a job has a snapshot that it has not been compared with yet.
func (r Runner) isUnrecorded(j state.Job) bool {
	return j.Checkout != "" && checkout.StateOf(r.changesDir(j)) == "" && r.workplace(j).HasSnapshot(j.ID)
}

// record compares a job's workplace with the job's snapshot, and then drops the snapshot.
func (r Runner) record(ctx context.Context, j state.Job, c checkout.Checkout) (set *checkout.Changeset, err error) {
	err = r.withCache(ctx, c, func() error {
		if set, err = checkout.Load(r.changesDir(j)); err == nil {
			return nil // Another process was first.
		}
		if set, err = c.Since(ctx, j.ID, r.changesDir(j)); err != nil {
			return err
		}
		_ = c.Forget(j.ID) // What this leaves goes with the cache.
		return nil
	})
	return set, err
}

// changesOf returns what an ended job has changed. If its worker died before it
// could record that, the files count as they are now.
func (r Runner) changesOf(ctx context.Context, j state.Job) (*checkout.Changeset, error) {
	if err := checkHasChanges(j); err != nil {
		return nil, err
	}
	if r.isUnrecorded(j) {
		c, err := r.openWorkplace(ctx, j)
		if err != nil {
			return nil, err
		}
		return r.record(ctx, j, c)
	}
	set, err := checkout.Load(r.changesDir(j))
	switch {
	case errors.Is(err, checkout.ErrNoChangeset) && j.Partial != "":
		return nil, fmt.Errorf("job %s has no snapshots: %s", j.ID, j.Partial)
	case errors.Is(err, checkout.ErrNoChangeset):
		return nil, fmt.Errorf("job %s has no snapshots: it ended before Codex started", j.ID)
	}
	return set, err
}

// checkHasChanges says why a job has no changes to show, apply or undo, if it cannot have any.
func checkHasChanges(j state.Job) error {
	switch {
	case !j.Ended():
		return fmt.Errorf("job %s is still %s; wait for it or cancel it first", j.ID, j.Status)
	case !j.Writes():
		return fmt.Errorf("job %s was read-only, so it changed nothing", j.ID)
	case j.Checkout == "":
		return fmt.Errorf("job %s has no snapshots, which are taken only in a Git checkout, and since kedge 0.2.0", j.ID)
	}
	return nil
}
