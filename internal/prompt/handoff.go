package prompt

import (
	"slices"
	"strings"
	"unicode"

	"kedge/internal/grammar"
)

// isHandoff reports whether a line labelled "handoff:" asks to take over a
// conversation. People also use the word to open a note, or as the heading of
// one. above is the line before it, and below is all that follows it.
func isHandoff(pin Pin, above, below string) bool {
	if pin.Text != "" {
		notInID := func(r rune) bool { return r > unicode.MaxASCII || unicode.IsSpace(r) }
		return !strings.ContainsFunc(pin.Text, notInID)
	}
	next, _, _ := strings.Cut(below, "\n")
	_, listed := grammar.Unbullet(next)
	indented := strings.HasPrefix(next, "  ") || strings.HasPrefix(next, "\t")
	opensPrompt := above == ""
	return !indented && (opensPrompt || !listed)
}

// reportHandoff tells the user, once, that a line was not taken as a handoff.
func (p *Prompt) reportHandoff() {
	const problem = `nothing was taken over, because that "handoff:" reads like part of a note. ` +
		`To take over a conversation, make "handoff:" or "handoff: ID" the whole first line`
	if !slices.Contains(p.Problems, problem) {
		p.Problems = append(p.Problems, problem)
	}
}
