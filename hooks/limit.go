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
