package codex

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"kedge/codex/sandbox"
	"kedge/internal/checkout"
	"kedge/state"
)

// makeWorktree makes the job's worktree, if it is to have a new one.
func (w *worker) makeWorktree(ctx context.Context) error {
	job := w.order.Job
	if job.Worktree == "" || worktreeOwner(job) != job.ID {
		return nil
	}
	// The job is stored first, so that no worktree is ever without one.
	if err := w.save(); err != nil {
		return err
	}
	user, err := w.openCheckout(ctx, job.Checkout)
	if err != nil {
		return fmt.Errorf("no worktree could be made: %w", err)
	}
	worktree := w.workplace(job)
	worktree.Git = user.Git
	// Git can fail if it looks at the repository's worktrees while another is being added.
	err = w.withCache(ctx, user, func() error {
		return user.AddWorktree(ctx, worktree, readableBy(w.Rights, job.Checkout))
	})
	if err == nil {
		err = sandbox.CopyProjectLimits(job, w.Rights)
	}
	if err != nil {
		return fmt.Errorf("no worktree could be made: %w", err)
	}
	return nil
}

// takeSnapshot records the files before a write job starts. If it cannot, the
// job runs all the same, and says that its list of files is partial.
func (w *worker) takeSnapshot(ctx context.Context) {
	if !w.writes() {
		return
	}
	// This stands if the worker is killed. recordChanges clears it.
	partial := "the job's changes have not been recorded"
	if err := w.snapshot(ctx); err != nil {
		partial = err.Error()
	}
	w.update(func(s *stream) { s.job.Partial = partial })
}

func (w *worker) snapshot(ctx context.Context) error {
	job := w.order.Job
	if job.Checkout == "" {
		return errors.New("the folder is not in a Git checkout")
	}
	c, err := w.openWorkplace(ctx, job)
	if err != nil {
		return err
	}
	if job.Worktree != "" && !c.IsWhole() {
		w.stop(halt{state.JobFailed, "its worktree was applied or discarded while it waited; resume it again"})
		return errors.New("its worktree is gone")
	}
	return w.withCache(ctx, c, func() error {
		if err := c.Snapshot(ctx, job.ID); err != nil {
			return err
		}
		if job.Dir != job.Checkout && len(c.Uncovered([]string{nameInCheckout(job, ".")})) > 0 {
			return errors.Join(errors.New("the folder is one that Git ignores"), c.Forget(job.ID))
		}
		return nil
	})
}

// recordChanges lists in the job all that has changed since its snapshot.
func (w *worker) recordChanges(ctx context.Context) {
	job := w.current()
	job.Breaches = w.breachesAmong(job.Files)
	if !w.isUnrecorded(job) {
		w.update(func(s *stream) { s.job.Breaches = job.Breaches })
		return
	}
	// The disk may be full for a moment, or Git's index in the middle of a rewrite.
	err := w.listChanges(ctx, &job)
	for pause := saveEvery; err != nil && !errors.Is(err, checkout.ErrTooLarge) && pause < 5*time.Second; pause *= 2 {
		time.Sleep(pause)
		err = w.listChanges(ctx, &job)
	}
	if err != nil {
		job.Partial = err.Error()
	}
	w.update(func(s *stream) { s.job = job })
}

// listChanges replaces the files that Codex has reported with those that have changed.
func (w *worker) listChanges(ctx context.Context, j *state.Job) error {
	c, err := w.openWorkplace(ctx, *j)
	if err != nil {
		return err
	}
	set, err := w.record(ctx, *j, c)
	if err != nil {
		return err
	}
	added, removed, err := set.Lines(ctx, c.Git)
	if err != nil {
		return err
	}

	var reported []string
	for _, file := range j.Files {
		reported = append(reported, nameInCheckout(*j, file))
	}
	j.Uncovered = nil
	for _, name := range c.Uncovered(reported) {
		j.Uncovered = append(j.Uncovered, j.Files[slices.Index(reported, name)])
	}
	j.Files = append(fileNames(*j, set), j.Uncovered...)
	j.Lines = state.Lines{Added: added, Removed: removed}
	j.Partial = ""
	j.Breaches = w.breachesIn(set, *j)
	return nil
}

// nameInCheckout turns a path relative to a job's folder into one relative to its checkout.
func nameInCheckout(j state.Job, file string) string {
	name, err := filepath.Rel(j.Checkout, filepath.Join(j.Dir, file))
	if err != nil || !filepath.IsLocal(file) {
		return file
	}
	return name
}

// fileNames returns the files of a changeset, relative to the job's folder.
func fileNames(j state.Job, set *checkout.Changeset) []string {
	var names []string
	for _, f := range set.Files() {
		name, _ := filepath.Rel(j.Dir, filepath.Join(j.Checkout, f.Name)) // Both are absolute.
		names = append(names, name)
	}
	return names
}
