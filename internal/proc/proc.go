// Package proc starts, detaches and ends processes, the same way on each platform.
//
// A Tree is a program with everything that it starts. No part of a tree outlives
// its root or the process that started it, however either of them ends:
//
//   - On Windows the tree is a job object, which the system ends with its last handle.
//   - Elsewhere the root runs under a keeper, a second copy of this executable that
//     holds a pipe from the starter and ends the tree when the pipe closes.
//   - On Linux the keeper adopts orphans, so nothing can leave the tree. macOS has no
//     such thing, and loses an orphan that both left the session and dropped the mark.
//
// A mark is a NAME=value pair that is in the environment of one tree and no other.
// Processes are found by descent, session and mark, never by a stored id, which
// may since have passed to an unrelated process.
package proc

import (
	"errors"
	"os/exec"
	"time"
)

const (
	// Grace is how long a tree has between being asked to stop and being killed.
	Grace = 5 * time.Second
	// drainLimit bounds the wait for output that a process outside the tree holds open.
	drainLimit = 10 * time.Second
)

// A Tree is a running program and its descendants.
type Tree struct {
	stop func()
	done chan struct{}
	code int
	err  error
}

// Start runs cmd as the root of a tree, with no terminal or window. It adds mark,
// unless empty, to the environment. The caller must not wait for cmd itself.
func Start(cmd *exec.Cmd, mark string) (*Tree, error) {
	if mark != "" {
		cmd.Env = append(cmd.Environ(), mark)
	}
	cmd.WaitDelay = drainLimit
	stop, wait, err := start(cmd, mark)
	if err != nil {
		return nil, err
	}
	t := &Tree{stop: stop, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		t.code, t.err = wait()
	}()
	return t, nil
}

// Done is closed once the whole tree is gone and its output has been written.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Wait waits for Done, and returns the root's exit code. If the root did not
// exit by itself, as when a signal ended it, the code is -1 and err says why.
func (t *Tree) Wait() (code int, err error) {
	<-t.done
	return t.code, t.err
}

// Stop ends the tree and waits for Done. Where there are signals it sends
// SIGTERM, and SIGKILL after Grace. It may be called at any time, and again.
func (t *Tree) Stop() {
	t.stop()
	<-t.done
}

// Detach starts cmd so that it outlives this process, its process group and, if
// Windows allows, its job. It has no terminal or window. The caller may wait for cmd.
func Detach(cmd *exec.Cmd) error { return detach(cmd) }

// Hide has cmd start without a console window, on the systems that would open one.
func Hide(cmd *exec.Cmd) { hide(cmd) }

// EndsWithHost reports whether a command that Detach has started was not let
// out of this process's job object, and so ends when the host closes that.
func EndsWithHost(cmd *exec.Cmd) bool { return endsWithHost(cmd) }

// outputError returns an error of Cmd.Wait only if it is about copying the output.
func outputError(err error) error {
	_, exited := errors.AsType[*exec.ExitError](err)
	if exited || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
