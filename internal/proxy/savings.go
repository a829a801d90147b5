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

// Savings adds up the threads in the store. Those that cannot be read are reported beside the rest.
func Savings(store *state.Store) (sum Saved, err error) {
	threads, err := store.Threads()
	for _, t := range threads {
		m, bad := memoryOf(&t)
		err = errors.Join(err, bad)
		sum.Threads++
		sum.Add(m.Slim.Total)
	}
	return sum, err
}
