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
	entry   int
	opening bool // it is among the first words of its prompt
	depth   int  // how many tokens lie between it and the nearer end of its prompt
	chosen  bool

	isRule    bool
	mayBeRule bool
	corrects  bool
	terms     []string // sorted
}

const (
	pieceTokens   = 60 // A longer sentence is split.
	openingTokens = 12 // A prompt's opening is its first pieces, up to so much.
)

// piecesOf cuts up the entry that has this index in its record.
func piecesOf(entry Entry, index int) []piece {
	possible := grammar.PossibleRules(entry.Words)
	sentences := grammar.Sentences(entry.Words)
	if len(sentences) == 0 {
		sentences = []grammar.Sentence{{Text: entry.Words}}
	}
	var pieces []piece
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
			p := piece{text: part, entry: index, opening: before < openingTokens, depth: min(before, after)}
			p.terms = grammar.Terms(part)
			p.mayBeRule = slices.Contains(possible, sentence) && (len(parts) == 1 || grammar.MayBeRule(part))
			p.isRule = p.mayBeRule && len(grammar.Rules(part)) > 0
			p.corrects = (entry.Amends && p.opening) || grammar.IsCorrection(strings.TrimSpace(part))
			pieces = append(pieces, p)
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
func (p piece) revisitedBy(later piece) bool {
	if !later.corrects && !p.mayBeRule {
		return false
	}
	shared := 0
	for _, term := range p.terms {
		if _, found := slices.BinarySearch(later.terms, term); found {
			shared++
		}
	}
	fewest := 2
	if later.corrects {
		fewest = 1
	}
	return shared >= fewest && 2*shared >= len(p.terms) && 3*shared >= len(later.terms)
}
