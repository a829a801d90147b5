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

// struckMark stands where the user's words were retracted.
const struckMark = "[dropped]"

func (a *Anchor) noteRemoval(r Removal) {
	a.Record = append(a.Record, Entry{At: a.Now, Removed: r})
}

// newEntry judges the words of a prompt.
func (a Anchor) newEntry(words string, start int) Entry {
	entry := Entry{At: a.Now, Words: words, Start: start}
	if words == "" {
		return entry
	}
	entry.Amends = grammar.IsCorrection(words) && !grammar.StartsNewWork(words)
	entry.Asks = (!entry.Amends || len(a.Request) == 0) && grammar.IsRequest(words)
	entry.Reply, entry.Answers = a.LastReply.lineFor(words)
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
	for _, entry := range r {
		switch removed := entry.Removed; {
		case entry.Words != "":
			said = append(said, entry)
		case removed.Retracted && removed.ID == requestID:
			for i := max(0, said.latestRequest()); i < len(said); i++ {
				if said[i].Asks || said[i].Amends {
					said[i].Words = struckMark
				}
			}
		case removed.Retracted:
			for i := range said {
				said[i].Words = strike(said[i].Words, removed.Item)
				said[i].Reply = strike(said[i].Reply, removed.Item)
			}
		}
	}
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

// strike replaces each statement of an item in a text with a mark.
func strike(words string, it Item) string {
	for _, sentence := range slices.Backward(grammar.Sentences(words)) {
		whole := text.Squeeze(sentence.Text)
		left := strikeSentence(whole, it)
		if left != whole {
			words = words[:sentence.Start] + left + words[sentence.Start+len(sentence.Text):]
		}
	}
	return words
}

func strikeSentence(sentence string, it Item) string {
	if grammar.SameRule(sentence, it.Text) {
		return struckMark
	}
	// A pin may be as short as one word, which other sentences may use as well.
	if it.Source == Inferred {
		sentence = strings.ReplaceAll(sentence, it.Text, struckMark)
	}
	for _, rule := range grammar.Rules(sentence) {
		if grammar.SameRule(rule.Text, it.Text) {
			sentence = strings.ReplaceAll(sentence, rule.Text, struckMark)
		}
	}
	return sentence
}

// sentences returns each different sentence of the record as an item with no ID.
func (r Record) sentences() []Item {
	var items []Item
	for _, entry := range r.Said() {
		for _, sentence := range grammar.Sentences(entry.Words) {
			it := Item{Text: text.Squeeze(sentence.Text), Source: Inferred}
			if !slices.Contains(items, it) {
				items = append(items, it)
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
			size += entryBytes + len(limit.Text)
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
