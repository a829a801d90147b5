package anchor

import (
	"cmp"
	"slices"

	"kedge/internal/grammar"
)

// Pins counts what the user has pinned in this conversation alone.
func (a Anchor) Pins() int {
	return count(slices.Concat(a.Rules, a.Decisions, []Item{a.task()}), Item.Pinned)
}

// HoldsWork reports whether the anchor has anything that another conversation could carry on.
func (a Anchor) HoldsWork() bool {
	items := len(a.Rules) + len(a.Limits) + len(a.Decisions) + len(a.Progress.Steps) + len(a.Progress.Files)
	return items > 0 || a.Subject() != ""
}

// TakeOver makes the work of another conversation the work in hand. Both records
// must be loaded. This anchor keeps its own items, and their IDs, since its
// history names them. All that arrives counts as having arrived now, so a rewind
// takes it back. Taking over twice adds nothing. TakeOver returns an error for
// each pin that there was no room for.
func (a *Anchor) TakeOver(other Anchor) (refused []error) {
	if a.LastID == 0 { // No ID has been given out here, so the user can go on using the ones they know.
		a.Rules = a.stamped(other.Rules)
		a.Decisions = a.stamped(other.Decisions)
		a.Limits = a.stampedLimits(other.Limits)
		a.LastID = other.LastID
	} else {
		refused = slices.Concat(a.bring(Rule, other.Rules), a.bring(Decision, other.Decisions))
		for _, l := range a.stampedLimits(other.Limits) {
			a.keepLimit(l)
		}
	}
	a.bringRecord(other.Record.Said())

	if task := other.task(); task.Text != "" {
		task.At = a.Now
		if err := a.setTask(task); err == nil { // A model's task does not replace a pinned one.
			a.TaskAnswered = other.TaskAnswered
		}
	}
	if len(other.Request) > 0 {
		a.Request = slices.Clone(other.Request)
	}
	other.Progress.StepsAt = a.Now
	a.Progress = other.Progress.after(a.Progress)
	a.LastReply = other.LastReply
	a.Language = cmp.Or(a.Language, other.Language)
	return refused
}

// stamped returns a copy of items that counts as having arrived now.
func (a Anchor) stamped(items []Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].At = a.Now
	}
	return items
}

func (a Anchor) stampedLimits(limits []Limit) []Limit {
	limits = slices.Clone(limits)
	for i := range limits {
		limits[i].At = a.Now
	}
	return limits
}

// bring adds another anchor's rules or decisions, under new IDs.
func (a *Anchor) bring(kind Kind, items []Item) (refused []error) {
	for _, it := range a.stamped(items) {
		if _, err := a.keep(kind, it); err != nil && it.Pinned() {
			refused = append(refused, err)
		}
	}
	return refused
}

// bringRecord weaves another conversation's prompts into the record, in the
// order in which the user said them. It leaves out those that are there already.
func (a *Anchor) bringRecord(said Record) {
	known := a.Record.Said()
	own := a.Record
	var woven Record
	for _, entry := range said {
		same := func(e Entry) bool { return e.Words == entry.Words && e.Reply == entry.Reply }
		if slices.ContainsFunc(known, same) {
			continue
		}
		for len(own) > 0 && own[0].At <= entry.At {
			woven = append(woven, own[0])
			own = own[1:]
		}
		entry.At = a.Now
		entry.Start = 0
		woven = append(woven, entry)
	}
	a.Record = slices.Concat(woven, own)
}

// FollowRetractions removes what the user took back in a conversation that had
// taken over from this one. The work is coming back, and must not bring them to
// life again. The other's record must be loaded.
func (a *Anchor) FollowRetractions(successor Anchor) {
	for _, entry := range successor.Record {
		if !entry.Removed.Retracted {
			continue
		}
		retracted := func(it Item) bool { return it.At <= entry.At && grammar.SameRule(it.Text, entry.Removed.Text) }
		for _, it := range filter(slices.Concat(a.Rules, a.Decisions, a.UnlistedLimits(), []Item{a.task()}), retracted) {
			a.remove(Removal{Item: it, Retracted: true})
		}
		if entry.Removed.ID == "" { // The user dropped a sentence of the record.
			a.remove(entry.Removed)
		}
	}
}
