package anchor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// Refs splits a list of IDs such as "r4, r7". Any other text is one reference.
func Refs(s string) []string {
	fields := strings.FieldsFunc(grammar.Fold(text.Head(s, maxPinnedRunes)), func(r rune) bool {
		return strings.ContainsRune(" ,;&.[]#`、和。", r)
	})
	fields = slices.DeleteFunc(fields, func(field string) bool { return field == "and" })
	other := func(field string) bool { return !isID(field) && field != taskID }
	if len(fields) == 0 || slices.ContainsFunc(fields, other) {
		return []string{s}
	}
	return fields
}

// Drop removes and returns the one item that ref names, as [Anchor.Find] reads
// it. Only the user can drop a pinned item, an enforced rule or their own words.
// What the user drops is struck from the record too. If the item is one of the
// project's pins, the caller must remove it from the store.
func (a *Anchor) Drop(ref string, by Source) (Item, error) {
	it, err := a.Find(ref)
	switch {
	case err != nil:
		return Item{}, err
	case it.Source == Config:
		return Item{}, fmt.Errorf(`%s is set by anchor.rules in the user's settings: remove it there ("kedge config" shows where)`,
			it.ID)
	case it.Source == Project:
		return Item{}, fmt.Errorf("%s is set by anchor.rules in the project's .kedge.toml: remove it there", it.ID)
	case by != User && (it.ID == "" || it.ID == requestID):
		return Item{}, errors.New("those are the user's own words: only the user can drop them")
	case by != User && it.Pinned():
		return Item{}, fmt.Errorf(`the user pinned %s: only they can remove it, with "drop: %[1]s"`, it.ID)
	case by != User && a.Enforces(it):
		return Item{}, fmt.Errorf(`the user said %s, and the guard enforces it: only they can end it, with "drop: %[1]s"`, it.ID)
	}
	a.dropLimits(it)
	a.remove(Removal{Item: it, Retracted: by == User})
	return it, nil
}

// Find returns the one item that ref names: by its ID, by words from its text,
// or as "task". If no item has those words, it looks for a sentence of the
// record, and returns that as an item with no ID.
func (a Anchor) Find(ref string) (Item, error) {
	key := grammar.Fold(strings.Trim(text.Tidy(text.Head(ref, 4*maxPinnedRunes)), `[]"'“”「」`))
	if key == "" {
		return Item{}, errors.New("nothing to drop: give an id, or words from the item")
	}
	if key == taskID || key == "任务" {
		return a.findTask()
	}
	found := a.matching(key)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Item{}, ambiguous(ref, found)
	case isID(key) && (key[0] == 'c' || key[0] == 'p'):
		return Item{}, fmt.Errorf("%s is not stored in the anchor: "+
			"rules from anchor.rules are removed in the settings or in .kedge.toml", key)
	}
	return Item{}, fmt.Errorf(`nothing in the anchor matches %q: "kedge anchor" lists the ids`, text.Gist(ref, quotedRunes))
}

func (a Anchor) findTask() (Item, error) {
	switch {
	case a.Task != "":
		return a.task(), nil
	case len(a.Request) > 0:
		return Item{ID: requestID, Text: a.LatestRequest(), Source: Inferred}, nil
	}
	return Item{}, errors.New("the anchor has no task")
}

// matching returns what key names. The strictest test that finds anything decides.
func (a Anchor) matching(key string) []Item {
	items := slices.Concat(a.ProjectPins, a.Rules, a.Decisions, a.UnlistedLimits())
	if isID(key) {
		if found := filter(items, func(it Item) bool { return it.ID == key }); len(found) > 0 {
			return found
		}
		return a.Record.lapsed(key)
	}
	same := func(it Item) bool { return grammar.SameRule(it.Text, key) }
	holds := func(it Item) bool { return grammar.HoldsWords(it.Text, key) }
	if found := filter(items, same); len(found) > 0 {
		return found
	}
	if found := filter(items, holds); len(found) > 0 {
		return found
	}
	return filter(a.Record.sentences(), holds)
}

func filter(items []Item, test func(Item) bool) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(it Item) bool { return !test(it) })
}

func ambiguous(ref string, found []Item) error {
	const listed = 5
	var names []string
	for _, it := range found[:min(len(found), listed)] {
		names = append(names, strings.TrimSpace(fmt.Sprintf("%s %q", it.ID, text.Clip(it.Text, quotedRunes))))
	}
	remedy := "drop one by its id"
	if found[0].ID == "" {
		remedy = "give more words of one"
	}
	return fmt.Errorf("%q matches %s: %s", text.Gist(ref, quotedRunes), strings.Join(names, ", "), remedy)
}

// isID reports whether s looks like an item's ID. A stale ID must not drop a
// rule that happens to hold the same letters.
func isID(s string) bool {
	return len(s) > 1 && strings.ContainsAny(s[:1], "rdcpg") && strings.Trim(s[1:], "0123456789") == ""
}
