package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"kedge/codex/launch"
	"kedge/internal/proxy/daemon"
	"kedge/internal/text"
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
	stop context.CancelCauseFunc
	held []func() // the releases of its locks

	mu      sync.Mutex // guards stream, and keeps saves in order
	stream  stream
	unsaved bool
}

// Work is the life of a worker process: it reads an order from in, writes a
// receipt to out, and runs the job to its end.
func (r Runner) Work(ctx context.Context, in io.Reader, out io.Writer) error {
	debug.SetMemoryLimit(14 << 20) // a soft limit: collect before the heap doubles
	w := &worker{Runner: r}
	ctx, w.stop = context.WithCancelCause(ctx)
	defer w.stop(nil)
	if err := json.NewDecoder(in).Decode(&w.order); err != nil {
		return fmt.Errorf("reading the order: %w", err)
	}
	job := w.order.Job
	w.stream = stream{job: job}
	w.unsaved = true

	err := state.ErrNoHome
	if r.Store.Dir != "" {
		var release func()
		if release, err = r.Store.WorkerLock(job.ID).Take(ctx); err == nil {
			defer release()
			err = w.save()
		}
	}
	if err != nil {
		return errors.Join(err, json.NewEncoder(out).Encode(receipt{Error: err.Error()}))
	}
	if err := json.NewEncoder(out).Encode(receipt{Job: job}); err != nil {
		return err
	}

	go w.watch(ctx)
	err = w.run(ctx)
	w.update(func(s *stream) {
		if err == nil && job.Review {
			err = s.checkReview(w.Unseen)
		}
		s.events = append(s.events, end(&s.job, err))
	})
	err = w.save()
	for _, release := range w.held {
		release()
	}
	if err != nil {
		r.Store.RecordFault("job "+job.ID, err)
	}
	return err
}

// run takes the job through its queue and Codex, and says why it is not done.
func (w *worker) run(ctx context.Context) error {
	if err := w.queue(ctx); err != nil {
		return stopped(ctx, err)
	}
	// While it queued, another job may have made its folder a link.
	if err := w.allowed(); err != nil {
		return err
	}
	if err := daemon.Ensure(w.Store); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return stopped(ctx, nil)
	}
	w.update((*stream).begin)
	ctx, cancel := context.WithTimeoutCause(ctx, w.Codex.Timeout, halt{state.JobTimedOut,
		fmt.Sprintf("it ran for %v without finishing; allow more with the timeout or codex.timeout", w.Codex.Timeout)})
	defer cancel()

	stdout, stderr := &lineWriter{each: w.event}, &tailWriter{}
	l := launch.Run{JobID: w.order.Job.ID, Dir: w.order.Job.Dir, Task: w.Prompt, Args: w.args()}
	p, err := launch.Start(ctx, w.Codex, w.Store.Dir, l, stdout, stderr)
	if err != nil {
		return stopped(ctx, err)
	}
	keep := context.AfterFunc(ctx, p.Stop)
	code, err := p.Wait()
	interrupted := !keep()
	stdout.flush()

	w.mu.Lock()
	defer w.mu.Unlock()
	s := &w.stream
	switch {
	case w.overrun():
		err = stopped(ctx, nil)
	case s.answered() && (interrupted || err == nil && code == 0):
		return nil // an answer that beat the cancel or the clock still counts
	case interrupted:
		err = stopped(ctx, nil)
	case err == nil:
		err = explain(s, code, stderr.String(), w.version)
	}
	said := text.Mask(stderr.String())
	s.job.Stderr = said
	s.log(text.Tail(said, maxExcerpt))
	return err
}

// stopped returns why ctx has ended, or else err.
func stopped(ctx context.Context, err error) error {
	if h, ok := errors.AsType[halt](context.Cause(ctx)); ok {
		return h
	} else if ctx.Err() != nil {
		return errors.New("its worker was told to stop by a signal")
	}
	return err
}

func (w *worker) version() string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if _, output, err := launch.Probe(ctx, w.Codex, w.Store.Dir, "--version"); err == nil {
		return gist(output)
	}
	return "version unknown"
}

// event takes in one line of Codex's output.
func (w *worker) event(line []byte, cut bool) {
	var thread string
	w.update(func(s *stream) {
		known := s.job.Thread
		if s.read(line, cut); known == "" {
			thread = s.job.Thread
		}
		if w.overrun() {
			w.stop(halt{state.JobFailed, fmt.Sprintf("the reviewer took more than %d steps; narrow the review with a focus, or raise review.max_steps", w.MaxSteps)})
		}
	})
	if thread == "" {
		return
	}
	// The lock is how kedge knows this Codex when it calls; the id is how the job is resumed.
	ctx, cancel := context.WithTimeout(context.Background(), checkEvery)
	defer cancel()
	_ = w.take(ctx, threadTurn(thread), "")
	_ = w.save() // the next save makes up for a failure
}

func (w *worker) overrun() bool { return w.MaxSteps > 0 && w.stream.steps > w.MaxSteps }

// watch looks out for a cancel and saves progress, until ctx ends.
func (w *worker) watch(ctx context.Context) {
	check, save := time.Tick(checkEvery), time.Tick(saveEvery)
	for {
		select {
		case <-ctx.Done():
			return
		case <-save:
			_ = w.save() // the next save makes up for a failure
		case <-check:
			if w.Store.CancelAsked(w.order.Job.ID) {
				w.stop(halt{state.JobCancelled, "it was cancelled"})
			}
		}
	}
}

func (w *worker) update(change func(*stream)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.stream)
	w.unsaved = true
}

func (w *worker) save() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := &w.stream
	if !w.unsaved {
		return nil
	}
	err := w.Store.SaveJob(s.job, s.events...)
	if err == nil {
		s.events, w.unsaved = nil, false
	}
	return err
}
