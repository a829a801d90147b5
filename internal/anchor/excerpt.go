package anchor

import (
	"math"
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/prompt"
	"kedge/internal/text"
)

// An excerpt chooses the pieces of a record that fit in some room.
type excerpt struct {
	entries Record
	pieces  []piece // in the order in which they were said
	quoted  []bool  // for each entry, whether one of its pieces is chosen

	used     room
	perEntry room // what an entry costs apart from its texts
	// corrections caches the pieces that may correct a piece.
	corrections map[int][]int
}

// A piece is a sentence, or a part of a long one. The pieces of an entry add up to its words.
type piece struct {
	text    string
	entry   int
	opening bool // it is among the first words of its prompt
	chosen  bool

	mayBeRule bool
	corrects  bool
	terms     []string
}

// A room is an amount of space, in quarters of a token and in bytes.
type room struct{ quarters, bytes int }

const unlimited = math.MaxInt32

func roomOf(s string) room { return room{text.Quarters(s), len(s)} }

func (r room) plus(other room) room { return room{r.quarters + other.quarters, r.bytes + other.bytes} }

func (r room) minus(other room) room { return room{r.quarters - other.quarters, r.bytes - other.bytes} }

func (r room) holds(other room) bool { return other.quarters <= r.quarters && other.bytes <= r.bytes }

func (r room) over(n int) room { return room{r.quarters / n, r.bytes / n} }

const (
	pieceTokens   = 60 // A longer sentence is split.
	openingTokens = 12 // A prompt's opening is its first pieces, up to so much.
	latestPrompts = 3
)

func newExcerpt(said Record) *excerpt {
	e := &excerpt{entries: said, quoted: make([]bool, len(said)), corrections: map[int][]int{}}
	for i, entry := range said {
		e.addPieces(i, entry)
	}
	return e
}

func (e *excerpt) addPieces(index int, entry Entry) {
	possible := grammar.PossibleRules(entry.Words)
	sentences := grammar.Sentences(entry.Words)
	if len(sentences) == 0 {
		sentences = []grammar.Sentence{{Text: entry.Words}}
	}
	start := 0
	before := 0 // tokens of the user's own words so far
	for n, sentence := range sentences {
		end := sentence.Start + len(sentence.Text)
		if n == len(sentences)-1 {
			end = len(entry.Words)
		}
		parts := splitLong(entry.Words[start:end])
		for _, part := range parts {
			p := piece{text: part, entry: index, opening: before < openingTokens, terms: grammar.Terms(part)}
			p.mayBeRule = slices.Contains(possible, sentence) && (len(parts) == 1 || grammar.MayBeRule(part))
			p.corrects = (entry.Amends && p.opening) || grammar.IsCorrection(strings.TrimSpace(part))
			e.pieces = append(e.pieces, p)
			if !strings.HasPrefix(sentence.Text, "[") { // the mark of a paste or a cut
				before += text.Tokens(part)
			}
		}
		start = end
	}
}

// splitLong cuts a long sentence into parts, at a comma or space where it can.
func splitLong(sentence string) []string {
	var parts []string
	for {
		end := tokenOffset(sentence, pieceTokens)
		if end == len(sentence) {
			return append(parts, sentence)
		}
		for _, pause := range []string{"，", ", ", " "} {
			if i := strings.LastIndex(sentence[:end], pause); i > end/3 {
				end = i + len(pause)
				break
			}
		}
		parts = append(parts, sentence[:end])
		sentence = sentence[end:]
	}
}

// tokenOffset returns the length of the first so many tokens of s.
func tokenOffset(s string, tokens int) int {
	quarters := 0
	for i, r := range s {
		if quarters >= 4*tokens {
			return i
		}
		quarters += text.Quarters(string(r))
	}
	return len(s)
}

