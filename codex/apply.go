package codex

import (
	"context"
	"errors"
	"fmt"

	"kedge/internal/caller"
	"kedge/internal/checkout"
	"kedge/state"
)

// An Outcome tells what Apply, Undo or Discard has done.
type Outcome struct {
	Job string `json:"id"`
	// Changes is where the job's changes stand now.
	Changes string `json:"changes"`
	// Files are the user's files that were changed, relative to the job's folder.
	Files   []string `json:"files"`
	Message string   `json:"message"`
}

// Apply puts a job's changes into the user's files. It merges the work in a
// worktree and removes the worktree, or brings back changes that were undone.
// On a conflict it changes nothing.
func (r Runner) Apply(ctx context.Context, who caller.Caller, j state.Job) (Outcome, error) {
	return r.alter(ctx, who, j, (*alteration).apply)
}

// Undo takes a job's changes out of the user's files, unless that would lose a
// later edit. If they are undone already it brings them back, and if they
// still wait in a worktree it discards that.
func (r Runner) Undo(ctx context.Context, who caller.Caller, j state.Job) (Outcome, error) {
	return r.alter(ctx, who, j, (*alteration).undo)
}

// Discard removes a job's worktree without merging it. Apply can still merge
// the work, for as long as the job is kept.
func (r Runner) Discard(ctx context.Context, who caller.Caller, j state.Job) (Outcome, error) {
	return r.alter(ctx, who, j, (*alteration).discard)
}

func (a *alteration) apply(ctx context.Context) (Outcome, error) {
	if a.job.Changes == state.ChangesApplied {
		// The last apply may have been killed before it had removed the worktree.
		return Outcome{Message: fmt.Sprintf("Job %s is applied already.", a.job.ID)}, a.removeWorktree(ctx)
	}
	set, err := a.toApply(ctx)
	if err != nil {
		return Outcome{}, a.explain(err, "applied")
	}
	files, err := a.write(ctx, set, false)
	if err != nil {
		return Outcome{}, a.explain(err, "applied")
	}
	message := fmt.Sprintf("Applied job %s: %s. `kedge jobs undo %[1]s` takes that back.", a.job.ID, describeFiles(files))
	return Outcome{Files: files, Message: message}, a.removeWorktree(ctx)
}

// toApply returns the changes that would bring the job's work into the user's files.
func (a *alteration) toApply(ctx context.Context) (*checkout.Changeset, error) {
	if a.job.Worktree == "" {
		return a.changesOf(ctx, a.job)
	}
	work, err := a.collectWork(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.permit(work, false); err != nil {
		return nil, err
	}
	if a.job.Changes == state.ChangesInterrupted {
		if err := a.revertHalfApplied(); err != nil {
			return nil, err
		}
	}
	return a.user.Merge(ctx, work, a.effectDir(a.job))
}

// revertHalfApplied has a new merge start from the user's own files, so that an
// undo can bring them all back. Files that were edited since are merged as they stand.
func (a *alteration) revertHalfApplied() error {
	half, err := checkout.Load(a.effectDir(a.job))
	if err != nil {
		return err
	}
	err = half.Revert(a.user.Top)
	if _, edited := errors.AsType[*checkout.ConflictError](err); edited {
		return nil
	}
	return err
}

// collectWork stores all that has changed in the job's worktree, so that the
// worktree can go. If it is gone already, collectWork returns what was stored then.
func (a *alteration) collectWork(ctx context.Context) (*checkout.Changeset, error) {
	worktree := a.workplace(a.job)
	worktree.Git = a.user.Git
	if worktree.IsWhole() {
		return worktree.Work(ctx, a.worktreeWorkDir(a.job))
	}
	work, err := checkout.Load(a.worktreeWorkDir(a.job))
	if errors.Is(err, checkout.ErrNoChangeset) {
		return a.changesOf(ctx, a.job) // Someone else has deleted the worktree.
	}
	return work, err
}

func (a *alteration) undo(ctx context.Context) (Outcome, error) {
	switch a.job.Changes {
	case state.ChangesUndone:
		outcome, err := a.apply(ctx)
		outcome.Message = fmt.Sprintf("Job %s was undone, and its changes are now back: %s.", a.job.ID, describeFiles(outcome.Files))
		return outcome, err
	case state.ChangesWaiting:
		return a.discard(ctx)
	case state.ChangesDiscarded:
		return Outcome{}, fmt.Errorf("job %s was discarded, so there is nothing to undo; `kedge jobs apply %[1]s` merges its work",
			a.job.ID)
	}
	set, err := checkout.Load(a.effectDir(a.job))
	if a.job.Worktree == "" {
		set, err = a.changesOf(ctx, a.job)
	}
	if err != nil {
		return Outcome{}, err
	}
	if len(set.Files()) == 0 {
		return Outcome{Message: fmt.Sprintf("Job %s changed no files, so there is nothing to undo.", a.job.ID)}, nil
	}
	files, err := a.write(ctx, set, true)
	if err != nil {
		return Outcome{}, a.explain(err, "undone")
	}
	message := fmt.Sprintf("Undid job %s: %s.", a.job.ID, describeFiles(files))
	if a.job.Worktree == "" {
		message += " This includes any edits that others made while the job ran. Files that Git ignores are not covered."
	}
	message += fmt.Sprintf(" `kedge jobs undo %s` again brings it back.", a.job.ID)
	return Outcome{Files: files, Message: message}, nil
}

func (a *alteration) discard(ctx context.Context) (Outcome, error) {
	if a.job.Worktree == "" || (a.job.Changes != state.ChangesWaiting && a.job.Changes != "") {
		return Outcome{}, fmt.Errorf("job %s has no worktree that waits to be applied; `kedge jobs show %[1]s` tells how it stands",
			a.job.ID)
	}
	message := fmt.Sprintf("Discarded the worktree of job %s.", a.job.ID)
	if a.job.Changes == state.ChangesWaiting {
		if _, err := a.collectWork(ctx); err != nil {
			return Outcome{}, err
		}
		message += fmt.Sprintf(" Until the job is removed, `kedge jobs apply %s` can still merge its work.", a.job.ID)
	}
	return Outcome{Message: message}, a.removeWorktree(ctx)
}
