package proxy

import (
	"errors"

	"kedge/internal/slim"
	"kedge/state"
)

// Saved is what the proxy has saved on the threads of the last day.
type Saved struct {
	Threads int `json:"threads"`
	slim.Savings
}

// Savings adds up the threads in the store. The sum is good even beside an error,
// which tells of the threads that cannot be read.
func Savings(store *state.Store) (Saved, error) {
	threads, err := store.Threads()
	sum := Saved{Threads: len(threads)}
	for _, t := range threads {
		m, unreadable := memoryOf(&t)
		err = errors.Join(err, unreadable)
		sum.Add(m.savings())
	}
	return sum, err
}
