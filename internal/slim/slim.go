// Package slim decides which parts of a conversation's history to shorten, and when.
//
// A client sends its whole history with every request, and the server charges
// little for the part that it has cached. Changing an old item breaks that cache
// from there on, so items are shortened in batches. [Memory] holds the stubs of
// earlier batches, and [Memory.Shorten] decides whether another is due.
//
// It promises that only the text of tool outputs and of the model's replies
// changes; that no item is dropped or moved; that whatever the model has not
// seen, the newest outputs and the recent replies stay whole, as does the turn
// in progress unless a cap forces it; and that between batches a history which
// only grows is encoded with the same first bytes. It does no I/O and has no clock.
package slim

import (
	"maps"
	"slices"
	"time"
)

// Options are the user's settings.
type Options struct {
	Strategy   string        // auto, refactor, debug or feature
	KeepRounds int           // finished turns whose replies stay whole
	Cap        int           // tokens of history that force a batch; 0: none
	Window     int           // tokens that the model takes
	CacheTTL   time.Duration // silence after which the server has dropped its cache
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
	Stubs map[int]Stub `json:"stubs,omitempty"` // by index
	Waste int          `json:"waste,omitempty"` // tokens sent since the last batch that a batch would have spared

	// Of the last request.
	At     time.Time `json:"at"`
	Model  string    `json:"model,omitempty"`
	Length int       `json:"length"`

	Total Savings `json:"total"`
}

// A Result is what to send.
type Result struct {
	Stubs map[int]Stub // by index
	Fresh []int        // the indexes that this batch added; their originals must be saved
	Batch string       // why there was a batch, if there was one

	Before, After int // tokens
}

// Shorten decides on one request and remembers it.
func (m *Memory) Shorten(items []Item, now Moment, o Options) Result {
	h := survey(items, m.Length, o)
	r := Result{Stubs: map[int]Stub{}}
	for i := range items {
		r.Before += items[i].Tokens
		if stub, ok := m.Stubs[i]; !ok || items[i].ID() != stub.ID {
			continue
		} else if h.old(i, o.Cap > 0) {
			r.Stubs[i] = stub
		} else {
			delete(m.Stubs, i) // going back to an earlier turn has made it recent again
		}
	}
	r.After = size(items, 0, r.Stubs)

	warm := m.Length > 0 && now.Model == m.Model && now.At.Sub(m.At) < o.CacheTTL
	cached, stubbed := m.Length, len(r.Stubs)
	if len(items) < m.Length {
		cached, m.Waste = 0, 0 // compacted or rolled back
	}
	if !warm {
		cached = 0
	}
	if now.Compaction {
		r.restore(items, o.Window*95/100) // the rest is for the summary
	} else if r.Fresh, r.Batch = m.due(h, r, warm); r.Batch != "" {
		for _, i := range r.Fresh {
			r.Stubs[i] = h.stub(i)
		}
		m.Stubs, m.Waste, r.After = r.Stubs, 0, size(items, 0, r.Stubs)
	}
	m.Total.Add(price(items[:cached], r, len(r.Stubs) != stubbed))
	m.At, m.Model, m.Length = now.At, now.Model, len(items)
	return r
}

// tokens is the size of the item once the stub has replaced its text.
func (s Stub) tokens(it *Item) int { return it.Tokens - tokens(it.Text) + tokens(s.Text) }

// restore gives up stubs, newest first, for each original that fits in room.
func (r *Result) restore(items []Item, room int) {
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(r.Stubs))) {
		if with := r.After + items[i].Tokens - r.Stubs[i].tokens(&items[i]); with <= room {
			r.After = with
			delete(r.Stubs, i)
		}
	}
}
