package anchor

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/prompt"
	"kedge/internal/text"
)

// A Record is what the user said, oldest first. Entries are only ever added to
// its end, so that a store need not read it to write to it. [Record.Trim] and
// [Anchor.Undo] are the exceptions.
type Record []Entry

// An Entry is one prompt, or else one removal.
type Entry struct {
	At Stamp `json:"at,omitempty"`

	Words string `json:"words,omitempty"` // as in [prompt.Prompt]
	// Reply is one line of the model's reply before the prompt: what the prompt
	// answers, or else what was finished or still failed.
	Reply   string `json:"reply,omitempty"`
	Answers bool   `json:"answers,omitempty"` // the words mean nothing without Reply
	Asks    bool   `json:"asks,omitempty"`    // the words are a request of their own
	Amends  bool   `json:"amends,omitempty"`  // the words may correct earlier ones
	// Start is the place of the prompt's first byte in [Anchor.Volume], from 1.
	// It is zero for a prompt that this conversation's host has never had.
	Start int `json:"start,omitempty"`
	// AfterCut is set if prompts before this one were trimmed away.
	AfterCut bool `json:"after_cut,omitempty"`

	Removed Removal `json:"removed,omitzero"`
}

// A Removal is an item that left the anchor. A rewind may bring it back.
type Removal struct {
	Item
	// Retracted is set if the user took the item back. Its words are then
	// struck from the entries before.
	Retracted bool `json:"retracted,omitempty"`
	// Limit is set in place of the item when the guard stops enforcing one.
	Limit *Limit `json:"limit,omitempty"`
}

func (a *Anchor) noteRemoval(r Removal) {
	a.Record = append(a.Record, Entry{At: a.Now, Removed: r})
}

// newEntry judges the words of a prompt.
func (a Anchor) newEntry(said *grammar.Reading, start int) Entry {
	words := said.Text()
	entry := Entry{At: a.Now, Words: words, Start: start}
	bareCommand := strings.HasPrefix(words, "/") && !strings.ContainsAny(words, " \n")
	if words == "" || bareCommand {
		return entry
	}
	entry.Amends = said.IsCorrection() && !said.StartsNewWork()
	entry.Asks = (!entry.Amends || len(a.Request) == 0) && said.IsRequest()
	entry.Reply, entry.Answers = a.LastReply.lineFor(said)
	return entry
}

// Limits on the latest request. Its oldest part goes first, so that no part is
// ever shown without a later one.
const (
	requestRunes    = 200
	maxRequestParts = 4
)

// follow returns the latest request as it stands after this entry.
func (e Entry) follow(request []string) []string {
	words := text.Clip(text.Squeeze(e.Words), requestRunes)
	switch {
	case e.Asks:
		return []string{words}
	case e.Amends && len(request) > 0:
		request = append(slices.Clip(request), words)
		return request[max(0, len(request)-maxRequestParts):]
	}
	return request
}

// Said returns the prompts of the record, without what the user has retracted.
func (r Record) Said() Record {
	var said Record
	var struck striker
	requestDropped := false
	for _, entry := range slices.Backward(r) {
		switch removed := entry.Removed; {
		case entry.Words != "":
			entry.Words = struck.strike(entry.Words)
			entry.Reply = struck.strike(entry.Reply)
			if requestDropped && (entry.Asks || entry.Amends) {
				entry.Words = struckMark
				requestDropped = !entry.Asks
			}
			said = append(said, entry)
		case removed.Retracted && removed.ID == requestID:
			requestDropped = true
		case removed.Retracted:
			struck.add(removed.Item)
		}
	}
	slices.Reverse(said)
	return said
}

// latestRequest returns the index of the last entry that is a request of its own, or -1.
func (r Record) latestRequest() int {
	for i, entry := range slices.Backward(r) {
		if entry.Asks {
			return i
		}
	}
	return -1
}

// lapsed returns the rule with an ID that has left the list and is still quoted.
func (r Record) lapsed(id string) []Item {
	for _, entry := range slices.Backward(r) {
		if removed := entry.Removed; removed.ID == id {
			return filter([]Item{removed.Item}, func(it Item) bool { return it.Source == Inferred && !removed.Retracted })
		}
	}
	return nil
}

// sentences returns each different sentence of the record as an item with no ID.
func (r Record) sentences() []Item {
	var items []Item
	seen := map[string]bool{}
	for _, entry := range r.Said() {
		for _, sentence := range grammar.Sentences(entry.Words) {
			if key := grammar.RuleKey(sentence.Text); !seen[key] {
				seen[key] = true
				items = append(items, Item{Text: text.Squeeze(sentence.Text), Source: Inferred})
			}
		}
	}
	return items
}

// MaxRecordBytes is the [Record.Size] past which a record must be trimmed.
const MaxRecordBytes = 48 << 10

// entryBytes is about what an entry takes in a store, apart from its texts.
const entryBytes = 64

// Size is about how many bytes the record takes in a store.
func (r Record) Size() int {
	size := 0
	for _, entry := range r {
		size += entryBytes + len(entry.Words) + len(entry.Reply) + len(entry.Removed.Text)
		if limit := entry.Removed.Limit; limit != nil {
			size += entryBytes*len(limit.Bans) + len(limit.Text)
		}
	}
	return size
}

// Trim cuts a record that is past [MaxRecordBytes] to about half of that. It
// keeps what a model would be shown first, and the latest removals for a rewind.
func (r Record) Trim() Record {
	if r.Size() <= MaxRecordBytes {
		return r
	}
	const keptRemovals = 10
	e := newExcerpt(r.Said())
	e.choose(room{quarters: unlimited, bytes: MaxRecordBytes / 2}, room{bytes: entryBytes})
	trimmed := e.record()

	removals := slices.DeleteFunc(slices.Clone(r), func(entry Entry) bool { return entry.Words != "" })
	for _, entry := range removals[max(0, len(removals)-keptRemovals):] {
		entry.Removed.Retracted = false // The words are struck already.
		trimmed = append(trimmed, entry)
	}
	return trimmed
}

// OneLine returns the entry's words as one line that is safe inside an anchor.
func (e Entry) OneLine() string { return prompt.Defuse(text.Squeeze(e.Words)) }
