package codex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"kedge/codex/launch"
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

// An alteration is one apply, undo or discard.
type alteration struct {
	Runner
	job    state.Job
	rights caller.Rights
	user   checkout.Checkout
}

// alter runs an alteration while nothing else of kedge's writes in the checkout or the job's worktree.
func (r Runner) alter(ctx context.Context, who caller.Caller, j state.Job, do func(*alteration, context.Context) (Outcome, error)) (Outcome, error) {
	if err := checkHasChanges(j); err != nil {
		return Outcome{}, err
	}
	if r.delegated(who) {
		return Outcome{}, ErrNested
	}
	rights, err := who.Rights(r.Settings.Codex)
	if err != nil {
		return Outcome{}, err
	}
	if err := rights.MayWriteIn(j.Dir); err != nil {
		return Outcome{}, err
	}
	user, err := r.openCheckout(ctx, j.Checkout)
	if err != nil {
		return Outcome{}, err
	}
	for _, tree := range []string{j.Checkout, j.Worktree} {
		release, err := r.takeIdleTree(ctx, tree)
		if err != nil {
			return Outcome{}, err
		}
		defer release()
	}

	j.Changes = r.standing(j) // It may have changed during the wait.
	outcome, err := do(&alteration{Runner: r, job: j, rights: rights.In(j.Dir), user: user}, ctx)
	outcome.Job = j.ID
	outcome.Changes = r.standing(j)
	return outcome, err
}

// takeIdleTree locks a working tree. It waits for another alteration, but not for a job.
func (r Runner) takeIdleTree(ctx context.Context, tree string) (release func(), err error) {
	if tree == "" {
		return func() {}, nil
	}
	lock := r.treeLock(tree)
	for {
		if release, err := lock.Try(); release != nil || err != nil {
			return release, err
		}
		if j, err := r.Job(lock.Holder()); err == nil && !j.Ended() {
			return nil, fmt.Errorf("job %s is at work in %s, so nothing was changed; wait for it or cancel it first", j.ID, tree)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		time.Sleep(checkEvery)
	}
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
		return Outcome{}, fmt.Errorf("job %s was discarded, so there is nothing to undo; `kedge jobs apply %[1]s` merges its work", a.job.ID)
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
		message += " That is all that changed while it ran, whoever changed it, but for files that Git ignores."
	}
	message += fmt.Sprintf(" `kedge jobs undo %s` again brings it back.", a.job.ID)
	return Outcome{Files: files, Message: message}, nil
}

func (a *alteration) discard(ctx context.Context) (Outcome, error) {
	if a.job.Worktree == "" || (a.job.Changes != state.ChangesWaiting && a.job.Changes != "") {
		return Outcome{}, fmt.Errorf("job %s has no worktree that waits to be applied; `kedge jobs show %[1]s` tells how it stands", a.job.ID)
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

// write applies or reverts a changeset in the user's checkout, and returns the files that it names.
func (a *alteration) write(ctx context.Context, set *checkout.Changeset, revert bool) ([]string, error) {
	if err := a.permit(set, revert); err != nil {
		return nil, err
	}
	write := set.Apply
	if revert {
		write = set.Revert
	}
	if err := write(a.user.Top); err != nil {
		return nil, err
	}
	var names []string
	for _, f := range set.Files() {
		names = append(names, f.Name)
	}
	return fileNames(a.job, set), launch.MarkExecutables(ctx, a.Settings.Codex, a.user.Top, names)
}

// removeWorktree removes the job's worktree, if it has one.
func (a *alteration) removeWorktree(ctx context.Context) error {
	if a.job.Worktree == "" {
		return nil
	}
	err := a.withCache(ctx, a.user, func() error { return a.user.RemoveWorktree(ctx, a.workplace(a.job)) })
	if err != nil {
		return fmt.Errorf("job %s is %s, but its worktree could not be removed: %w", a.job.ID, a.standing(a.job), err)
	}
	_ = os.Remove(filepath.Dir(a.job.Worktree))
	return nil
}

// explain says what to do about a conflict. Any other error stays as it is.
func (a *alteration) explain(err error, action string) error {
	conflict, ok := errors.AsType[*checkout.ConflictError](err)
	if !ok {
		return err
	}
	message := fmt.Sprintf("job %s was not %s, and nothing was changed.", a.job.ID, action)
	if len(conflict.Unkept) > 0 {
		message += fmt.Sprintf("\nkedge has no copy of these, which are over %d MiB or cannot be read:", checkout.MaxFile>>20)
		message += oneToALine(conflict.Unkept)
	}
	switch {
	case len(conflict.Edited) == 0:
	case a.job.Changes == state.ChangesWaiting:
		message += "\nIts changes conflict with others in:" + oneToALine(conflict.Edited) +
			fmt.Sprintf("\nMake the two sides agree, in your files or in %s, and apply it again.", a.job.Worktree)
	default:
		message += "\nThat would lose later edits to:" + oneToALine(conflict.Edited) +
			fmt.Sprintf("\n`kedge jobs diff %s` shows the job's own changes.", a.job.ID)
	}
	return errors.New(message)
}
