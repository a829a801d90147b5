package slim

// What a token of input costs, where 1 is the list price. Newer models charge a
// premium for writing to the cache, which every miss does.
const hitPrice, missPrice = 0.1, 1.25

// lookahead is how many more requests a thread is counted on for: between one and two turns.
const lookahead = 10

// risk is how much more a thread may have cost if it ends right after a batch.
const risk = 0.1

// stubTokens is the usual size of a stub, for deciding before any is written.
const stubTokens = 40

// due returns the items to shorten now and why, or nothing.
//
// Nobody knows how long a thread will go on, so this is the choice between
// renting and buying. Carrying old text costs rent with each request; a batch
// costs once, for the kept text that is sent uncached. The batch comes when
// the rent paid and in sight adds up to that price, which bounds the regret
// either way, and only if the thread's bill so far can bear it.
func (m *Memory) due(h *history, r Result, warm bool) (batch []int, reason string) {
	batch, saving := h.pick(r.Stubs, func(i int) bool { return h.old(i, false) && !h.wanted(i) })
	if excess := r.After - h.Cap; h.Cap > 0 && excess > 0 {
		if saving < excess {
			batch, saving = h.pick(r.Stubs, func(i int) bool { return h.old(i, true) })
		}
		// A cap that cannot be met must not break the cache with every request.
		if saving >= min(excess, r.After/10+1) {
			return batch, "over the cap"
		}
	}
	if len(batch) == 0 {
		return nil, ""
	}
	if !warm {
		return batch, "the cache is cold"
	}
	resent := size(h.items[:h.sent], batch[0], r.Stubs) - saving
	pays := hitPrice*float64(m.Waste+lookahead*saving) >= (missPrice-hitPrice)*float64(resent)
	bill := m.Total
	bill.Add(price(h.items[:min(m.Length, len(h.items))], Result{Before: r.Before, After: r.After - saving}, true))
	if pays && float64(bill.CostAfter) <= float64(bill.CostBefore)*(1+risk) {
		return batch, "it pays"
	}
	m.Waste += saving
	return nil, ""
}

// pick returns the items without a stub that meet a test, and about what stubs would save.
func (h *history) pick(stubs map[int]Stub, test func(i int) bool) (batch []int, saving int) {
	for i := range h.sent {
		if _, done := stubs[i]; !done && test(i) {
			batch, saving = append(batch, i), saving+tokens(h.items[i].Text)-stubTokens
		}
	}
	return batch, saving
}

// size is the tokens of the items from an index on, as they are sent with stubs.
func size(items []Item, from int, stubs map[int]Stub) (n int) {
	for i := from; i < len(items); i++ {
		if stub, ok := stubs[i]; ok {
			n += stub.tokens(&items[i])
		} else {
			n += items[i].Tokens
		}
	}
	return n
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
}

// Add counts other in.
func (s *Savings) Add(other Savings) {
	s.Requests += other.Requests
	s.Batches += other.Batches
	s.TokensBefore += other.TokensBefore
	s.TokensAfter += other.TokensAfter
	s.CostBefore += other.CostBefore
	s.CostAfter += other.CostAfter
}

func cost(tokens, cached int) int {
	return int(missPrice*float64(tokens-cached) + hitPrice*float64(cached))
}

// price estimates one request, of which the server has cached some first items.
// It errs against slimming: if the stubs changed, only the very first is a hit,
// as on newer models, which hit only there and where an earlier request ended.
func price(cached []Item, r Result, changed bool) Savings {
	s := Savings{Requests: 1, TokensBefore: r.Before, TokensAfter: r.After, CostBefore: cost(r.Before, size(cached, 0, nil))}
	if changed {
		cached = cached[:min(len(cached), 1)]
	}
	s.CostAfter = cost(r.After, size(cached, 0, r.Stubs))
	if r.Batch != "" {
		s.Batches = 1
	}
	return s
}
