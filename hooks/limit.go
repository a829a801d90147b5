package hooks

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"kedge/state"
)

// workLimit is how long an event's work on the store may take. A host would
// wait minutes for a tool event, since that may run a review.
const workLimit = 8 * time.Second

// lockWait is how long an event waits for a file that nobody writes to.
const lockWait = 1500 * time.Millisecond

// storeFor returns the store with a deadline that leaves time to write and to
// reply before the host gives up on the event.
func (h Handler) storeFor(e Event) *state.Store {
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
	return &store
}

// withinLimit runs work, and gives up on it if it panics or outlasts workLimit.
func withinLimit(work func() (*step, error)) (*step, error) {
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
		s, err := work()
		done <- outcome{s, err}
	}()
	select {
	case o := <-done:
		return o.step, o.err
	case <-time.After(workLimit):
		return new(step), errors.New("it did not finish; is the store's disk stalled?")
	}
}
