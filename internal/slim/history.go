package slim

import (
	"maps"
	"slices"
)

// minBytes is the least text that is worth a stub.
const minBytes = 200

// A history is a thread's items, with what the decisions need to know of them.
// All of that is kept up as items are added, so a request need not walk them again.
type history struct {
	Options
	entries []entry
	stubs   map[int]Stub

	// Element i of these counts the first i items: their tokens, and the tokens that their stubs save.
	wholeTokens, savedTokens []int

	// These list indexes, in order. A turn starts at a prompt, and prompts in a row make one turn.
	turns, prompts, outputs []int
	// candidates are the items that may get a stub some day, and have none yet.
	candidates []int
	// seen is how many items the model has seen, going by the last one that it wrote.
	seen int

	calls      map[string]call // by their id
	lastCopies map[string]int  // the index of the last output with that text
}

// An entry is an item in its place in a history.
type entry struct {
	Item
	// call is the one that an output answers.
	call call
	// canShorten is false for an item that must always stay whole.
	canShorten bool
	// An output can have the same text as an earlier one, or a later one.
	repeatsEarlier, repeatedLater bool

	summary *summary // made when it is first needed
}

func newHistory(o Options) *history {
	return &history{
		Options:     o,
		stubs:       map[int]Stub{},
		wholeTokens: []int{0},
		savedTokens: []int{0},
		calls:       map[string]call{},
		lastCopies:  map[string]int{},
	}
}

// add appends an item.
func (h *history) add(item Item) {
	i := len(h.entries)
	e := entry{Item: item}
	for _, c := range item.calls {
		h.calls[c.id] = c
	}
	switch {
	case item.Kind.FromModel():
		h.seen = i + 1
	case item.Kind == Prompt:
		if len(h.turns) == 0 || h.seen > h.turns[len(h.turns)-1] {
			h.turns = append(h.turns, i)
		}
		h.prompts = append(h.prompts, i)
	case item.Kind == Output:
		h.outputs = append(h.outputs, i)
		e.call = h.calls[item.answers]
		e.repeatsEarlier = h.noteCopy(i, item.Text)
	}
	e.canShorten = canShorten(&item, e.call)
	if e.canShorten {
		h.candidates = append(h.candidates, i)
	}
	h.entries = append(h.entries, e)
	h.wholeTokens = append(h.wholeTokens, h.wholeTokens[i]+item.Tokens)
	h.savedTokens = append(h.savedTokens, h.savedTokens[i])
}

// noteCopy reports whether the output at i repeats an earlier one, and marks that one.
func (h *history) noteCopy(i int, output string) bool {
	printed := withoutEnvelope(output)
	if len(printed) < minBytes {
		return false
	}
	earlier, found := h.lastCopies[printed]
	if found {
		h.entries[earlier].repeatedLater = true
	}
	h.lastCopies[printed] = i
	return found
}

func canShorten(item *Item, answered call) bool {
	if !item.replaceable() || len(item.Text) < minBytes {
		return false
	}
	if item.Kind != Output {
		return item.Kind == Reply
	}
	// An output that answers no call is a goal, and so the user's words.
	return item.answers != "" && !answered.asksUser() && !answered.readsInstructions()
}

// addStubs gives stubs to items that had none.
func (h *history) addStubs(stubs map[int]Stub) {
	maps.Copy(h.stubs, stubs)
	first := len(h.entries)
	for i := range stubs {
		first = min(first, i)
	}
	for i := first; i < len(h.entries); i++ {
		h.savedTokens[i+1] = h.savedTokens[i] + h.savedBy(i)
	}
	h.candidates = slices.DeleteFunc(h.candidates, func(i int) bool {
		_, stubbed := stubs[i]
		return stubbed
	})
}

// savedBy is the tokens that an item's stub saves, or 0 if it has none.
func (h *history) savedBy(i int) int {
	stub, ok := h.stubs[i]
	if !ok {
		return 0
	}
	return tokens(h.entries[i].Text) - tokens(stub.Text)
}

// sentTokens is the size of the items from one index up to another, with their stubs.
func (h *history) sentTokens(from, to int) int {
	whole := h.wholeTokens[to] - h.wholeTokens[from]
	saved := h.savedTokens[to] - h.savedTokens[from]
	return whole - saved
}
