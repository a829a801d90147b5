package codex

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kedge/state"
)

// Wait returns a job the moment it ends. Until then it calls progress, if not
// nil, a few times a second. If ctx ends first the job goes on, and Wait returns
// it as it stands with ctx.Err().
func (r Runner) Wait(ctx context.Context, id string, progress func(state.Job)) (state.Job, error) {
	j, err := r.Job(id)
	if err != nil {
		return j, err
	}
	// The lock tells the hooks that the result is on its way, and needs no notice.
	leave, err := r.Store.ReaderLock(id).Share(context.WithoutCancel(ctx))
	if err != nil {
		return j, err
	}
	j, err = r.follow(ctx, j, progress)
	if err != nil {
		leave()
		return j, err
	}
	time.AfterFunc(2*time.Second, leave) // That is time for the caller to mark it read.
	return j, nil
}

// follow reads a job again and again until it has ended.
func (r Runner) follow(ctx context.Context, j state.Job, progress func(state.Job)) (state.Job, error) {
	workerGone := r.watchWorker(ctx, j.ID)
	for !j.Ended() {
		if ctx.Err() != nil {
			return j, ctx.Err()
		}
		if progress != nil {
			progress(j)
		}
		select {
		case <-workerGone:
		case <-ctx.Done():
		case <-time.After(saveEvery):
		}
		var err error
		if j, err = r.Job(j.ID); err != nil {
			return j, err
		}
	}
	return j, nil
}

// watchWorker returns a channel that gets one value when a job's worker exits.
func (r Runner) watchWorker(ctx context.Context, id string) <-chan struct{} {
	gone := make(chan struct{}, 1)
	go func() {
		if release, err := r.Store.WorkerLock(id).Share(ctx); err == nil {
			release()
			gone <- struct{}{}
		}
	}()
	return gone
}

// Cancel ends a job, and returns it once its processes are gone. A job that has
// ended already keeps its status.
func (r Runner) Cancel(id string) (state.Job, error) {
	j, err := r.Job(id)
	if err != nil || j.Ended() {
		return j, err
	}
	if err := r.Store.AskCancel(id); err != nil {
		return j, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	j, err = r.follow(ctx, j, nil)
	if errors.Is(err, context.DeadlineExceeded) {
		return j, fmt.Errorf("job %s was told to stop, but its worker has not answered; look again with `kedge jobs show %[1]s`", id)
	}
	return j, err
}
