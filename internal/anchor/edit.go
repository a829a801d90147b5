package anchor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	txt "kedge/internal/text"
)

// Limits on rules, and separately on decisions. A pin past its limit is
// refused; unpinned items make room for newer ones.
const (
	maxPinned        = 100
	maxPinnedRunes   = 2000
	maxUnpinned      = 24
	maxUnpinnedRunes = 300
)

// Add records an item and returns it. A task or progress note replaces the
// last one, but a model cannot replace a pinned task. A repeated rule or
// decision is kept once, and pinning it upgrades it.
func (a *Anchor) Add(kind Kind, text string, by Source) (Item, error) {
	limit := maxUnpinnedRunes
	if by == User {
		limit = maxPinnedRunes
	}
	if kind == Note {
		text = txt.Gist(text, limit)
	}
	if !txt.Fits(text, limit) {
		return Item{}, fmt.Errorf("the %s %q is longer than %d characters: shorten or split it", kind, txt.Gist(txt.Head(text, 200), 40), limit)
	}
	it := Item{ID: string(kind), Text: txt.Tidy(text), Source: by}
	if it.Text == "" {
		return Item{}, fmt.Errorf("the %s is empty: give its text", kind)
	}
	if by == User && a.Language == "" {
		a.Language = language(it.Text)
	}
	switch kind {
	case Task:
		if a.TaskSource == User && by != User {
			return Item{}, errors.New(`the user pinned the task: only they can change it, with a "task:" line`)
		}
		a.setTask(it.Text, by)
		return it, nil
	case Note:
		a.Progress.Note = it.Text
		return it, nil
	case Rule:
		return a.keep(&a.Rules, kind, it)
	case Decision:
		return a.keep(&a.Decisions, kind, it)
	}
	return Item{}, fmt.Errorf("unknown kind %q: use task, rule, decision or progress", kind)
}

// keep puts it in list, once.
func (a *Anchor) keep(list *[]Item, kind Kind, it Item) (Item, error) {
	i := slices.IndexFunc(*list, func(old Item) bool { return same(old.Text, it.Text) })
	if i >= 0 && (*list)[i].rank() <= it.rank() {
		return (*list)[i], nil
	}
	pinned, unpinned := 0, 0
	for _, old := range *list {
		if old.Source == User {
			pinned++
		} else if !old.ForNow { // those leave by themselves, so they displace nothing
			unpinned++
		}
	}
	if it.Source == User && pinned >= maxPinned {
		return Item{}, fmt.Errorf("%q was not pinned: %d %ss is the limit, so drop one first", txt.Clip(it.Text, 40), maxPinned, kind)
	}
	if i >= 0 {
		it.ID = (*list)[i].ID
		(*list)[i] = it
		return it, nil
	}
	if it.Source != User && !it.ForNow && unpinned >= maxUnpinned {
		// MaxFunc returns the first of equals, which is the oldest.
		weakest := slices.MaxFunc(*list, func(x, y Item) int { return x.rank() - y.rank() })
		if weakest.rank() < it.rank() {
			return Item{}, fmt.Errorf("the anchor is full of the user's own %ss: drop one first", kind)
		}
		*list = slices.DeleteFunc(*list, func(old Item) bool { return old == weakest })
	}
	a.LastID++
	it.ID = string(kind[:1]) + strconv.Itoa(a.LastID)
	*list = append(*list, it)
	return it, nil
}

const weakestRank = 3

// rank orders items by their claim to space, the strongest being 0.
func (it Item) rank() int {
	switch {
	case it.Source == User || it.Source == Config:
		return 0
	case it.Doubtful:
		return weakestRank
	case it.Source == Inferred:
		return 1
	}
	return 2
}

// Drop removes and returns the one item that ref names: by its ID, by words
// from its text, or as "task". Only the user can drop a pinned item.
func (a *Anchor) Drop(ref string, by Source) (Item, error) {
	it, err := a.find(ref)
	switch {
	case err != nil:
		return Item{}, err
	case it.Source == Config:
		return Item{}, fmt.Errorf(`%s is set by anchor.rules in the user's settings: remove it there ("kedge config" shows where)`, it.ID)
	case it.Source == Project:
		return Item{}, fmt.Errorf("%s is set by anchor.rules in the project's .kedge.toml: remove it there", it.ID)
	case it.Source == User && by != User:
		return Item{}, fmt.Errorf(`the user pinned %s: only they can remove it, with "drop: %[1]s"`, it.ID)
	case it.ID == string(Task):
		a.Task, a.TaskSource, a.TaskAnswered = "", "", false
	}
	found := func(old Item) bool { return old == it }
	a.Rules, a.Decisions = slices.DeleteFunc(a.Rules, found), slices.DeleteFunc(a.Decisions, found)
	return it, nil
}

func (a Anchor) find(ref string) (Item, error) {
	key := fold(essence(strings.Trim(txt.Tidy(txt.Head(ref, 4*maxPinnedRunes)), `[]"'“”「」`)))
	if key == "" {
		return Item{}, errors.New("nothing to drop: give an id, or words from the item")
	}
	if (key == string(Task) || key == "任务") && a.Task != "" {
		return Item{ID: string(Task), Text: a.Task, Source: a.TaskSource}, nil
	}
	// The strictest test that finds anything decides.
	for _, matches := range []func(Item) bool{
		func(it Item) bool { return it.ID == key },
		func(it Item) bool { return !isID(key) && same(fold(it.Text), key) },
		func(it Item) bool { return !isID(key) && hasAll(fold(essence(it.Text)), strings.Fields(key)) },
	} {
		found := slices.DeleteFunc(slices.Concat(a.Rules, a.Decisions), func(it Item) bool { return !matches(it) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			var names []string
			for _, it := range found {
				names = append(names, fmt.Sprintf("%s %q", it.ID, txt.Clip(it.Text, 40)))
			}
			return Item{}, fmt.Errorf("%q matches %s: drop one by its id", txt.Gist(ref, 40), strings.Join(names, ", "))
		}
	}
	if isID(key) && (key[0] == 'c' || key[0] == 'p') {
		return Item{}, fmt.Errorf("%s is not stored in the anchor: rules from anchor.rules are removed in the settings or in .kedge.toml", key)
	}
	return Item{}, fmt.Errorf(`nothing in the anchor matches %q: "kedge anchor" lists the ids`, txt.Gist(ref, 40))
}

// isID reports whether s looks like an item's ID. A stale ID must not drop a
// rule that happens to hold the same letters.
func isID(s string) bool {
	return len(s) > 1 && strings.ContainsAny(s[:1], "rdcp") && strings.Trim(s[1:], digits) == ""
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(w string) bool { return index(text, w) < 0 })
}
