package codex

import (
	"context"
	"sync"

	"kedge/state"
)

// watchLinks stops the job as soon as it changes a link that its sandbox cannot
// protect, and puts the link back. The function that it returns ends the watch,
// once Codex has gone, and tells of any such change.
func (w *worker) watchLinks() (end func() error) {
	if len(w.plan.Links) == 0 {
		return func() error { return nil }
	}
	var changed error
	check := func() {
		if err := w.plan.RestoreLinks(".from-job-" + w.order.Job.ID); err != nil {
			changed = err
			w.stop(halt{state.JobFailed, err.Error()})
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var watch sync.WaitGroup
	watch.Go(func() { repeat(ctx, checkEvery, check) })
	return func() error {
		cancel()
		watch.Wait()
		check()
		return changed
	}
}
