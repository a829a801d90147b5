package anchor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// Limits on rules, and separately on decisions. A pin past its limit is
// refused; unpinned items make room for newer ones.
const (
	maxPinned        = 100
	maxPinnedRunes   = 2000
	maxUnpinned      = 24
	maxUnpinnedRunes = 300
)

// quotedRunes is how much of an item an error quotes.
const quotedRunes = 40

// Add records an item and returns it. A task or progress note replaces the
// last one, but a model cannot replace a pinned task. A repeated rule or
// decision is kept once, and pinning it upgrades it.
func (a *Anchor) Add(kind Kind, words string, by Source) (Item, error) {
	limit := maxUnpinnedRunes
	if by == User {
		limit = maxPinnedRunes
	}
	if kind == Note {
		words = text.Gist(words, limit)
	}
	if !text.Fits(words, limit) {
		return Item{}, fmt.Errorf("the %s %q is longer than %d characters: shorten or split it",
			kind, text.Gist(words, quotedRunes), limit)
	}
	it := Item{ID: string(kind), Text: text.Tidy(words), Source: by, At: a.Now}
	if it.Text == "" {
		return Item{}, fmt.Errorf("the %s is empty: give its text", kind)
	}
	if by == User && a.Language == "" {
		a.Language = grammar.Language(it.Text)
	}
	switch kind {
	case Task:
		return it, a.setTask(it)
	case Note:
		a.Progress.Note = it.Text
		return it, nil
	case Rule, Decision:
		return a.keep(kind, it)
	}
	return Item{}, fmt.Errorf("unknown kind %q: use task, rule, decision or progress", kind)
}

// list returns the rules or the decisions.
func (a *Anchor) list(kind Kind) *[]Item {
	if kind == Decision {
		return &a.Decisions
	}
	return &a.Rules
}

// keep puts a rule or decision in its list, once, and returns it with its ID.
func (a *Anchor) keep(kind Kind, it Item) (Item, error) {
	list := a.list(kind)
	key := grammar.RuleKey(it.Text)
	i := slices.IndexFunc(*list, func(old Item) bool { return old.Text == it.Text || grammar.RuleKey(old.Text) == key })
	if i >= 0 && it.rank() >= (*list)[i].rank() {
		old := &(*list)[i]
		if it.rank() == old.rank() {
			old.RequestsLeft = it.RequestsLeft // Saying a limit again renews it.
		}
		return *old, nil
	}
	if it.Source == User && count(*list, Item.Pinned) >= maxPinned {
		return Item{}, fmt.Errorf("%q was not pinned: %d %ss is the limit, so drop one first",
			text.Clip(it.Text, quotedRunes), maxPinned, kind)
	}
	if i >= 0 {
		old := (*list)[i]
		a.noteRemoval(Removal{Item: old})
		it.ID = old.ID
		(*list)[i] = it
		return it, nil
	}
	if !it.Pinned() && !a.makeRoom(*list, it) {
		return Item{}, fmt.Errorf("the anchor is full of the user's own %ss: drop one first", kind)
	}
	a.LastID++
	it.ID = string(kind[:1]) + strconv.Itoa(a.LastID)
	*list = append(*list, it)
	return it, nil
}

// makeRoom removes the weakest and oldest item of a full list, and reports
// whether there is room for the new one.
func (a *Anchor) makeRoom(list []Item, newer Item) bool {
	if len(list)-count(list, Item.Pinned) < maxUnpinned {
		return true
	}
	// MaxFunc returns the first of equals, which is the oldest.
	weakest := slices.MaxFunc(list, func(x, y Item) int { return int(x.rank() - y.rank()) })
	if weakest.rank() < newer.rank() {
		return false
	}
	a.remove(Removal{Item: weakest})
	return true
}

func count(items []Item, test func(Item) bool) int {
	n := 0
	for _, it := range items {
		if test(it) {
			n++
		}
	}
	return n
}

// A rank orders items by their claim to space. The lowest is the strongest.
type rank int

const (
	pinnedRank   rank = iota
	standingRank      // the user's own, with no end
	othersRank        // a model's or the project's
	workRank
	turnRank
)

func (it Item) rank() rank {
	switch {
	case it.Pinned():
		return pinnedRank
	case it.ForNow:
		return turnRank
	case it.RequestsLeft > 0:
		return workRank
	case it.Source == Inferred:
		return standingRank
	}
	return othersRank
}

// remove takes a rule, a decision or the task out of the anchor.
func (a *Anchor) remove(r Removal) {
	gone := func(it Item) bool { return it.ID == r.ID }
	a.Rules = slices.DeleteFunc(a.Rules, gone)
	a.Decisions = slices.DeleteFunc(a.Decisions, gone)
	a.ProjectPins = slices.DeleteFunc(a.ProjectPins, gone)
	switch r.ID {
	case taskID:
		a.putTask(Item{})
	case requestID:
		a.Request = nil
	}
	if r.Retracted {
		a.dropLimits(r.Item)
		var struck striker
		struck.add(r.Item)
		for i, words := range a.Request {
			a.Request[i] = struck.strike(words)
		}
		a.Progress.Note = struck.strike(a.Progress.Note) // A reply often repeats a rule.
	}
	a.noteRemoval(r)
}

// The task and the latest request have these IDs when they are treated as items.
const (
	taskID    = string(Task)
	requestID = "request"
)

func (a Anchor) task() Item {
	return Item{ID: taskID, Text: a.Task, Source: a.TaskSource, At: a.TaskAt}
}

func (a *Anchor) putTask(task Item) {
	a.Task = task.Text
	a.TaskSource = task.Source
	a.TaskAt = task.At
	a.TaskAnswered = false
}

// setTask moves on to a new task, and files the old one if it was worked on.
func (a *Anchor) setTask(task Item) error {
	if a.TaskSource == User && task.Source != User {
		return errors.New(`the user pinned the task: only they can change it, with a "task:" line`)
	}
	same := grammar.SameRule(task.Text, a.Task)
	if same && task.Source == a.TaskSource {
		return nil
	}
	if a.TaskAnswered && !same {
		a.Progress.moveOn(a.Task)
	}
	if a.Task != "" {
		a.noteRemoval(Removal{Item: a.task()})
	}
	a.putTask(task)
	if task.Source == User {
		a.Request = nil // The pin is what the user asked for last.
	}
	return nil
}
