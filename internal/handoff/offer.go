package handoff

import (
	"slices"
	"time"

	"kedge/state"
)

const (
	// soon is for how long after its end a conversation is offered.
	soon = 30 * time.Minute
	// sitting is how long a conversation may be silent and still be the one in
	// front of the user. A turn can run for hours before it meets a limit.
	sitting = 12 * time.Hour
)

// An Offering is a conversation that the user may want to take over.
type Offering struct {
	state.Recent
	// Limited is set if it ended on a usage limit. If not, it was cleared with pins.
	Limited bool
}

// Offer returns the conversation to offer to the user of one that has just
// started. byClearing is set if the user started it by clearing another, in a
// host that does not say which. The host's latest one is then taken to be meant.
func Offer(store *state.Store, started *state.Session, byClearing bool, now time.Time) (Offering, bool) {
	recent := readable(store, started, now.Add(-sitting))
	latestInHost := slices.IndexFunc(recent, func(c state.Recent) bool { return c.Host == started.Host })
	for i, c := range recent {
		later := recent[:i]
		if slices.ContainsFunc(later, func(l state.Recent) bool { return l.TookOver(c.ID) }) {
			continue
		}
		if now.Sub(LimitedAt(c.Session)) < soon && c.Anchor.HoldsWork() {
			return Offering{Recent: c, Limited: true}, true
		}
		cleared := now.Sub(c.Handoff.Cleared.At) < soon || (byClearing && i == latestInHost)
		declined := slices.ContainsFunc(later, func(l state.Recent) bool { return l.Handoff.Offer.Source == c.ID })
		if cleared && !declined && c.Anchor.Pins() > 0 {
			return Offering{Recent: c}, true
		}
	}
	return Offering{}, false
}
