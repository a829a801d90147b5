package state

import (
	"kedge/internal/grammar"
	"kedge/internal/guard"
)

// Guard is what the guard remembers of a conversation, besides the anchor's limits.
type Guard struct {
	Cache guard.Cache `json:"cache"`
	// Stops are those of this turn, and those that its prompt said yes to.
	Stops []Stop `json:"stops,omitempty"`
	// Offered is what the model's last reply asked leave for.
	Offered []grammar.Ban `json:"offered,omitempty"`
}

// A Stop is a tool call that the guard denied or asked about.
type Stop struct {
	// Breaches holds a hash of each rule and target.
	Breaches []string `json:"breaches"`
	// Input is a hash of what the call would do, by which a repeat is known.
	Input string `json:"input"`
	// Call and Agent are the host's ids of the call and of its subagent.
	Call  string `json:"call,omitempty"`
	Agent string `json:"agent,omitempty"`
	Asked bool   `json:"asked,omitempty"`
	// Allowed is set once the same breaches may pass for the rest of the turn.
	Allowed bool `json:"allowed,omitempty"`
}
