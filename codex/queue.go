package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"kedge/internal/folder"
	"kedge/state"
)

func threadTurn(id string) string { return "thread " + id }

// treeLock is held by whatever writes in a working tree: a job, an apply or an undo.
func (r Runner) treeLock(tree string) state.Lock {
	// Windows and macOS ignore case. Elsewhere, dropping it costs a wait at worst.
	return r.Store.NamedLock("tree " + strings.ToLower(tree))
}

// queue waits until the job may run. It takes the thread, the working tree and
// then a slot, always in that order. So no two jobs can wait for each other,
// and none sits in a slot that another could use.
func (w *worker) queue(ctx context.Context) error {
	if job := w.order.Job; job.Resumes != "" {
		release, err := w.take(ctx, w.Store.NamedLock(threadTurn(job.Thread)), "waiting for another job in the same thread")
		if err != nil {
			return err
		}
		w.held = append(w.held, release)
	}
	if w.writes() {
		if err := w.takeTree(ctx); err != nil {
			return err
		}
	}
	return w.takeSlot(ctx)
}

// take waits for a lock. If the lock is not free, step says what the job waits for.
func (w *worker) take(ctx context.Context, lock state.Lock, step string) (release func(), err error) {
	// Others hold a lock for an instant to see whether it is taken, which is no wait to speak of.
	instant, cancel := context.WithTimeout(ctx, checkEvery)
	defer cancel()
	release, err = lock.Take(instant)
	if !errors.Is(err, context.DeadlineExceeded) {
		return release, err
	}
	if err := w.reportWait(step); err != nil {
		return nil, err
	}
	return lock.Take(ctx)
}

func (w *worker) reportWait(step string) error {
	if w.current().Step == step {
		return nil
	}
	w.update(func(s *stream) { s.job.Step = step })
	w.saveProgress()
	return w.announce()
}

func (w *worker) takeTree(ctx context.Context) error {
	tree := w.workingTree()
	lock := w.treeLock(tree)
	release, err := w.take(ctx, lock, "waiting for another job that writes in "+tree)
	if err != nil {
		return err
	}
	w.held = append(w.held, release)

	if last, err := w.Runner.Job(lock.Holder()); err == nil {
		// A killed worker gives up its lock at once, while its Codex may still be writing.
		_, err := w.follow(ctx, last, nil)
		if ctx.Err() != nil {
			return err
		}
		// Its changes must be recorded before this job adds its own.
		if w.isUnrecorded(last) {
			_, _ = w.changesOf(ctx, last)
		}
	}
	lock.SetHolder(w.order.Job.ID)
	return nil
}

// workingTree is the checkout that the job writes in, or else its project or folder.
func (o order) workingTree() string {
	tree := o.Job.Dir
	if folder.Inside(o.Rights.Folder, tree) {
		tree = o.Rights.Folder
	}
	return cmp.Or(o.Job.Worktree, o.Job.Checkout, tree)
}

// takeSlot waits for one of codex.max_jobs slots. Only the job at the head of
// the line looks for one, and the rest sleep in the kernel.
func (w *worker) takeSlot(ctx context.Context) error {
	slots := w.Codex.MaxJobs
	step := fmt.Sprintf("waiting for a free slot (codex.max_jobs is %d)", slots)
	leaveLine, err := w.take(ctx, w.Store.NamedLock(fmt.Sprint("line for ", slots)), step)
	if err != nil {
		return err
	}
	defer leaveLine()
	for ctx.Err() == nil {
		for n := range slots {
			release, err := w.Store.NamedLock(fmt.Sprint("slot ", n)).Try()
			if err != nil {
				return err
			}
			if release != nil {
				w.held = append(w.held, release)
				return nil
			}
		}
		if err := w.reportWait(step); err != nil {
			return err
		}
		time.Sleep(checkEvery)
	}
	return ctx.Err()
}
