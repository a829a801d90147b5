package anchor

import (
	"slices"
	"strconv"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// A Limit is something that the user said and that the guard enforces. The list
// of rules is shown to a model and so holds only what is sure. Limits are kept
// beside it, and end by themselves. One that is listed too has that rule's ID.
type Limit struct {
	Item
	Bans   []grammar.Ban `json:"bans"`
	Allows []grammar.Ban `json:"allows,omitempty"`
	Span   grammar.Span  `json:"span"`
	// Age counts the user's prompts since the one that stated it.
	Age int `json:"age,omitempty"`
}

// maxLimits is how many limits are kept. The oldest make room for newer ones.
const maxLimits = 40

// Leave is what the user has allowed for this turn, in spite of the rules.
type Leave struct {
	// InPrompt does not count against a rule that the same prompt stated.
	InPrompt []grammar.Ban `json:"in_prompt,omitempty"`
	// Pinned holds the IDs of the rules that the prompt pinned.
	Pinned []string `json:"pinned,omitempty"`
	// InAnswers comes from answers to a model's questions, and from an approved plan.
	InAnswers []grammar.Ban `json:"in_answers,omitempty"`
}

// Permits returns what counts against a rule. isNew is set if the latest prompt stated that rule.
func (l Leave) Permits(isNew bool) []grammar.Ban {
	if isNew {
		return l.InAnswers
	}
	return slices.Concat(l.InPrompt, l.InAnswers)
}

func (l Limit) stated() grammar.Limit {
	return grammar.Limit{Text: l.Text, Bans: l.Bans, Allows: l.Allows, Span: l.Span}
}

// endLimits removes the limits that a new prompt takes back or outdates.
func (a *Anchor) endLimits(said *grammar.Reading) []Change {
	if len(a.Limits) == 0 {
		return nil
	}
	texts := make([]string, len(a.Limits))
	for i := range a.Limits {
		a.Limits[i].Age++
		texts[i] = a.Limits[i].Text
	}
	withdrawn := said.Withdrawn(texts)
	next := said.Sequel()
	var changes []Change
	for i, l := range a.Limits {
		switch {
		case slices.Contains(withdrawn, i) || next.Withdraws(l.stated()):
			a.remove(Removal{Item: l.Item, Retracted: true})
			changes = append(changes, Change{Action: Withdrawn, Item: l.Item})
		case next.Outdates(l.stated(), l.Age):
			a.removeLimit(l.ID)
		}
	}
	return changes
}

// noteLimits keeps the limits that the user's words state. It returns a change
// for each that has not been announced as a rule.
func (a *Anchor) noteLimits(said *grammar.Reading) []Change {
	var changes []Change
	for _, stated := range said.Limits() {
		if a.HasProjectPin(stated.Text) {
			continue
		}
		l := Limit{Bans: stated.Bans, Allows: stated.Allows, Span: stated.Span}
		l.Item = Item{Text: text.Clip(text.OneLine(stated.Text), maxUnpinnedRunes), Source: Inferred, At: a.Now}
		lastID := a.LastID
		a.keepLimit(l)
		if a.LastID > lastID {
			changes = append(changes, Change{Action: Noted, Item: a.Limits[len(a.Limits)-1].Item})
		}
	}
	return changes
}

// keepLimit adds a limit, once, and gives it an ID.
func (a *Anchor) keepLimit(l Limit) {
	if a.renewLimit(l) {
		return
	}
	l.ID = a.listedAs(l.Text)
	if l.ID == "" {
		a.LastID++
		l.ID = "r" + strconv.Itoa(a.LastID)
	}
	a.Limits = append(a.Limits, l)
	a.Limits = a.Limits[max(0, len(a.Limits)-maxLimits):]
}

// renewLimit restarts an earlier limit that forbids the same, and reports
// whether there was one. A new "only these files" replaces the last.
func (a *Anchor) renewLimit(l Limit) bool {
	for i, old := range a.Limits {
		switch {
		case slices.EqualFunc(old.Bans, l.Bans, grammar.Ban.Equal):
			a.Limits[i].Age = 0
			a.Limits[i].Allows = l.Allows
			if old.Span != grammar.Always {
				a.Limits[i].Span = l.Span
			}
			return true
		case old.Span == grammar.ForScope && l.Span == grammar.ForScope && old.Age > 0:
			a.removeLimit(old.ID)
			return false
		}
	}
	return false
}

// listedAs returns the ID of the inferred rule that holds a limit's words, or "".
func (a Anchor) listedAs(words string) string {
	for _, it := range a.Rules {
		if it.Source != Inferred {
			continue
		}
		if grammar.HoldsWords(it.Text, words) || grammar.HoldsWords(words, it.Text) {
			return it.ID
		}
	}
	return ""
}

// comesFrom reports whether the limit enforces what an item says.
func (l Limit) comesFrom(it Item) bool {
	isSentence := it.ID == "" && strings.Contains(it.Text, l.Text)
	return l.ID == it.ID || isSentence || grammar.SameRule(l.Text, it.Text)
}

// Enforces reports whether the guard holds a model to what an item says.
func (a Anchor) Enforces(it Item) bool {
	return slices.ContainsFunc(a.Limits, func(l Limit) bool { return l.comesFrom(it) })
}

// dropLimits stops enforcing what an item says.
func (a *Anchor) dropLimits(it Item) {
	for _, l := range a.Limits {
		if l.comesFrom(it) {
			a.removeLimit(l.ID)
		}
	}
}

// removeLimit stops enforcing the limits with an ID, in a way that a rewind can take back.
func (a *Anchor) removeLimit(id string) {
	for _, l := range a.Limits {
		if l.ID == id {
			a.noteRemoval(Removal{Limit: &l})
		}
	}
	a.Limits = slices.DeleteFunc(slices.Clone(a.Limits), func(l Limit) bool { return l.ID == id })
}

// undoLimits takes back the limits of a rewound span, and restores those that ended in it.
func (a *Anchor) undoLimits(span Span, lost Record) {
	for _, entry := range lost {
		if l := entry.Removed.Limit; l != nil && !slices.ContainsFunc(a.Limits, func(kept Limit) bool { return kept.Item == l.Item }) {
			a.Limits = append(a.Limits, *l)
		}
	}
	a.Limits = slices.DeleteFunc(a.Limits, func(l Limit) bool { return span.holds(l.At) })
}

// UnlistedLimits returns the limits that are not among the rules, as items.
func (a Anchor) UnlistedLimits() []Item {
	var items []Item
	for _, l := range a.Limits {
		hasID := func(it Item) bool { return it.ID == l.ID }
		if !slices.ContainsFunc(a.Rules, hasID) && !slices.ContainsFunc(items, hasID) {
			items = append(items, l.Item)
		}
	}
	return items
}

// Allow lifts the rules for the rest of the turn, as far as the permits go. If
// they allow editing, that ends "no edits yet" for good.
func (a *Anchor) Allow(permits []grammar.Ban) {
	const most = 50
	if len(a.Leave.InAnswers) < most {
		a.Leave.InAnswers = append(a.Leave.InAnswers, permits...)
	}
	for _, l := range a.Limits {
		if l.stated().IsSatisfiedBy(permits) {
			a.removeLimit(l.ID)
		}
	}
}

// allowEdits is what an approved plan does to "no edits yet".
func (a *Anchor) allowEdits() { a.Allow([]grammar.Ban{{Act: grammar.Change}}) }
