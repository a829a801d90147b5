package codex

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"kedge/state"
)

// inherit makes j go on from the job that req resumes.
func (r Runner) inherit(j *state.Job, req Request) error {
	old, err := r.jobToResume(req.Caller, req.Resume)
	if err != nil {
		return err
	}
	if req.Dir != "" && j.Dir != old.Dir {
		return fmt.Errorf("job %s ran in %s and can only go on there; leave the folder out, or start a new job", old.ID, old.Dir)
	}
	j.Resumes = old.ID
	j.Dir = old.Dir
	j.Model = cmp.Or(j.Model, old.Model)
	j.Effort = cmp.Or(j.Effort, old.Effort)
	if old.Writes() && !req.Write {
		j.Sandbox = old.Sandbox
		if r.Settings.Codex.WriteSandbox == workspaceWrite {
			j.Sandbox = workspaceWrite // The user may have taken full access back since.
		}
	}
	if old.Worktree == "" {
		return nil
	}

	j.Checkout = old.Checkout
	switch {
	case old.Changes == state.ChangesInterrupted:
		return fmt.Errorf("job %s is half applied; finish that with `kedge jobs apply %[1]s` first", old.ID)
	case old.Changes == state.ChangesWaiting || !old.Ended():
		j.Worktree = old.Worktree
	default:
		j.Worktree = r.worktreePath(*j) // The old one was applied or discarded.
	}
	return nil
}

// takeOverThread gives an order the thread of the job that it resumes, if it
// resumes one. If that job is still at work, it is stopped.
func (r Runner) takeOverThread(o *order) error {
	if o.Job.Resumes == "" {
		return nil
	}
	old, err := r.awaitThread(o.Job.Resumes)
	switch {
	case err != nil:
		return err
	case old.Thread == "" && old.Ended():
		return fmt.Errorf("job %s ended before Codex opened a thread; start a new job", old.ID)
	case old.Thread == "":
		return fmt.Errorf("job %s is %s and Codex has not got its task yet; wait for that, or cancel it and start a new job",
			old.ID, old.Status)
	}
	o.Job.Thread = old.Thread
	if old.Ended() {
		return nil
	}
	if old, err = r.Cancel(old.ID); err != nil {
		return err
	}
	if old.Status == state.JobCancelled {
		r.MarkRead(o.Rights.Caller, old)
	}
	return nil
}

// awaitThread returns a job once it has a thread, if it is just starting.
func (r Runner) awaitThread(id string) (state.Job, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	for {
		j, err := r.Job(id)
		if err != nil || j.Thread != "" || j.Status != state.JobRunning || ctx.Err() != nil {
			return j, err
		}
		time.Sleep(checkEvery)
	}
}
