// Package codex runs Codex on behalf of a user or a model.
//
// Every run is a job: a stored record, and a detached worker process, kedge
// itself, that starts Codex, follows its events and saves the result. A call in
// the foreground is Start and then Wait. There is no daemon, and no pid is ever
// stored. Instead a worker holds file locks, which the system frees however it
// ends: one that shows it is alive, and one for each thing that jobs share.
//
// In a Git checkout, the worker of a job that writes takes a snapshot before
// and after Codex runs. Diff, Apply and Undo work from the difference.
//
// The package promises that a job has exactly one final status, that a job with
// no worker is never reported as running, that an ended job leaves no process
// behind, and that a model gets no more access through Codex than it has itself.
// A task travels by pipe, and only its gist is stored.
package codex

import (
	"errors"
	"slices"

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

// Job returns the job with an id, as it stands. If its worker has died, Job ends
// what that left behind and records the failure.
func (r Runner) Job(id string) (state.Job, error) {
	j, err := r.Store.Job(id)
	if err != nil {
		return j, err
	}
	return r.refresh(j)
}

// refresh brings a job that was read from the store up to date.
func (r Runner) refresh(j state.Job) (_ state.Job, err error) {
	if !j.Ended() && !r.Store.WorkerLock(j.ID).Taken() {
		j, err = r.endOrphan(j.ID)
	}
	j.Changes = r.standing(j)
	j.Awaited = j.Ended() && r.Store.ReaderLock(j.ID).InUse()
	return j, err
}

// endOrphan ends a job that has no worker.
func (r Runner) endOrphan(id string) (state.Job, error) {
	// The worker may have finished the job since it was last read.
	j, err := r.Store.Job(id)
	if err != nil || j.Ended() {
		return j, err
	}
	launch.Sweep(id)
	last := end(&j, errors.New("its worker ended early: it was killed, went down with its host, or the machine restarted"))
	return j, r.Store.SaveJob(j, last)
}

// Jobs returns the latest jobs, newest first: at most limit, or all if limit is 0.
func (r Runner) Jobs(limit int) ([]state.Job, error) { return r.JobsFor(caller.Caller{}, limit) }

// JobsFor is Jobs for a caller, who sees only its own.
func (r Runner) JobsFor(c caller.Caller, limit int) ([]state.Job, error) {
	return r.refreshAll(r.Store.Jobs(limit, c.Owns))
}

// Worktrees returns a caller's jobs whose worktrees are still there, however old.
func (r Runner) Worktrees(c caller.Caller) ([]state.Job, error) {
	jobs, err := r.refreshAll(r.Store.JobsWithWorktrees())
	return slices.DeleteFunc(jobs, func(j state.Job) bool { return !c.Owns(j) || j.Changes != state.ChangesWaiting }), err
}

// refreshAll refreshes and sorts jobs. It adds its failures to those of reading them.
func (r Runner) refreshAll(jobs []state.Job, readErr error) ([]state.Job, error) {
	errs := []error{readErr}
	for i, stored := range jobs {
		j, err := r.refresh(stored)
		jobs[i] = j
		errs = append(errs, err)
	}
	slices.SortStableFunc(jobs, func(a, b state.Job) int { return b.Created.Compare(a.Created) })
	return jobs, errors.Join(errs...)
}

// MarkRead notes that a caller's conversation has an ended job's result, and
// needs no notice of it. A failure costs only that notice, so it is just recorded.
func (r Runner) MarkRead(c caller.Caller, j state.Job) {
	if c.Session == "" || !j.Ended() {
		return
	}
	isJob := func(ref state.JobRef) bool { return ref.ID == j.ID }
	session, err := r.Store.Session(c.Session)
	if err == nil && slices.ContainsFunc(session.Jobs, isJob) {
		err = r.Store.UpdateSession(c.Session, func(s *state.Session) error {
			s.Jobs = slices.DeleteFunc(s.Jobs, isJob)
			return nil
		})
	}
	if err != nil {
		r.Store.RecordFault("job "+j.ID, err)
	}
}
