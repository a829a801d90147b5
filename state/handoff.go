package state

import (
	"slices"
	"time"
)

// Handoff is what a conversation remembers so that another can carry on its
// work, and what it remembers of the ones whose work it carries on.
type Handoff struct {
	// Began is when the conversation was first active.
	Began time.Time `json:"began,omitzero"`
	// Limited is when the host reported a usage limit. The next prompt unsets it.
	Limited time.Time `json:"limited,omitzero"`
	// Proposal is the plan that awaits the user's answer.
	Proposal Proposal `json:"proposal,omitzero"`
	// Cleared says how the user cleared the conversation. The next prompt unsets it.
	Cleared Clearing `json:"cleared,omitzero"`

	// Offer names the conversation that the user was invited to take over.
	Offer Offer `json:"offer,omitzero"`
	// Sources are the conversations whose work this one took over, directly or through others.
	Sources []string `json:"sources,omitempty"`
}

// TookOver reports whether c carries on the work of the conversation with this
// id. The jobs of that conversation are then c's too.
func (c *Session) TookOver(id string) bool { return slices.Contains(c.Handoff.Sources, id) }

// A Proposal is a plan that the model has put to the user.
type Proposal struct {
	Turn string `json:"turn,omitempty"` // the host's id of the turn
	File string `json:"file,omitempty"` // where the host keeps the plan
}

// A Clearing is the end of a conversation whose context the user cleared.
type Clearing struct {
	At time.Time `json:"at"`
	// Process is the host's process, in which the next conversation starts.
	Process string `json:"process,omitempty"`
	// ForPlan is set if the user cleared it by approving the Proposal.
	ForPlan bool `json:"for_plan,omitempty"`
}

// An Offer is an invitation to take over a conversation.
type Offer struct {
	Source string    `json:"source,omitempty"`
	At     time.Time `json:"at,omitzero"`
	// Waiting is set while the invitation is held back until the first prompt.
	Waiting bool `json:"waiting,omitempty"`
}

// TakeOver notes that c carries on the work of source. It gives c the unread jobs
// of source, and the conversations that source had taken over.
func (c *Session) TakeOver(source *Session) {
	const maxSources = 32
	for _, job := range source.Jobs {
		if !slices.ContainsFunc(c.Jobs, func(own JobRef) bool { return own.ID == job.ID }) {
			c.Jobs = append(c.Jobs, JobRef{ID: job.ID})
		}
	}
	for _, id := range append(slices.Clip(source.Handoff.Sources), source.ID) {
		if id != c.ID && !c.TookOver(id) {
			c.Handoff.Sources = append(c.Handoff.Sources, id)
		}
	}
	c.Handoff.Sources = c.Handoff.Sources[max(0, len(c.Handoff.Sources)-maxSources):]
}
