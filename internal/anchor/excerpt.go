package anchor

import (
	"slices"
	"strings"

	"kedge/internal/prompt"
)

// An excerpt chooses the pieces of a record that fit in some room.
type excerpt struct {
	entries Record
	pieces  []*piece // in the order in which they were said
	quoted  []bool   // for each entry, whether one of its pieces is chosen

	used     room
	perEntry room // what an entry costs apart from its texts
	// corrections caches the pieces that may correct a piece.
	corrections map[int][]int
}

func newExcerpt(said Record) *excerpt {
	e := &excerpt{entries: said, quoted: make([]bool, len(said)), corrections: map[int][]int{}}
	for i, entry := range said {
		e.pieces = append(e.pieces, piecesOf(entry, i)...)
	}
	seen := map[string]bool{}
	for _, p := range slices.Backward(e.pieces) {
		words := strings.TrimSpace(p.text)
		p.repeated = seen[words]
		seen[words] = true
	}
	return e
}

const (
	latestPrompts = 3
	// People type at the ends of a prompt, and paste in between. Words within so
	// many tokens of an end are therefore likelier to be their own.
	nearEnd    = 40
	farFromEnd = 4 * nearEnd
)

// choose fills the room: with the latest prompts, the openings of requests and
// whatever may be a rule, and then with the rest. The first two get a share of
// the room only, so that they leave some for rules.
func (e *excerpt) choose(space, perEntry room) {
	e.perEntry = perEntry
	latest := func(p *piece) bool { return p.entry >= len(e.entries)-latestPrompts }
	opensRequest := func(p *piece) bool { return p.opening && (e.entries[p.entry].Asks || e.entries[p.entry].Amends) }

	e.takeAll(space, func(p *piece) bool { return latest(p) && p.opening })
	e.takeAll(space.over(5), latest)
	e.takeAll(space.over(3), opensRequest)
	e.takeRules(space, nearEnd, func(*piece) bool { return true })
	e.takeAll(space, opensRequest)
	for _, depth := range []int{farFromEnd, unlimited} {
		e.takeRules(space, depth, func(*piece) bool { return true })
	}
	for _, depth := range []int{nearEnd, farFromEnd, unlimited} {
		e.takeAll(space, func(p *piece) bool { return p.depth <= depth })
	}
}

// takeRules takes the wanted pieces that are surely rules, and then those that
// may be rules and lie within some depth.
func (e *excerpt) takeRules(space room, depth int, wanted func(*piece) bool) {
	e.takeAll(space, func(p *piece) bool { return p.isRule() && wanted(p) })
	e.takeAll(space, func(p *piece) bool { return p.depth <= depth && p.mayBeRule() && wanted(p) })
}

// takeAll takes the pieces that pass a test and fit, from the latest prompt back.
func (e *excerpt) takeAll(space room, wanted func(*piece) bool) {
	for end := len(e.pieces); end > 0; {
		start := end - 1
		for start > 0 && e.pieces[start-1].entry == e.pieces[start].entry {
			start--
		}
		for i := start; i < end; i++ {
			// The test may be slow, so a piece that cannot be taken is spared it.
			p := e.pieces[i]
			if !p.chosen && space.holds(e.used.plus(e.cost(i, e.quoted[p.entry]))) && wanted(p) {
				e.take(i, space)
			}
		}
		end = start
	}
}

// take chooses a piece with all its corrections, or nothing if they do not fit.
func (e *excerpt) take(first int, space room) {
	used := e.used
	group := map[int]bool{}
	entries := map[int]bool{}
	for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		p := e.pieces[i]
		if p.chosen || group[i] {
			continue
		}
		used = used.plus(e.cost(i, e.quoted[p.entry] || entries[p.entry]))
		entries[p.entry] = true
		if !space.holds(used) {
			return
		}
		group[i] = true
		queue = append(queue, e.correctionsOf(i)...)
	}
	e.used = used
	for i := range group {
		e.pieces[i].chosen = true
		e.quoted[e.pieces[i].entry] = true
	}
}

// cost returns the room that choosing a piece takes. The first piece of an entry pays for the entry.
func (e *excerpt) cost(i int, entryIsPaid bool) room {
	p := e.pieces[i]
	cost := p.size
	if !entryIsPaid {
		cost = cost.plus(e.perEntry).plus(e.replyCost(p.entry))
	}
	if !e.continues(i) {
		cost = cost.plus(roomOf("\n- " + prompt.Cut + " " + prompt.Cut))
	}
	return cost
}

// continues reports whether a piece stands next to a chosen one, so that it adds no cut.
func (e *excerpt) continues(i int) bool {
	return (i > 0 && e.pieces[i-1].chosen) || (i+1 < len(e.pieces) && e.pieces[i+1].chosen)
}

func (e *excerpt) replyCost(entry int) room {
	if reply := e.entries[entry].Reply; reply != "" {
		return roomOf(reply).plus(e.perEntry)
	}
	return room{}
}

// correctionsOf returns the later pieces that may correct a piece.
func (e *excerpt) correctionsOf(i int) []int {
	if _, known := e.corrections[i]; !known {
		e.corrections[i] = slices.Concat(e.objectionsTo(i), e.lastWordsOn(i))
	}
	return e.corrections[i]
}

// objectionsTo returns the corrections that follow a piece closely: its next
// sentence, and the prompts before the next request of its own.
func (e *excerpt) objectionsTo(i int) []int {
	var found []int
	for j := i + 1; j < len(e.pieces); j++ {
		later := e.pieces[j]
		samePrompt := later.entry == e.pieces[i].entry
		if !samePrompt && e.entries[later.entry].Asks {
			break
		}
		if (later.opening || (samePrompt && j == i+1)) && later.corrects() {
			found = append(found, j)
		}
	}
	return found
}

// lastWordsOn returns the latest few pieces that come back to the matter of a piece.
func (e *excerpt) lastWordsOn(i int) []int {
	const few = 8
	var found []int
	for j := len(e.pieces) - 1; j > i && len(found) < few; j-- {
		if e.pieces[i].revisitedBy(e.pieces[j]) {
			found = append(found, j)
		}
	}
	return found
}

// record returns the chosen pieces as entries, with each cut marked.
func (e *excerpt) record() Record {
	words := make([]strings.Builder, len(e.entries))
	for _, p := range e.pieces {
		out := &words[p.entry]
		switch {
		case p.chosen:
			out.WriteString(p.text)
		case !strings.HasSuffix(strings.TrimSpace(out.String()), prompt.Cut):
			out.WriteString("\n" + prompt.Cut + "\n")
		}
	}
	var chosen Record
	for i, entry := range e.entries {
		if e.quoted[i] {
			entry.Words = strings.TrimSpace(words[i].String())
			entry.AfterCut = entry.AfterCut || (i > 0 && !e.quoted[i-1])
			chosen = append(chosen, entry)
		}
	}
	return chosen
}
