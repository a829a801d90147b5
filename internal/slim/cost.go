package slim

import "cmp"

const (
	// hitPrice and missPrice are what a token of input costs, where 1 is the list price.
	// Newer models charge extra for writing to the cache, which every miss does.
	hitPrice, missPrice = 0.1, 1.25
	// lookahead is how many more requests a thread is expected to make: between one and two turns.
	lookahead = 10
	// risk is how much more a thread may have cost if it ends right after a batch.
	risk = 0.1
	// stubTokens is the usual size of a stub, for deciding before any is written.
	stubTokens = 40
)

// The reasons for a batch, which the log shows.
const (
	overCap   = "over the cap"
	coldCache = "the cache is cold"
	itPays    = "it pays"
)

// The reasons for having no batch, which follow "Nothing is shortened yet:".
const (
	nothingOld = "no output is old enough. The turn in progress and the newest 5 outputs stay whole"
	notWorthIt = "an edit breaks the prompt cache, which would still cost more than it saves"
)

// due returns the items to shorten now, if any, and the reason for that decision.
func (m *Memory) due(v view, warm bool) (batch []int, reason string) {
	batch, saving := v.pick(false)
	size := v.result().After
	if excess := size - v.Cap; v.Cap > 0 && excess > 0 {
		if saving < excess {
			batch, saving = v.pick(true)
		}
		// A cap that cannot be met must not break the cache with every request.
		if saving >= min(excess, size/10+1) {
			return batch, overCap
		}
	}
	switch {
	case len(batch) == 0:
		return nil, nothingOld
	case !warm:
		return batch, coldCache
	case m.pays(v, batch[0], saving) && m.canAfford(v, saving):
		return batch, itPays
	}
	m.Waste += saving
	return nil, notWorthIt
}

// pays reports whether a batch that starts at an index is worth its cache miss.
//
// Nobody knows how long a thread will go on, so this is a choice between renting
// and buying. Old text costs rent with each request. A batch costs once, for the
// text after its first edit, which is sent uncached. The batch comes when the rent
// paid and in sight has reached that price. That bounds the loss either way.
func (m *Memory) pays(v view, first, saving int) bool {
	rent := hitPrice * float64(m.Waste+lookahead*saving)
	uncached := v.sentTokens(first, v.unsent) - saving
	return rent >= (missPrice-hitPrice)*float64(uncached)
}

// canAfford reports whether the thread's bill stays within the risk if it ends right after a batch.
func (m *Memory) canAfford(v view, saving int) bool {
	r := v.result()
	r.After -= saving
	bill := m.Total
	bill.Add(v.price(r, min(m.Length, len(v.entries)), true))
	return float64(bill.CostAfter) <= float64(bill.CostBefore)*(1+risk)
}

// price estimates one request, of whose items the server has cached some first ones.
//
// It errs against shortening. If the stubs have changed, only the very first item
// counts as a hit, since newer models hit only there and where an earlier request ended.
func (h *history) price(r Result, cached int, stubsChanged bool) Savings {
	stillCached := cached
	if stubsChanged {
		stillCached = min(cached, 1)
	}
	s := Savings{
		Requests:     1,
		TokensBefore: r.Before,
		TokensAfter:  r.After,
		CostBefore:   cost(r.Before, h.wholeTokens[cached]),
		CostAfter:    cost(r.After, h.sentTokens(0, stillCached)),
	}
	if r.Batch != "" {
		s.Batches = 1
	}
	return s
}

func cost(tokens, cached int) int {
	return int(missPrice*float64(tokens-cached) + hitPrice*float64(cached))
}

// Savings sets what was sent against what would have been. Costs are in tokens
// at the list price.
type Savings struct {
	Requests     int `json:"requests"`
	Batches      int `json:"batches"`
	TokensBefore int `json:"tokens_before"`
	TokensAfter  int `json:"tokens_after"`
	CostBefore   int `json:"cost_before"`
	CostAfter    int `json:"cost_after"`
	// Waiting says why the latest request had no batch.
	Waiting string `json:"waiting,omitempty"`
}

// Add counts other in. Of two reasons for waiting, the one that s has stands.
func (s *Savings) Add(other Savings) {
	s.Requests += other.Requests
	s.Batches += other.Batches
	s.TokensBefore += other.TokensBefore
	s.TokensAfter += other.TokensAfter
	s.CostBefore += other.CostBefore
	s.CostAfter += other.CostAfter
	s.Waiting = cmp.Or(s.Waiting, other.Waiting)
}
