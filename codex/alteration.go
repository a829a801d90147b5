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

// An alteration is one apply, undo or discard.
type alteration struct {
	Runner
	job    state.Job
	rights caller.Rights
	user   checkout.Checkout
}

// An alterFunc is the apply, undo or discard method of an alteration.
type alterFunc func(*alteration, context.Context) (Outcome, error)

// alter runs an alteration while nothing else of kedge's writes in the checkout or the job's worktree.
func (r Runner) alter(ctx context.Context, who caller.Caller, j state.Job, do alterFunc) (Outcome, error) {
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
