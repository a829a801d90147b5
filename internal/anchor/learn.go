package anchor

import (
	"fmt"
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/prompt"
	"kedge/internal/text"
)

// A Change is one thing that a prompt did to the rules, decisions or task.
type Change struct {
	Action  Action
	Item    Item
	Pattern string // the grammar's pattern that found a noted rule
	Masked  bool   // a part of the pin looked like a credential
}

// An Action is a kind of change.
type Action string

// The actions.
const (
	Pinned    Action = "pinned"
	Noted     Action = "noted"
	Dropped   Action = "dropped"
	Withdrawn Action = "withdrawn"
	Undone    Action = "rewound"
)

// Learned is what the user should be told of a prompt.
type Learned struct {
	Changes  []Change
	Problems []string
}

// Options say what is kept of a prompt besides its pins.
type Options struct {
	Rules bool // the rules that the grammar finds
	Words bool // the user's words, in the record and as the latest request
}

// workRequests is for how many further requests a limit on the work in hand
// stays listed. Users seldom say that a piece of work has ended.
const workRequests = 3

// Learn does to the anchor everything that a prompt does. A drop can name a
// sentence of the record only if the record is loaded.
func (a *Anchor) Learn(p prompt.Prompt, keep Options) Learned {
	start := a.Volume + 1
	a.Volume += p.Size
	if p.Machine {
		return Learned{}
	}
	if language := grammar.Language(p.Words); language != "" {
		a.Language = language
	}
	entry := a.newEntry(p.Reading, start)

	a.Leave = Leave{} // It lasts for one turn.

	// Pins go first, so that a drop names what the user last saw.
	learned := a.applyPins(p.Pins)
	learned.Problems = append(learned.Problems, p.Problems...)
	learned.Changes = append(learned.Changes, a.withdraw(p.Reading)...)
	learned.Changes = append(learned.Changes, a.endLimits(p.Reading)...)
	var stated []grammar.Rule
	if keep.Rules {
		stated = p.Reading.Rules()
	}
	a.lapse(entry, p.Reading, stated)
	if keep.Rules {
		learned.Changes = append(learned.Changes, a.infer(stated)...)
		learned.Changes = append(learned.Changes, a.noteLimits(p.Reading)...)
	}
	if p.Plan != "" {
		a.Approved(p.Plan)
	}

	a.LastReply = Reply{}
	if !keep.Words {
		a.Request = nil
	} else if entry.Words != "" {
		a.Record = append(a.Record, entry)
		a.Request = entry.follow(a.Request)
	}
	return learned
}

func (a *Anchor) applyPins(pins []prompt.Pin) Learned {
	var learned Learned
	note := func(change Change, err error) {
		if err != nil {
			learned.Problems = append(learned.Problems, err.Error())
		} else {
			learned.Changes = append(learned.Changes, change)
		}
	}
	for _, pin := range pins {
		switch pin.Kind {
		case prompt.Drop:
			for _, ref := range Refs(pin.Text) {
				it, err := a.Drop(ref, User)
				note(Change{Action: Dropped, Item: it}, err)
			}
		case prompt.Rule, prompt.Task, prompt.Decision:
			it, err := a.Add(Kind(pin.Kind), pin.Text, User)
			note(Change{Action: Pinned, Item: it, Masked: it.WasMasked(pin.Text)}, err)
			if err == nil && pin.Kind == prompt.Rule {
				a.Leave.Pinned = append(a.Leave.Pinned, it.ID)
				learned.Changes = append(learned.Changes, a.withdraw(grammar.Parse(it.Text))...)
			}
		}
	}
	const maxProblems = 5
	if more := len(learned.Problems) - maxProblems; more > 0 {
		learned.Problems = append(learned.Problems[:maxProblems], fmt.Sprintf("%d more pin or drop lines failed", more))
	}
	return learned
}

// WasMasked reports whether the item lost a part of the words that it was made from.
func (it Item) WasMasked(words string) bool {
	return strings.Count(it.Text, text.Masked) > strings.Count(words, text.Masked)
}

// withdraw removes the unpinned rules that the user's words take back or contradict.
func (a *Anchor) withdraw(said *grammar.Reading) []Change {
	revocable := filter(a.Rules, func(it Item) bool { return it.Source == Inferred || it.Source == Model })
	var texts []string
	for _, it := range revocable {
		texts = append(texts, it.Text)
	}
	var changes []Change
	for _, i := range said.Withdrawn(texts) {
		a.remove(Removal{Item: revocable[i], Retracted: true})
		changes = append(changes, Change{Action: Withdrawn, Item: revocable[i]})
	}
	return changes
}

// lapse takes off the list the rules whose time ends with a prompt, unless it
// states them again. A correction may have changed any limit on the work in hand.
func (a *Anchor) lapse(next Entry, said *grammar.Reading, stated []grammar.Rule) {
	for i := range slices.Backward(a.Rules) {
		it := &a.Rules[i]
		if slices.ContainsFunc(stated, func(rule grammar.Rule) bool { return rule.Text == it.Text }) {
			continue
		}
		lapsed := it.ForNow
		if it.RequestsLeft > 0 && (next.Asks || next.Amends) {
			lapsed = it.RequestsLeft == 1 || next.Amends || said.StartsNewWork()
			it.RequestsLeft = max(1, it.RequestsLeft-1)
		}
		if lapsed {
			a.remove(Removal{Item: *it})
		}
	}
}

// infer lists the rules that the user's words clearly state.
func (a *Anchor) infer(stated []grammar.Rule) []Change {
	var changes []Change
	for _, rule := range stated {
		if !text.Fits(rule.Text, maxUnpinnedRunes) {
			continue // A rule is verbatim or not at all.
		}
		if a.HasProjectPin(rule.Text) {
			continue
		}
		it := Item{Text: rule.Text, Source: Inferred, At: a.Now, ForNow: rule.Lasts == grammar.Turn}
		if rule.Lasts == grammar.Work {
			it.RequestsLeft = workRequests
		}
		lastID := a.LastID
		it, err := a.keep(Rule, it) // It is refused only when stronger rules fill the anchor.
		if err == nil && a.LastID > lastID {
			changes = append(changes, Change{Action: Noted, Item: it, Pattern: rule.Pattern})
		}
	}
	// In a long prompt, later rules may have pushed earlier ones out.
	return slices.DeleteFunc(changes, func(c Change) bool {
		return !slices.ContainsFunc(a.Rules, func(it Item) bool { return it.ID == c.Item.ID })
	})
}
