package anchor

import (
	"cmp"
	"slices"

	"kedge/internal/grammar"
)

// Inherit puts the anchor of a fork's parent under the fork's own. The host's
// history holds the parent's prompts too. Both records must be loaded.
//
// The parent's items keep their IDs, since the history names them. If the pins
// of both do not fit, the parent's oldest make room.
func (a *Anchor) Inherit(parent Anchor) {
	own := *a
	a.Rules = slices.Clone(parent.Rules)
	a.Decisions = slices.Clone(parent.Decisions)
	a.Limits = slices.Clone(parent.Limits)
	a.Record = slices.Clone(parent.Record)
	a.Request = slices.Clone(parent.Request)
	a.LastID = max(own.LastID, parent.LastID)
	a.Language = cmp.Or(own.Language, parent.Language)
	a.Volume = parent.Volume + own.Volume
	a.Progress = own.Progress.after(parent.Progress)
	if own.Task == "" || (parent.TaskSource == User && own.TaskSource != User) {
		a.putTask(parent.task())
		a.TaskAnswered = parent.TaskAnswered
	}
	if own.Volume == 0 {
		a.LastReply = parent.LastReply
	}

	// What the user has said since then applies to the parent's rules too.
	for _, entry := range own.Record {
		if entry.Words != "" {
			said := grammar.Parse(entry.Words)
			a.withdraw(said)
			a.endLimits(said)
			a.lapse(entry, said, nil)
			a.Request = entry.follow(a.Request)
		}
		if entry.Start > 0 {
			entry.Start += parent.Volume
		}
		a.Record = append(a.Record, entry)
	}
	a.keepAll(Rule, own.Rules)
	a.keepAll(Decision, own.Decisions)
	for _, l := range own.Limits {
		a.keepLimit(l)
	}
}

// keepAll adds items from another anchor. One keeps its ID unless that is taken.
func (a *Anchor) keepAll(kind Kind, items []Item) {
	list := a.list(kind)
	for _, it := range items {
		if it.Pinned() && count(*list, Item.Pinned) >= maxPinned {
			a.remove(Removal{Item: (*list)[slices.IndexFunc(*list, Item.Pinned)]})
		}
		taken := slices.ContainsFunc(*list, func(old Item) bool { return old.ID == it.ID })
		lastID := a.LastID
		_, err := a.keep(kind, it) // An unpinned item is refused only when stronger ones fill the list.
		if err == nil && a.LastID > lastID && !taken {
			(*list)[len(*list)-1].ID = it.ID
		}
	}
}

// after returns the progress of work that went on from earlier progress.
func (p Progress) after(earlier Progress) Progress {
	if len(p.Steps) == 0 {
		p.Steps = slices.Clone(earlier.Steps)
		p.StepsAt = earlier.StepsAt
	}
	p.Files = rememberAll(earlier.Files, p.Files, maxFiles)
	p.Earlier = rememberAll(earlier.Earlier, p.Earlier, maxEarlier)
	p.Note = cmp.Or(p.Note, earlier.Note)
	return p
}

func rememberAll(earlier, later []string, n int) []string {
	list := slices.Clone(earlier)
	for _, s := range later {
		list = remember(list, s, n)
	}
	return list
}
