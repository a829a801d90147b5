package hooks

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// workLimit is how long an event's work on the store may take. A host would
// wait minutes for a tool event, since that may run a review.
const workLimit = 8 * time.Second

// lockWait is how long an event waits for a file that nobody writes to.
const lockWait = 1500 * time.Millisecond

// saveInTime is save with the time limits of a hook. It gives up on work that
// panics or outlasts workLimit. The step that it returns has the handler's own
// store, since the review that may follow takes far longer.
func (h Handler) saveInTime(e Event, handle func(*step)) (*step, error) {
	type outcome struct {
		step *step
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{new(step), fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
			}
		}()
		s, err := h.withDeadline(e).save(e, handle)
		done <- outcome{s, err}
	}()
	select {
	case result := <-done:
		result.step.Store = h.Store
		return result.step, result.err
	case <-time.After(workLimit):
		return new(step), errors.New("it did not finish; is the store's disk stalled?")
	}
}

// withDeadline returns the handler with a store that stops waiting for locks in
// time to write and to reply before the host gives up on the event.
func (h Handler) withDeadline(e Event) Handler {
	const writeAndReply = 1500 * time.Millisecond
	limit := workLimit
	for _, wire := range h.Host.Wiring() {
		if wire.Event == e.Name {
			limit = min(limit, wire.Timeout)
		}
	}
	store := *h.Store
	store.Patience = min(store.Patience, lockWait)
	store.Deadline = time.Now().Add(limit - writeAndReply)
	h.Store = &store
	return h
}
