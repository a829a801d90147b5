package anchor

import (
	"slices"
	"strings"
)

// A Span is a stretch of a conversation: all that happened after one stamp, up to another.
type Span struct{ After, Until Stamp }

func (s Span) holds(at Stamp) bool { return at != 0 && s.After < at && at <= s.Until }

// Undo takes back all that happened in a span which the user has rewound, and
// returns the rules and decisions that went with it. It reports whether anything
// had happened there. The record must be loaded. Files stay listed, since a
// rewind need not restore them.
func (a *Anchor) Undo(span Span) (undone []Change, changed bool) {
	inSpan := func(it Item) bool { return span.holds(it.At) }
	gone := filter(slices.Concat(a.Rules, a.Decisions, a.UnlistedLimits()), inSpan)
	a.Rules = slices.DeleteFunc(a.Rules, inSpan)
	a.Decisions = slices.DeleteFunc(a.Decisions, inSpan)
	if span.holds(a.TaskAt) {
		gone = append(gone, a.task())
		a.putTask(Item{})
	}
	if span.holds(a.Progress.StepsAt) {
		a.Progress.Steps = nil
	}

	var kept, lost Record
	for _, entry := range a.Record {
		if span.holds(entry.At) {
			lost = append(lost, entry)
		} else {
			kept = append(kept, entry)
		}
	}
	a.Record = kept
	a.undoLimits(span, lost)
	for _, entry := range lost {
		if removed := entry.Removed.Item; removed.Text != "" && !inSpan(removed) {
			a.restore(removed)
		}
	}
	if len(gone)+len(lost) == 0 {
		return nil, false
	}
	a.Request = kept.request()
	if !slices.ContainsFunc(kept, func(entry Entry) bool { return entry.At > span.Until }) { // The last reply was undone too.
		a.Progress.Note = ""
		a.LastReply = Reply{}
	}
	for _, it := range gone {
		if !slices.ContainsFunc(a.Rules, func(left Item) bool { return left.ID == it.ID }) {
			undone = append(undone, Change{Action: Undone, Item: it})
		}
	}
	return undone, true
}

// restore puts back an item that was removed, unless something has taken its place.
func (a *Anchor) restore(it Item) {
	switch {
	case it.Source == ProjectPin: // A rewind of one conversation does not reach the others.
	case it.ID == taskID && a.Task == "":
		a.putTask(it)
	case isID(it.ID):
		list := &a.Rules
		if strings.HasPrefix(it.ID, "d") {
			list = &a.Decisions
		}
		if !slices.ContainsFunc(*list, func(old Item) bool { return old.ID == it.ID }) {
			*list = append(*list, it)
		}
	}
}

// request returns the latest request of a record, with its corrections.
func (r Record) request() []string {
	var request []string
	for _, entry := range r.Said() {
		request = entry.follow(request)
	}
	return slices.DeleteFunc(request, func(words string) bool { return words == struckMark })
}
