// Package codex runs Codex on behalf of a user or a model.
//
// Every run is a job: a stored record, and a detached worker process, kedge
// itself, that starts Codex, follows its events and saves the result. A call in
// the foreground is Start and then Wait. There is no daemon, and no pid is ever
// stored. Instead a worker holds file locks, which the system frees however it
// ends: one that shows it is alive, and one for each thing that jobs share.
//
// The package promises that a job has exactly one final status, that a job with
// no worker is never reported as running, that an ended job leaves no process
// behind, and that a model gets no more access through Codex than it has itself.
// A task travels by pipe, and only its gist is stored.
package codex

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kedge/codex/launch"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/state"
)

// A Runner starts jobs and looks after them.
type Runner struct {
	Store    *state.Store
	Settings config.Settings
}

// Job returns a job as it stands. If its worker has died, Job ends what that
// left behind and records the failure.
func (r Runner) Job(id string) (state.Job, error) {
	j, err := r.Store.Job(strings.ToLower(strings.TrimSpace(id)))
	if err != nil {
		return j, err
	}
	return r.settle(j)
}

func (r Runner) settle(j state.Job) (_ state.Job, err error) {
	if !j.Ended() && !r.Store.WorkerLock(j.ID).Taken() {
		// The worker may have finished since j was read.
		if j, err = r.Store.Job(j.ID); err == nil && !j.Ended() {
			launch.Sweep(j.ID)
			last := end(&j, errors.New("its worker ended early: it was killed, went down with its host, or the machine restarted"))
			err = r.Store.SaveJob(j, last)
		}
	}
	j.Changes = r.standing(j)
	j.Awaited = j.Ended() && r.Store.ReaderLock(j.ID).InUse()
	return j, err
}

// JobFor is Job for a caller, who may have only its own.
func (r Runner) JobFor(c caller.Caller, id string) (state.Job, error) {
	j, err := r.Job(id)
	if err == nil && !c.Owns(j) {
		return state.Job{}, fmt.Errorf("job %s was not started by this conversation; the user can see it with `kedge jobs show %[1]s` in a terminal", j.ID)
	}
	return j, err
}

// Jobs returns the latest jobs, newest first: at most limit, or all if limit is 0.
func (r Runner) Jobs(limit int) ([]state.Job, error) { return r.JobsFor(caller.Caller{}, limit) }

// JobsFor is Jobs for a caller, who sees only its own.
func (r Runner) JobsFor(c caller.Caller, limit int) ([]state.Job, error) {
	jobs, err := r.Store.Jobs(limit, c.Owns)
	for i := range jobs {
		var failed error
		jobs[i], failed = r.settle(jobs[i])
		err = errors.Join(err, failed)
	}
	slices.SortStableFunc(jobs, func(a, b state.Job) int { return b.Created.Compare(a.Created) })
	return jobs, err
}

// Wait returns a job the moment it ends. Until then it calls progress, if not
// nil, a few times a second. If ctx ends first the job goes on, and Wait returns
// it as it stands with ctx.Err().
func (r Runner) Wait(ctx context.Context, id string, progress func(state.Job)) (state.Job, error) {
	j, err := r.Job(id)
	if err != nil {
		return j, err
	}
	leave, err := r.Store.ReaderLock(j.ID).Share(context.WithoutCancel(ctx))
	if err != nil {
		return j, err
	}
	if j, err = r.follow(ctx, j, progress); err != nil {
		leave()
	} else {
		time.AfterFunc(2*time.Second, leave) // time for the caller to mark it read
	}
	return j, err
}

func (r Runner) follow(ctx context.Context, j state.Job, progress func(state.Job)) (_ state.Job, err error) {
	id, woken := j.ID, make(chan struct{})
	go func(woken chan<- struct{}) {
		if release, err := r.Store.WorkerLock(id).Share(ctx); err == nil {
			release()
			close(woken)
		}
	}(woken)
	for err == nil && !j.Ended() {
		if ctx.Err() != nil {
			return j, ctx.Err()
		}
		if progress != nil {
			progress(j)
		}
		select {
		case <-woken:
			woken = nil
		case <-ctx.Done():
		case <-time.After(saveEvery):
		}
		j, err = r.Job(id)
	}
	return j, err
}

// Cancel ends a job, and returns it once its processes are gone. A job that has
// ended already keeps its status.
func (r Runner) Cancel(id string) (state.Job, error) {
	j, err := r.Job(id)
	if err != nil || j.Ended() {
		return j, err
	}
	if err := r.Store.AskCancel(j.ID); err != nil {
		return j, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	if j, err = r.follow(ctx, j, nil); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("job %s was told to stop, but its worker has not answered; look again with `kedge jobs show %[1]s`", j.ID)
	}
	return j, err
}

// MarkRead notes that an ended job's conversation has the result, and needs no notice.
func (r Runner) MarkRead(j state.Job) error {
	if j.Session == "" || !j.Ended() {
		return nil
	}
	isJob := func(ref state.JobRef) bool { return ref.ID == j.ID }
	if s, err := r.Store.Session(j.Session); err != nil || !slices.ContainsFunc(s.Jobs, isJob) {
		return err
	}
	return r.Store.UpdateSession(j.Session, func(s *state.Session) error {
		s.Jobs = slices.DeleteFunc(s.Jobs, isJob)
		return nil
	})
}
