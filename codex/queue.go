package codex

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"kedge/internal/config"
	"kedge/internal/folder"
)

func threadTurn(id string) string { return "thread " + id }

// queue waits until the job may run. It takes the thread, the working tree and
// then a slot, always in that order, so no two jobs can wait for each other,
// and none sits in a slot that another could use.
func (w *worker) queue(ctx context.Context) error {
	job := w.order.Job
	if job.Resumes != "" {
		if err := w.take(ctx, threadTurn(job.Thread), "waiting for another job in the same thread"); err != nil {
			return err
		}
	}
	if w.writes() {
		// Case is dropped since Windows and macOS ignore it; elsewhere that costs a wait at worst.
		tree := w.workingTree()
		turn := "tree " + strings.ToLower(tree)
		if err := w.take(ctx, turn, "waiting for another job that writes in "+tree); err != nil {
			return err
		}
		// A killed worker gives up its turn at once, while its Codex may still be writing.
		if last, err := w.Runner.Job(w.Store.Turn(turn).Holder()); err == nil {
			if _, err := w.follow(ctx, last, nil); ctx.Err() != nil {
				return err
			}
		}
		w.Store.Turn(turn).Sign(job.ID)
	}
	return w.takeSlot(ctx)
}

// workingTree is the checkout that the job writes in, or else its project or folder.
func (o order) workingTree() string {
	tree := o.Job.Dir
	if folder.Inside(o.Rights.Folder, tree) {
		tree = o.Rights.Folder
	}
	return cmp.Or(config.Checkout(o.Job.Dir), tree)
}

// take waits for a turn, and keeps it until the job has ended.
func (w *worker) take(ctx context.Context, turn, step string) error {
	w.waiting(step)
	release, err := w.Store.Turn(turn).Take(ctx)
	if err == nil {
		w.held = append(w.held, release)
	}
	return err
}

func (w *worker) waiting(step string) {
	w.update(func(s *stream) { s.job.Step = cmp.Or(step, s.job.Step) })
}

// takeSlot waits for one of codex.max_jobs slots. Only the job at the head of
// the line looks for one; the rest sleep in the kernel.
func (w *worker) takeSlot(ctx context.Context) error {
	slots := w.Codex.MaxJobs
	w.waiting(fmt.Sprintf("waiting for a free slot (codex.max_jobs is %d)", slots))
	leave, err := w.Store.Turn(fmt.Sprint("line for ", slots)).Take(ctx)
	if err != nil {
		return err
	}
	defer leave()
	for ctx.Err() == nil {
		for n := range slots {
			if release, err := w.Store.Turn(fmt.Sprint("slot ", n)).Try(); err != nil {
				return err
			} else if release != nil {
				w.held = append(w.held, release)
				return nil
			}
		}
		time.Sleep(checkEvery)
	}
	return ctx.Err()
}