// choose fills the room: with the latest prompts, the openings of requests and
// whatever may be a rule, and then with the rest. The first two get a share of
// the room only, so that they leave some for rules.
func (e *excerpt) choose(space, perEntry room) {
	e.perEntry = perEntry
	latest := func(p piece) bool { return p.entry >= len(e.entries)-latestPrompts }
	opensRequest := func(p piece) bool { return p.opening && (e.entries[p.entry].Asks || e.entries[p.entry].Amends) }

	e.takeAll(space, func(p piece) bool { return latest(p) && p.opening })
	e.takeAll(space.over(4), latest)
	e.takeAll(space.over(2), opensRequest)
	e.takeAll(space, func(p piece) bool { return p.mayBeRule })
	e.takeAll(space, opensRequest)
	e.takeAll(space, func(piece) bool { return true })
}

// takeAll takes the pieces that pass a test and fit, from the latest prompt back.
func (e *excerpt) takeAll(space room, wanted func(piece) bool) {
	for end := len(e.pieces); end > 0; {
		start := end - 1
		for start > 0 && e.pieces[start-1].entry == e.pieces[start].entry {
			start--
		}
		for i := start; i < end; i++ {
			if wanted(e.pieces[i]) {
				e.take(i, space)
			}
		}
		end = start
	}
}

// take chooses a piece with all its corrections, or nothing if they do not fit.
func (e *excerpt) take(first int, space room) {
	used := e.used
	var group, entries []int
	for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		p := e.pieces[i]
		if p.chosen || slices.Contains(group, i) {
			continue
		}
		used = used.plus(roomOf(p.text))
		if !e.quoted[p.entry] && !slices.Contains(entries, p.entry) {
			used = used.plus(e.perEntry).plus(e.replyCost(p.entry))
			entries = append(entries, p.entry)
		}
		if !e.continues(i) {
			used = used.plus(roomOf("\n- " + prompt.Cut + " " + prompt.Cut))
		}
		if !space.holds(used) {
			return
		}
		group = append(group, i)
		queue = append(queue, e.correctionsOf(i)...)
	}
	e.used = used
	for _, i := range group {
		e.pieces[i].chosen = true
		e.quoted[e.pieces[i].entry] = true
	}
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

// correctionsOf returns the later pieces that may correct a piece: those before
// the next request of its own, and those on the same matter however late.
func (e *excerpt) correctionsOf(i int) []int {
	if known, ok := e.corrections[i]; ok {
		return known
	}
	p := e.pieces[i]
	var found []int
	sameWork := true
	for j := i + 1; j < len(e.pieces); j++ {
		later := e.pieces[j]
		if later.entry != p.entry && e.entries[later.entry].Asks {
			sameWork = false
		}
		if (later.corrects && sameWork) || p.revisitedBy(later) {
			found = append(found, j)
		}
	}
	e.corrections[i] = found
	return found
}

// revisitedBy reports whether a later piece comes back to the matter of this one.
// A correction need share only half of the terms of the shorter. Other words
// count against a rule if they share half of its terms, since no grammar knows
// every way to correct one.
func (p piece) revisitedBy(later piece) bool {
	if !later.corrects && !p.mayBeRule {
		return false
	}
	shared := 0
	for _, term := range p.terms {
		if slices.Contains(later.terms, term) {
			shared++
		}
	}
	if later.corrects {
		return shared > 0 && 2*shared >= min(len(p.terms), len(later.terms))
	}
	return shared > 1 && 2*shared >= len(p.terms)
}

// record returns the chosen pieces as entries, with each cut marked.
func (e *excerpt) record() Record {
	words := make([]string, len(e.entries))
	for _, p := range e.pieces {
		switch {
		case p.chosen:
			words[p.entry] += p.text
		case !strings.HasSuffix(strings.TrimSpace(words[p.entry]), prompt.Cut):
			words[p.entry] += "\n" + prompt.Cut + "\n"
		}
	}
	var chosen Record
	for i, entry := range e.entries {
		if e.quoted[i] {
			entry.Words = strings.TrimSpace(words[i])
			entry.AfterCut = entry.AfterCut || (i > 0 && !e.quoted[i-1])
			chosen = append(chosen, entry)
		}
	}
	return chosen
}
