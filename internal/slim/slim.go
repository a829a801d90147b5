// Package slim decides which parts of a conversation's history to shorten, and when.
//
// A client sends its whole history with every request, and the server charges
// little for the part that it has cached. Changing an old item breaks that cache
// from there on, so items are shortened in batches. [Memory] holds the stubs of
// earlier batches, and [Memory.Shorten] decides whether another is due.
//
// The package does no I/O and has no clock. It makes these promises:
//
//   - Only the text of tool outputs and of the model's replies changes.
//   - No item is dropped or moved.
//   - Instructions, the newest outputs, the recent replies and whatever the model
//     has not seen stay whole. So does the turn in progress, unless a cap is set.
//   - Between batches, a history that only grows is sent with the same first bytes.
package slim

import (
	"maps"
	"slices"
	"time"
)

// Options are the user's settings.
type Options struct {
	Strategy   string        // auto, refactor, debug or feature
	KeepRounds int           // how many finished turns keep their replies whole
	Cap        int           // the tokens of history that force a batch, or 0
	Window     int           // the tokens that the model takes
	CacheTTL   time.Duration // the silence after which the server has dropped its cache
}

// A Moment is what is known of a request beside its history.
type Moment struct {
	At         time.Time
	Model      string
	Compaction bool
}

// A Stub stands in for the text of the item with that ID.
type Stub struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Memory is what one thread carries from request to request. The zero value is a new thread.
type Memory struct {
	// Stubs are keyed by the index of their item.
	Stubs map[int]Stub `json:"stubs,omitempty"`
	// Waste is the tokens that were sent since the last batch, and that a batch would have spared.
	Waste int `json:"waste,omitempty"`

	// At, Model and Length describe the last request. Length counts its items.
	At     time.Time `json:"at"`
	Model  string    `json:"model,omitempty"`
	Length int       `json:"length"`

	Total Savings `json:"total"`
}

// A Result says what to send.
type Result struct {
	// Stubs are keyed by the index of their item.
	Stubs map[int]Stub
	// Fresh lists the items that got their stub just now. Their originals must be saved.
	Fresh []int
	// Batch is the reason for this request's batch, or "" if it has none.
	Batch string
	// Before and After are the tokens of the history, as it came and with the stubs.
	Before, After int
}

// Shorten decides on one request and remembers it.
func (m *Memory) Shorten(items []Item, now Moment, o Options) Result {
	h := newHistory(o)
	for _, item := range items {
		h.add(item)
	}
	m.applyStubs(h)
	return m.decide(h, now)
}

// applyStubs gives a history the stubs of earlier batches, where their items are still in place.
func (m *Memory) applyStubs(h *history) {
	v := h.view(m.Length)
	valid := map[int]Stub{}
	for i, stub := range m.Stubs {
		switch {
		case i < 0 || i >= len(h.entries) || h.entries[i].ID() != stub.ID:
		case v.isOld(i, h.Cap > 0):
			valid[i] = stub
		default:
			delete(m.Stubs, i) // Going back to an earlier turn has made it recent again.
		}
	}
	h.addStubs(valid)
}

// decide does the work of Shorten, on a history that has its earlier stubs.
func (m *Memory) decide(h *history, now Moment) Result {
	length := len(h.entries)
	warm := m.Length > 0 && now.Model == m.Model && now.At.Sub(m.At) < h.CacheTTL
	shrank := length < m.Length // The history was compacted or rolled back.
	if shrank {
		m.Waste = 0
	}
	cached := 0
	if warm && !shrank {
		cached = m.Length
	}

	earlierStubs := len(h.stubs)
	var r Result
	if now.Compaction {
		r = h.withOriginals(h.Window * 95 / 100) // The rest of the window is for the summary.
	} else {
		r = m.batchIfDue(h, warm)
	}
	m.Total.Add(h.price(r, cached, len(r.Stubs) != earlierStubs))
	m.At = now.At
	m.Model = now.Model
	m.Length = length
	return r
}

func (m *Memory) batchIfDue(h *history, warm bool) Result {
	v := h.view(m.Length)
	batch, reason := m.due(v, warm)
	if len(batch) == 0 {
		m.Total.Waiting = reason
		return h.result()
	}
	fresh := make(map[int]Stub, len(batch))
	for _, i := range batch {
		fresh[i] = h.entries[i].stub()
	}
	h.addStubs(fresh)
	m.Stubs = h.stubs
	m.Waste = 0
	m.Total.Waiting = ""

	r := h.result()
	r.Fresh = batch
	r.Batch = reason
	return r
}

// result describes the history with the stubs that it has now.
func (h *history) result() Result {
	length := len(h.entries)
	return Result{Stubs: h.stubs, Before: h.wholeTokens[length], After: h.sentTokens(0, length)}
}

// withOriginals is result without the stubs whose originals fit in room. The newest go first.
func (h *history) withOriginals(room int) Result {
	r := h.result()
	r.Stubs = maps.Clone(r.Stubs)
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(r.Stubs))) {
		if restored := r.After + h.savedBy(i); restored <= room {
			r.After = restored
			delete(r.Stubs, i)
		}
	}
	return r
}
