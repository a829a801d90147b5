// Package anchor keeps what a conversation must not forget: the user's rules and
// own words, the task, decisions and progress.
//
// [Anchor.Learn] takes in a prompt, and [Anchor.Render] writes the anchor for a
// model. A [Delivery] says when that is due. The user's words are in the
// [Record], which a store keeps apart from the rest because most events do not
// need it. The package does no I/O and has no clock or start-up cost.
//
// It promises that whatever it gives as the user's words is verbatim, but for
// masked credentials and marked cuts; that a pinned item is never cut, and leaves
// only at the user's request; and that an anchor's size is bounded however long
// it lives.
package anchor

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"kedge/internal/text"
)

// Source says who put an item in the anchor.
type Source string

// The sources of an item.
const (
	User     Source = "user"     // pinned by the user
	Inferred Source = "inferred" // found in what the user said
	Model    Source = "model"    // recorded by a model
	Config   Source = "config"   // from the user's settings; counts as pinned
	Project  Source = "project"  // from the project's file; never shown as the user's

	// ProjectPin is pinned by the user for every conversation in the project.
	ProjectPin Source = "project_pin"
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

// A Stamp is a time in Unix milliseconds. It ties a change to a place in the
// host's history, so that a rewind can take it back. No rewind takes back a
// change whose stamp is zero.
type Stamp int64

// StampOf returns the stamp of a time.
func StampOf(t time.Time) Stamp { return Stamp(t.UnixMilli()) }

// An Item is one rule or decision. Its ID is never given to another item.
type Item struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Source Source `json:"source"`
	At     Stamp  `json:"at,omitempty"`

	// ForNow marks an order that lasts until the user's next prompt.
	ForNow bool `json:"for_now,omitempty"`
	// RequestsLeft is set for a limit on the work in hand. The limit leaves the
	// list after so many further requests, and lives on in the record.
	RequestsLeft int `json:"requests_left,omitempty"`
}

// Pinned reports whether the item is one that only the user can remove, and that is never cut.
func (it Item) Pinned() bool {
	return it.Source == User || it.Source == Config || it.Source == ProjectPin
}

// An Anchor is the state of one conversation. The zero value is an empty anchor.
type Anchor struct {
	// Task is what the user pinned or a model recorded. kedge never guesses one.
	Task         string `json:"task"`
	TaskSource   Source `json:"task_source,omitempty"`
	TaskAt       Stamp  `json:"task_at,omitempty"`
	TaskAnswered bool   `json:"task_answered,omitempty"` // the model has replied since the task was set

	// Request is the start of the user's latest request, and then of each correction of it.
	Request []string `json:"request,omitempty"`

	Rules     []Item   `json:"rules,omitempty"`
	Decisions []Item   `json:"decisions,omitempty"`
	Progress  Progress `json:"progress"`
	LastReply Reply    `json:"last_reply"`

	// Limits and Leave are for the guard. No model is shown them.
	Limits []Limit `json:"limits,omitempty"`
	Leave  Leave   `json:"leave"`

	Language string `json:"language,omitempty"` // "en" or "zh", once the user has shown which
	LastID   int    `json:"last_id,omitempty"`
	// Volume is the size in bytes of all prompts so far, pastes included.
	Volume int `json:"volume,omitempty"`

	// Record holds the entries that were added since the anchor was read. It
	// holds the stored ones too only after the store was asked to load them.
	Record Record `json:"-"`
	// ProjectPins are the rules that the user has pinned for the whole project.
	// The store fills them in, and saves no change to them with the anchor.
	ProjectPins []Item `json:"-"`
	// Now is the stamp that changes get. Whoever acts within a turn of the host sets it.
	Now Stamp `json:"-"`
}

// Upgrade brings an anchor from a store of format 1 up to date. Such an anchor
// has a guessed task, which was taken from one of the user's requests.
func (a *Anchor) Upgrade() {
	if a.TaskSource == Inferred {
		a.Request = []string{a.Task}
		a.putTask(Item{})
	}
}

// Chinese reports whether the user writes Chinese.
func (a Anchor) Chinese() bool { return a.Language == "zh" }

// Subject says what the conversation is about: its task, or else the latest request.
func (a Anchor) Subject() string {
	if a.Task != "" {
		return a.Task
	}
	return a.LatestRequest()
}

// LatestRequest returns the user's latest request, with its corrections.
func (a Anchor) LatestRequest() string { return strings.Join(a.Request, " → ") }

// Clear empties the anchor, but for the project's rules. IDs are still never reused.
func (a *Anchor) Clear() {
	*a = Anchor{Language: a.Language, LastID: a.LastID, Now: a.Now, ProjectPins: a.ProjectPins}
}

// With returns a copy whose Rules are all that are in force: also those from the
// user's settings, the project's pins and the project's file. The copy is for
// showing, since each of those has its home elsewhere.
func (a Anchor) With(userRules, projectRules []string) Anchor {
	a.Rules = slices.Concat(settingRules("c", Config, userRules), a.ProjectPins, a.Rules, settingRules("p", Project, projectRules))
	a.ProjectPins = nil
	a.Decisions = slices.Clone(a.Decisions)
	a.Limits = slices.Clip(a.Limits)
	a.Request = slices.Clone(a.Request)
	a.Record = slices.Clip(a.Record)
	return a
}

func settingRules(prefix string, by Source, texts []string) []Item {
	var rules []Item
	for i, words := range texts {
		words = text.Tidy(words)
		if words != "" {
			rules = append(rules, Item{ID: prefix + strconv.Itoa(i+1), Text: words, Source: by})
		}
	}
	return rules
}

// Digest changes when the pinned task, the rules or the decisions do, and is
// empty when there are none. Orders for now do not count.
func (a Anchor) Digest() string {
	var all []byte
	if a.TaskSource == User {
		all = []byte(a.Task)
	}
	for _, it := range slices.Concat(a.Rules, a.Decisions) {
		if !it.ForNow {
			all = append(all, "\x00"+it.ID+"\x00"+string(it.Source)+"\x00"+it.Text...)
		}
	}
	if len(all) == 0 {
		return ""
	}
	h := fnv.New64a()
	h.Write(all)
	return strconv.FormatUint(h.Sum64(), 36)
}
