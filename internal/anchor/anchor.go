// Package anchor keeps what a conversation must not forget: its task, the
// user's rules, decisions, and progress.
//
// [Read] separates the user's own words from whatever else a prompt holds,
// [Anchor.Hear] learns from them, and [Anchor.Render] writes the result for a
// model. The package does no I/O and has no clock or start-up cost.
//
// One prompt takes this way through the files:
//
//  1. prompt.go finds the pins and keeps the user's own lines (lines.go). What
//     it leaves out is told by markup.go (fences and tags), paste.go (logs, code
//     and quotations) and reply.go (a model's words, pasted back).
//  2. clause.go cuts the lines into sentences and clauses. Each clause has a
//     key: its text as normal.go spells it, which is all that the grammar sees.
//  3. hear.go takes the clauses in turn. One may take a rule back (withdraw.go,
//     which compares them as in claim.go). If not, rule.go asks english.go or
//     chinese.go how surely it states a rule, and joins on the clauses that
//     limit it. turn.go says whether that rule lasts for only one turn.
//  4. task.go reads what is left for a request.
//  5. edit.go and progress.go store the items, and render.go writes them out
//     under the headings of phrases.go.
//
// So "Fix the lexer but dont touch the tests" is two clauses. The key of the
// second is "but do not touch the tests": a ban and a verb of change, which make
// a certain rule. The first is left over, and becomes the task. The grammar's
// words are lists of [cues], most of them in the _cues.go and _words.go files.
//
// It promises that a rule is the user's words, verbatim but for masked
// credentials; that a pinned item is never cut, and leaves only at the user's
// explicit request; that its own output is never mistaken for the user's
// words; and that an anchor's size is bounded however long it lives.
package anchor

import (
	"hash/fnv"
	"slices"
	"strconv"

	txt "kedge/internal/text"
)

// Tag opens every anchor.
const Tag = "<kedge-anchor>"

// Emptied tells a model that has seen an anchor that nothing is left of it.
const Emptied = Tag + "\nThe anchor is now empty. What earlier anchors listed no longer applies.\n</kedge-anchor>"

// Source says who put an item in the anchor.
type Source string

// The sources of an item.
const (
	User     Source = "user"     // pinned by the user
	Inferred Source = "inferred" // found in what the user said
	Model    Source = "model"    // recorded by a model
	Config   Source = "config"   // from the user's settings; counts as pinned
	Project  Source = "project"  // from the project's file; never shown as the user's
)

// Kind names a part of the anchor.
type Kind string

// The parts of an anchor.
const (
	Task     Kind = "task"
	Rule     Kind = "rule"
	Decision Kind = "decision"
	Note     Kind = "progress"
)

// Item is one rule or decision. Its ID is never given to another item.
type Item struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Source   Source `json:"source"`
	Doubtful bool   `json:"doubtful,omitempty"` // first to go when space runs short
	ForNow   bool   `json:"for_now,omitempty"`  // lasts until the user's next prompt
}

// Anchor is the state of one conversation. The zero value is an empty anchor.
type Anchor struct {
	Task         string   `json:"task"`
	TaskSource   Source   `json:"task_source,omitempty"`
	TaskAnswered bool     `json:"task_answered,omitempty"` // the model has replied since the task was set
	TaskStrays   int      `json:"task_strays,omitempty"`   // requests in a row that had nothing to do with the task
	Rules        []Item   `json:"rules,omitempty"`
	Decisions    []Item   `json:"decisions,omitempty"`
	Progress     Progress `json:"progress"`
	Language     string   `json:"language,omitempty"` // "en" or "zh", once the user has shown which
	LastID       int      `json:"last_id,omitempty"`
}

// Chinese reports whether the user writes Chinese.
func (a Anchor) Chinese() bool { return a.Language == "zh" }

// Clear empties the anchor. IDs are still never reused.
func (a *Anchor) Clear() { *a = Anchor{Language: a.Language, LastID: a.LastID} }

// With returns a copy that also holds the rules from the user's settings and
// the project's file. The copy is for showing and for [Anchor.Drop]'s message;
// the settings stay the only home of those rules.
func (a Anchor) With(userRules, projectRules []string) Anchor {
	a.Rules = slices.Concat(settingRules("c", Config, userRules), a.Rules, settingRules("p", Project, projectRules))
	a.Decisions = slices.Clone(a.Decisions)
	return a
}

func settingRules(prefix string, by Source, texts []string) (rules []Item) {
	for i, text := range texts {
		if text = txt.Tidy(text); text != "" {
			rules = append(rules, Item{ID: prefix + strconv.Itoa(i+1), Text: text, Source: by})
		}
	}
	return rules
}

// Digest changes when the task, rules or decisions do, and is empty when there
// are none. Progress and orders for now do not count.
func (a Anchor) Digest() string {
	text := []byte(a.Task)
	for _, it := range slices.Concat(a.Rules, a.Decisions) {
		if !it.ForNow {
			text = append(text, "\x00"+it.ID+"\x00"+string(it.Source)+"\x00"+it.Text...)
		}
	}
	if len(text) == 0 {
		return ""
	}
	h := fnv.New64a()
	h.Write(text)
	return strconv.FormatUint(h.Sum64(), 36)
}
