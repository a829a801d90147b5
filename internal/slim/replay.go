package slim

// A Replay plays a recorded thread. It decides as [Memory.Shorten] does, but reads
// each item once, however many requests carry it.
type Replay struct {
	memory  Memory
	history *history
}

// NewReplay starts with an empty history.
func NewReplay(o Options) *Replay { return &Replay{history: newHistory(o)} }

// Add appends an item to the history.
func (r *Replay) Add(item Item) { r.history.add(item) }

// Clear empties the history, as a compaction does.
func (r *Replay) Clear() { r.history = newHistory(r.history.Options) }

// Request sends the history as it stands. The result's Stubs are valid until the next request.
func (r *Replay) Request(now Moment) Result { return r.memory.decide(r.history, now) }

// Total adds up the requests so far.
func (r *Replay) Total() Savings { return r.memory.Total }
