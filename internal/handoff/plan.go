package handoff

import (
	"slices"
	"time"

	"kedge/internal/host"
	"kedge/state"
)

// When the user approves a plan with "clear context", the host opens a new
// conversation and does not say which one it follows. Being in the same folder
// proves nothing, since the user may have several open. Each function here
// looks for one host's evidence.

// ClearedIn returns the conversation that the host's process cleared a moment
// ago, to make way for the one that starts now. This is Claude Code's evidence:
// it ends the old conversation and starts the new one in one process.
func ClearedIn(store *state.Store, started *state.Session, process string, now time.Time) (state.Recent, bool) {
	const moment = 30 * time.Second
	for _, c := range readable(store, started, now.Add(-moment)) {
		cleared := c.Handoff.Cleared
		if c.Host == started.Host && !cleared.At.IsZero() && cleared.Process == process {
			return c, true
		}
	}
	return state.Recent{}, false
}

// Proposer returns the conversation whose last turn proposed this very plan.
// This is Codex's evidence: the new conversation's first prompt names a file
// that holds the plan, and the old one's transcript ends with the same text.
func Proposer(store *state.Store, started *state.Session, plan string) (state.Recent, bool) {
	if plan == "" {
		return state.Recent{}, false
	}
	// The user may leave a plan unanswered for days, while working in other conversations.
	recent, _ := store.RecentSessions(started.Root, started.ID, time.Time{}, state.MaxRecent)
	for _, c := range recent {
		if c.Host == started.Host && host.Transcript(c.Transcript).ProposedPlan() == plan {
			return c, true
		}
	}
	return state.Recent{}, false
}

// PlanAwaits reports whether a plan may have been approved for the conversation
// that has just started. Only its first prompt will tell.
func PlanAwaits(store *state.Store, started *state.Session, now time.Time) bool {
	return slices.ContainsFunc(readable(store, started, now.Add(-sitting)), func(c state.Recent) bool {
		return c.Host == started.Host && host.Transcript(c.Transcript).ProposedPlan() != ""
	})
}

// readable returns the other conversations of c's project that were active after
// since, latest first. Nobody has asked for one, so those that cannot be read
// are passed over.
func readable(store *state.Store, c *state.Session, since time.Time) []state.Recent {
	const most = 8 // Each start of a conversation pays for reading them.
	recent, _ := store.RecentSessions(c.Root, c.ID, since, most)
	return recent
}
