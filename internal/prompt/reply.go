package prompt

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
)

// markReplies marks a model's reply that the user has pasted back: a run of
// Markdown that follows a report or leads up to an offer. Users write Markdown
// too, and say "I've updated…" too, so it takes both the layout and the voice.
func markReplies(lines []line) {
	if !slices.ContainsFunc(lines, line.styled) {
		return
	}
	for start := 0; start < len(lines); start++ {
		if lines[start].blank() {
			continue
		}
		reports := grammar.IsReport(lines[start].text)
		end := start + markdownRun(lines[start:])
		if end == start && reports {
			end += 1 + markdownRun(lines[start+1:])
		}
		offers := end < len(lines) && grammar.IsOffer(lines[end].text)
		if slices.ContainsFunc(lines[start:end], line.styled) && (reports || offers) {
			markPasted(lines[start:end])
			if offers {
				lines[end].pasted = true
			}
		}
		start = max(start, end-1)
	}
}

// markdownRun counts the headings, list items, bold lines, pastes and blank
// lines that lines starts with, and the line under each heading.
func markdownRun(lines []line) int {
	underHeading := false
	for n, l := range lines {
		if l.blank() {
			continue
		}
		words, bullet := grammar.Unbullet(l.text)
		laidOut := underHeading || bullet || l.styled() || hasPrefix(l.text, []string{">", " ", pasteMarkStart})
		if !laidOut || grammar.IsOffer(words) {
			return n
		}
		underHeading = l.text[0] == '#'
	}
	return len(lines)
}

func (l line) styled() bool { return strings.HasPrefix(l.text, "#") || strings.Contains(l.text, "**") }
