// Package handoff finds the conversation whose work another one should carry on.
//
// There are three ways from one conversation to the next. The user asks for a
// handoff ([Find]). The user approves a plan and clears the context, which the
// host gives evidence of (plan.go). Or kedge offers a handoff, which by itself
// moves nothing ([Offer]). The package only reads conversations.
package handoff

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kedge/internal/host"
	"kedge/internal/text"
	"kedge/state"
)

// Find returns the conversation that taker means by "handoff: id". With no id
// that is the latest other one in taker's project. If there is none, or the
// choice is in doubt, the error says so and lists the candidates.
func Find(store *state.Store, taker *state.Session, id string) (state.Recent, error) {
	if id != "" {
		return named(store, taker, id)
	}
	if err := store.IndexOlderSessions(taker.ID); err != nil {
		return state.Recent{}, err
	}
	// One that cannot be read may be the latest, so an older one must not stand in for it.
	recent, err := store.RecentSessions(taker.Root, taker.ID, time.Time{}, state.MaxRecent)
	if err != nil {
		return state.Recent{}, fmt.Errorf(`%w. Name another conversation with "handoff: ID"`, err)
	}
	recent = slices.DeleteFunc(recent, func(c state.Recent) bool { return !c.Anchor.HoldsWork() })
	if len(recent) == 0 {
		return state.Recent{}, fmt.Errorf(
			`there is no other conversation in %s. "kedge status" lists those of all projects, and "handoff: ID" names one`, taker.Root)
	}
	if offered, found := offeredOne(taker, recent); found {
		return offered, nil
	}
	likeliest := slices.DeleteFunc(slices.Clone(recent), func(c state.Recent) bool { return !asLikely(c, recent[0]) })
	return onlyOne(likeliest, "were at work side by side")
}

// offeredOne returns the conversation that kedge invited the user to take over,
// unless any has been active since.
func offeredOne(taker *state.Session, recent []state.Recent) (state.Recent, bool) {
	offer := taker.Handoff.Offer
	i := slices.IndexFunc(recent, func(c state.Recent) bool { return c.ID == offer.Source })
	if i < 0 || recent[0].Active.After(offer.At) {
		return state.Recent{}, false
	}
	return recent[i], true
}

// asLikely reports whether the user could as well mean c as the latest
// conversation. That is so if the two ran side by side until nearly the same
// moment, and nothing singles out the latest.
func asLikely(c, latest state.Recent) bool {
	const sameMoment = 10 * time.Minute
	if c.ID == latest.ID {
		return true
	}
	began := latest.Handoff.Began
	sideBySide := !began.IsZero() && c.Active.After(began) && latest.Active.Sub(c.Active) < sameMoment
	if !sideBySide || latest.TookOver(c.ID) {
		return false
	}
	return wasCutShort(c.Session) || !wasCutShort(latest.Session)
}

// wasCutShort reports whether a conversation was cleared, or ended on a usage limit.
func wasCutShort(c *state.Session) bool {
	return !c.Handoff.Cleared.At.IsZero() || !LimitedAt(c).IsZero()
}

// LimitedAt returns when a usage limit ended the conversation, or the zero time.
func LimitedAt(c *state.Session) time.Time {
	if !c.Handoff.Limited.IsZero() {
		return c.Handoff.Limited
	}
	return host.Transcript(c.Transcript).UsageLimit()
}

// named returns the conversation, of any project, whose id is id or starts with it.
func named(store *state.Store, taker *state.Session, id string) (state.Recent, error) {
	sessions, err := store.SessionsNamed(id)
	if err != nil {
		return state.Recent{}, err
	}
	var found []state.Recent
	for _, c := range sessions {
		found = append(found, state.Recent{Session: c, Active: c.Updated})
	}
	if len(found) == 0 {
		return state.Recent{}, fmt.Errorf(`there is no conversation %q. "kedge status" lists them`, text.Gist(id, longestID))
	}
	source, err := onlyOne(found, "have an id that starts that way")
	switch {
	case err != nil:
		return state.Recent{}, err
	case source.ID == taker.ID:
		return state.Recent{}, fmt.Errorf("%s is this very conversation", ShortID(source.ID))
	case !source.Anchor.HoldsWork():
		return state.Recent{}, fmt.Errorf("kedge has kept nothing of conversation %s", ShortID(source.ID))
	}
	return source, nil
}

// onlyOne returns the one candidate. With several, the error lists them, one to
// a line, after saying what they have in common.
func onlyOne(candidates []state.Recent, inCommon string) (state.Recent, error) {
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	const mostListed = 8
	var list strings.Builder
	for _, c := range candidates[:min(len(candidates), mostListed)] {
		fmt.Fprintf(&list, "\nhandoff: %s  (%s)", ShortID(c.ID), Describe(c))
	}
	return state.Recent{}, fmt.Errorf("%d conversations %s. Name one:%s", len(candidates), inCommon, &list)
}
