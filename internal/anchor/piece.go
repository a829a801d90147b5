package anchor

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// A piece is a sentence, or a part of a long one. It is quoted whole or not at
// all. The pieces of an entry add up to its words.
type piece struct {
	text    string
	size    room
	entry   int
	opening bool // it is among the first words of its prompt
	depth   int  // how many tokens lie between it and the nearer end of its prompt
	chosen  bool

	sentence grammar.Sentence // that it is a part of
	isPart   bool             // its sentence has other pieces
	amends   bool             // it opens a prompt that may correct earlier ones
	repeated bool             // a later piece has the same words

	// The grammar is slow, and few pieces of a long record are ever in question.
	// So it is asked only when an answer is needed.
	judged struct {
		isRule, mayBeRule, corrects lazy[bool]
		terms                       lazy[[]string]
	}
}

// A lazy is a value that is worked out when it is first needed.
type lazy[T any] struct {
	value T
	known bool
}

func (l *lazy[T]) get(compute func() T) T {
	if !l.known {
		l.value = compute()
		l.known = true
	}
	return l.value
}

// mayBeRule is false for all but the last of the pieces with the same words, so
// that a rule which was said many times has a claim to room only once.
func (p *piece) mayBeRule() bool {
	return p.judged.mayBeRule.get(func() bool {
		return !p.repeated && p.sentence.MayBeRule() && (!p.isPart || grammar.MayBeRule(p.text))
	})
}

func (p *piece) isRule() bool {
	return p.judged.isRule.get(func() bool { return p.mayBeRule() && len(grammar.Parse(p.text).Rules()) > 0 })
}

// corrects reports whether the piece may correct what was said before it.
func (p *piece) corrects() bool {
	return p.judged.corrects.get(func() bool { return p.amends || grammar.Parse(strings.TrimSpace(p.text)).IsCorrection() })
}

// terms returns the words that say what the piece is about, sorted.
func (p *piece) terms() []string {
	return p.judged.terms.get(func() []string { return grammar.Terms(p.text) })
}

const (
	pieceTokens   = 60 // A longer sentence is split.
	openingTokens = 12 // A prompt's opening is its first pieces, up to so much.
)

// piecesOf cuts up the entry that has this index in its record.
func piecesOf(entry Entry, index int) []*piece {
	sentences := grammar.Sentences(entry.Words)
	if len(sentences) == 0 {
		sentences = []grammar.Sentence{{Text: entry.Words}}
	}
	var pieces []*piece
	start := 0
	before := 0 // tokens of the user's own words so far
	after := text.Tokens(entry.Words)
	for n, sentence := range sentences {
		end := sentence.Start + len(sentence.Text)
		if n == len(sentences)-1 {
			end = len(entry.Words)
		}
		parts := splitLong(entry.Words[start:end])
		start = end
		for _, part := range parts {
			after -= text.Tokens(part)
			opening := before < openingTokens
			pieces = append(pieces, &piece{
				text:     part,
				size:     roomOf(part),
				entry:    index,
				opening:  opening,
				depth:    min(before, after),
				sentence: sentence,
				isPart:   len(parts) > 1,
				amends:   entry.Amends && opening,
			})
			if !strings.HasPrefix(sentence.Text, "[") { // the mark of a paste or a cut
				before += text.Tokens(part)
			}
		}
	}
	return pieces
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

// revisitedBy reports whether a later piece comes back to the matter of this one:
// it has half of this one's terms, and is not mostly about something else. Any
// such words count against a rule, since no grammar knows every way to correct one.
func (p *piece) revisitedBy(later *piece) bool {
	if !p.mayBeRule() && !later.corrects() {
		return false
	}
	shared := 0
	for _, term := range p.terms() {
		if _, found := slices.BinarySearch(later.terms(), term); found {
			shared++
		}
	}
	if shared == 0 || 2*shared < len(p.terms()) || 3*shared < len(later.terms()) {
		return false
	}
	return shared > 1 || later.corrects()
}
