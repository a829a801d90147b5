package hooks

import (
	"fmt"

	"kedge/internal/host"
	"kedge/internal/prompt"
)

// unsaved returns what remains of a reply when the store has failed. Most replies
// would come again at every event, and are dropped.
func unsaved(e Event, reply Reply, cause error) Reply {
	switch e.Name {
	case host.SessionStart, host.SubagentStart:
		return reply // The model has no other way to get its rules.
	case host.PreToolUse:
		return Reply{Event: e.Name, Block: reply.Block, Ask: reply.Ask} // A full disk lifts no rule.
	}
	return WithoutStore(e, cause)
}

// WithoutStore answers an event that cannot be stored. The reply is silent,
// unless the user has pinned something and must learn that it was not saved.
func WithoutStore(e Event, cause error) Reply {
	if e.Name != host.UserPromptSubmit || len(prompt.Read(e.text("prompt")).Pins) == 0 {
		return Reply{}
	}
	return Reply{Message: fmt.Sprintf("kedge: that was not saved to the anchor: %v. Run `kedge doctor`.", cause)}
}
