package codex

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"kedge/codex/launch"
	"kedge/internal/text"
	"kedge/state"
)

// runCodex runs Codex on the task, and says why it has not answered.
func (w *worker) runCodex(ctx context.Context) error {
	// A worker mostly waits, and several may run at once. This soft limit has it
	// collect garbage before its heap doubles. A snapshot needs more.
	usualLimit := debug.SetMemoryLimit(14 << 20)
	defer debug.SetMemoryLimit(usualLimit)

	tooSlow := fmt.Sprintf("it ran for %v without finishing; allow more with the timeout or codex.timeout", w.Codex.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, w.Codex.Timeout, halt{state.JobTimedOut, tooSlow})
	defer cancel()

	const attempts = 3
	for attempt := 1; ; attempt++ {
		err := w.runOnce(ctx)
		if err == nil || attempt == attempts || !w.sandboxMissedAPath() {
			return err
		}
		w.update(func(s *stream) { s.job.Stderr = "" })
	}
}

// sandboxMissedAPath reports whether Codex failed, before its turn began, on a
// path that had just gone. Codex puts an empty file at a closed path that is
// missing. One of its helpers may remove that file as another is about to mount it.
func (w *worker) sandboxMissedAPath() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	said := w.stream.job.Stderr
	return w.stream.steps == 0 && strings.Contains(said, "fs sandbox helper failed") && strings.Contains(said, "No such file")
}

// runOnce starts Codex and follows it to its end.
func (w *worker) runOnce(ctx context.Context) error {
	stdout := &lineWriter{each: w.readLine}
	stderr := &tailWriter{}
	run := launch.Run{JobID: w.order.Job.ID, Dir: w.order.Job.WorkDir(), Task: w.Prompt, Fit: w.fit}
	defer func() { w.plan.Tidy() }()
	process, err := launch.Start(ctx, w.Codex, w.Store.Dir, run, stdout, stderr)
	if err != nil {
		return whyStopped(ctx, err)
	}
	callOffStop := context.AfterFunc(ctx, process.Stop)
	endWatch := w.watchLinks()
	code, err := process.Wait()
	interrupted := !callOffStop()
	linkErr := endWatch()
	stdout.flush()

	w.mu.Lock()
	defer w.mu.Unlock()
	s := &w.stream
	exitedWell := err == nil && code == 0
	switch {
	case linkErr != nil:
		err = linkErr
	case w.tookTooManySteps():
		err = whyStopped(ctx, nil)
	case s.answered() && (exitedWell || interrupted):
		// An answer that beat the cancel or the clock still counts.
		w.findAnswer(process)
		return nil
	case interrupted:
		err = whyStopped(ctx, nil)
	case err == nil:
		err = explain(s, code, stderr.String(), w.codexVersion)
	}
	s.job.Stderr = text.Mask(stderr.String())
	s.log(text.Tail(s.job.Stderr, maxExcerpt))
	return err
}

// readLine takes in one line of Codex's output.
func (w *worker) readLine(line []byte, cut bool) {
	hadThread := w.current().Thread != ""
	w.update(func(s *stream) {
		s.read(line, cut)
		if w.tookTooManySteps() {
			cause := fmt.Sprintf("the reviewer took more than %d steps; narrow the review with a focus, or raise review.max_steps",
				w.MaxSteps)
			w.stop(halt{state.JobFailed, cause})
		}
	})
	if thread := w.current().Thread; thread != "" && !hadThread {
		w.claimThread(thread)
	}
}

// claimThread takes the lock by which kedge knows this Codex when it calls, and
// saves the id by which the job can be resumed.
func (w *worker) claimThread(thread string) {
	ctx, cancel := context.WithTimeout(context.Background(), checkEvery)
	defer cancel()
	if release, err := w.Store.NamedLock(threadTurn(thread)).Take(ctx); err == nil {
		w.held = append(w.held, release)
	}
	w.saveProgress()
}

func (w *worker) tookTooManySteps() bool { return w.MaxSteps > 0 && w.stream.steps > w.MaxSteps }

func (w *worker) codexVersion() string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	_, output, err := launch.Probe(ctx, w.Codex, w.Store.Dir, "--version")
	if err != nil {
		return "version unknown"
	}
	return gist(output)
}
