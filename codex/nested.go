package codex

import (
	"errors"
	"os"
	"slices"

	"kedge/codex/launch"
	"kedge/internal/caller"
	"kedge/state"
)

// ThreadSource labels a job's thread. Codex repeats it in each MCP call, so a
// kedge with another store, as inside WSL, knows the thread too.
const ThreadSource = "kedge"

// ErrNested is why a delegated Codex cannot start a job.
var ErrNested = errors.New("this Codex is itself a delegated job and cannot delegate again; do the work directly")

// delegated reports whether a caller is the Codex of a job.
func (r Runner) delegated(c caller.Caller) bool {
	if os.Getenv(launch.JobVariable) != "" {
		return true
	}
	return slices.ContainsFunc(c.Threads, func(id string) bool { return id == ThreadSource || IsJobThread(r.Store, id) })
}

// IsJobThread reports whether a running job has the Codex thread with that id.
func IsJobThread(store *state.Store, id string) bool {
	return id != "" && store.NamedLock(threadTurn(id)).Taken()
}
