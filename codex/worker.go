package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"kedge/codex/sandbox"
	"kedge/state"
)

// WorkerCommand is the command of kedge that calls Work.
const WorkerCommand = "worker"

const (
	saveEvery  = 250 * time.Millisecond // progress, if there is any
	checkEvery = 50 * time.Millisecond  // for a cancel, or a free slot
)

// A worker runs one job.
type worker struct {
	Runner
	order
	// stop ends the job early. Its cause is a halt.
	stop context.CancelCauseFunc
	// announce stores the job and sends the receipt. Only its first call does anything.
	announce func() error
	// held has the releases of the locks that the job holds.
	held []func()
	// cannotWrite says why the Codex that ran could only read, if that is known.
	cannotWrite error
	// plan is how Codex was started.
	plan sandbox.Plan

	saving sync.Mutex // keeps saves in order

	mu      sync.Mutex // guards the fields below
	stream  stream
	unsaved bool
}

// Work is the life of a worker process. It reads an order from in, writes a
// receipt to out, and runs the job to its end.
func (r Runner) Work(ctx context.Context, in io.Reader, out io.Writer) error {
	w := &worker{Runner: r, unsaved: true}
	if err := json.NewDecoder(in).Decode(&w.order); err != nil {
		return fmt.Errorf("reading the order: %w", err)
	}
	w.Settings.Codex = w.Codex
	w.stream.job = w.order.Job

	release, err := r.Store.WorkerLock(w.order.Job.ID).Take(ctx)
	if err != nil {
		return sendReceipt(out, state.Job{}, err)
	}
	defer release()
	w.announce = sync.OnceValue(func() error {
		job := w.current()
		return sendReceipt(out, job, w.save())
	})

	err = w.work(ctx)
	if err != nil {
		r.Store.RecordFault("job "+w.order.Job.ID, err)
	}
	return err
}

// sendReceipt tells the caller how the job stands, or why there is none, and returns that failure.
func sendReceipt(out io.Writer, job state.Job, failure error) error {
	r := receipt{Job: job}
	if failure != nil {
		r = receipt{Error: failure.Error()}
	}
	return errors.Join(failure, json.NewEncoder(out).Encode(r))
}

// work runs the job and stores its result.
func (w *worker) work(ctx context.Context) error {
	defer func() {
		for _, release := range w.held {
			release()
		}
	}()
	running, stop := context.WithCancelCause(ctx)
	w.stop = stop
	go repeat(running, checkEvery, w.checkForCancel)
	failure := w.run(running)
	stop(nil)

	if err := w.announce(); err != nil {
		return err
	}
	w.update(func(s *stream) {
		switch {
		case failure != nil:
		case s.job.Review:
			failure = s.checkReview(w.Unseen)
		case len(s.job.Files) == 0:
			failure = w.cannotWrite
		}
		s.events = append(s.events, end(&s.job, failure))
	})
	return w.saveResult(ctx)
}

// run takes the job through its queue and Codex, and says why it is not done.
func (w *worker) run(ctx context.Context) error {
	if err := w.makeWorktree(ctx); err != nil {
		return whyStopped(ctx, err)
	}
	if err := w.queue(ctx); err != nil {
		return whyStopped(ctx, err)
	}
	// While the job queued, another may have made its folder a link.
	if err := w.allowed(); err != nil {
		return err
	}
	w.takeSnapshot(ctx)
	defer w.recordChanges(context.WithoutCancel(ctx))
	if ctx.Err() != nil {
		return whyStopped(ctx, nil)
	}

	// The caller hears of the job only now, so that it can tell a job that has
	// started from one that waits, and its own later edits from the snapshot.
	w.update((*stream).begin)
	if err := w.announce(); err != nil {
		return err
	}
	go repeat(ctx, saveEvery, w.saveProgress)
	return w.runCodex(ctx)
}

// whyStopped returns why ctx has ended, or err if it has not.
func whyStopped(ctx context.Context, err error) error {
	if h, ok := errors.AsType[halt](context.Cause(ctx)); ok {
		return h
	}
	if ctx.Err() != nil {
		return errors.New("its worker was told to stop by a signal")
	}
	return err
}

// repeat calls do at each interval until ctx ends.
func repeat(ctx context.Context, interval time.Duration, do func()) {
	ticks := time.Tick(interval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			do()
		}
	}
}

func (w *worker) checkForCancel() {
	if w.Store.CancelAsked(w.order.Job.ID) {
		w.stop(halt{state.JobCancelled, "it was cancelled"})
	}
}

// current returns the job as it stands.
func (w *worker) current() state.Job {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stream.job
}

func (w *worker) update(change func(*stream)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.stream)
	w.unsaved = true
}

// save stores the job if it has changed. It does not hold w.mu while it waits
// for the store, since Codex would then wait too.
func (w *worker) save() error {
	w.saving.Lock()
	defer w.saving.Unlock()

	w.mu.Lock()
	job := w.stream.job
	events := w.stream.events
	unsaved := w.unsaved
	w.stream.events = nil
	w.unsaved = false
	w.mu.Unlock()
	if !unsaved {
		return nil
	}

	left, err := w.write(job, events)
	if err != nil {
		w.update(func(s *stream) { s.events = append(left, s.events...) })
	}
	return err
}

// write stores a job after its new events. If it fails, left holds the events that are not stored.
// A flood of events goes in several writes, since each is held in memory three times over.
func (w *worker) write(job state.Job, events []state.JobEvent) (left []state.JobEvent, err error) {
	const eventsPerWrite = 400
	for len(events) > eventsPerWrite {
		if err := w.Store.AddToJobLog(job.ID, events[:eventsPerWrite]); err != nil {
			return events, err
		}
		events = events[eventsPerWrite:]
	}
	return events, w.Store.SaveJob(job, events...)
}

// saveProgress is save for a job that goes on. The next save makes up for a failure.
func (w *worker) saveProgress() { _ = w.save() }

// saveResult stores the ended job. The answer is nowhere else, so on a full
// disk or a held lock it tries until it works, or until the worker gets a signal.
func (w *worker) saveResult(ctx context.Context) error {
	for pause := saveEvery; ; pause = min(2*pause, 2*time.Second) {
		err := w.save()
		if err == nil || ctx.Err() != nil || errors.Is(err, state.ErrNewer) {
			return err
		}
		time.Sleep(pause)
	}
}
