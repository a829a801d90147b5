package hooks

import (
	"fmt"

	"github.com/tidwall/gjson"

	"kedge/codex/sandbox"
	"kedge/internal/host"
	"kedge/state"
)

// CheckInJob answers a PreToolUse event of the Codex that runs a job. Unlike a
// conversation's hook it stops the call if it fails, since it holds a limit.
func CheckInJob(store *state.Store, job string, e Event) Reply {
	var check sandbox.Check
	if err := store.JobCheck(job, &check); err != nil {
		return Unchecked(err)
	}
	reply := Reply{Event: host.PreToolUse}
	for _, stop := range check.Stops(gjson.Parse(e.raw)) {
		reason := stop.Reason
		if stop.Once != "" {
			stopped := store.NamedLock("stopped in " + job + " " + stop.Once)
			if stopped.Holder() != "" {
				continue
			}
			stopped.SetHolder(job)
			reason += " kedge only inferred that rule: if it does not apply here, make the same call again and it will run."
		}
		if reply.Block == "" {
			reply.Block = reason
		}
	}
	return reply
}

// Unchecked stops a job's tool call that could not be checked.
func Unchecked(cause error) Reply {
	return Reply{
		Event: host.PreToolUse,
		Block: fmt.Sprintf("kedge could not check this call against the job's limits, so it did not run: %v", cause),
	}
}
