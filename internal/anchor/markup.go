package anchor

import (
	"strings"

	txt "kedge/internal/text"
)

// Tags that hosts and kedge put around text that the user did not type. They
// count anywhere in a line; other elements only at its start.
var wrapperTags = cues{"kedge-", "system-reminder", "pasted_content", "task-notification", "hook_prompt", "ide_"}

// Tags that users put around their own words.
var ownTags = cues{
	"task", "goal", "rules", "constraints", "instructions", "requirements", "important", "user_query",
}

// gap stands where something was taken out. It reads as a quoted line.
const gap = "\n>\n"

// maxUnclosed bounds the searches for an end that is not there, each of which
// reads the rest of the prompt.
const maxUnclosed = 4

// A stripper takes fenced code and tagged blocks out of a prompt.
type stripper struct {
	text     string
	unclosed int
	byUser   bool // something taken out was put there by the user
}

func (s *stripper) strip() string {
	var kept strings.Builder
	text, from, lineStart := s.text, 0, true
	for i := 0; i < len(text); i++ {
		end := 0
		switch c := text[i]; c {
		case '\n', '\r':
			lineStart = true
			continue
		case ' ', '\t':
			continue
		case '`', '~', '"':
			if i+2 < len(text) && text[i+1] == c && text[i+2] == c {
				i, end = s.fence(i, lineStart)
			}
		case '<':
			if i+1 < len(text) && isLetter(text[i+1]) {
				end = s.element(i, lineStart)
			}
		}
		if lineStart = end > 0; lineStart {
			kept.WriteString(text[from:i])
			kept.WriteString(gap)
			from, i = end, end-1
		}
	}
	if from == 0 {
		return text
	}
	return kept.String() + text[from:]
}

// fence returns the span of the fenced block that opens at i. If none does, it
// returns the last byte to pass over, and 0.
func (s *stripper) fence(i int, lineStart bool) (start, end int) {
	body := i
	for body < len(s.text) && s.text[body] == s.text[i] {
		body++
	}
	mark := s.text[i:body]
	if !lineStart {
		// After other words, only a language's name may follow the mark.
		rest := strings.TrimLeft(txt.Head(s.text[body:], 16), "abcdefghijklmnopqrstuvwxyz \r")
		if mark[0] == '~' || !strings.HasPrefix(rest, "\n") {
			return body - 1, 0
		}
	}
	for end = s.past(body, mark); end > 0; end = s.past(end, mark) {
		for end < len(s.text) && s.text[end] == mark[0] {
			end++
		}
		// Code may mention the mark, but then more follows on the line.
		if rest := strings.TrimLeft(txt.Head(s.text[end:], 16), " \t"); rest == "" || rest[0] == '\n' || rest[0] == '\r' || !strings.Contains(txt.Head(s.text[body:end], 200), "\n") {
			s.byUser = true
			return i, end
		}
	}
	if !lineStart || mark[0] == '~' { // tildes also underline titles and errors
		return body - 1, 0
	}
	s.byUser = true
	return i, len(s.text)
}

// element returns the end of the tagged block that opens at i, or 0.
func (s *stripper) element(i int, lineStart bool) int {
	n := i + 1
	for n < len(s.text) && (isWord(s.text[n]) || s.text[n] == '-') {
		n++
	}
	name := s.text[i+1 : n]
	wrapper := len(name) > 4 && wrapperTags.prefix(name)
	if !wrapper && (!lineStart || s.unclosed >= maxUnclosed || ownTags.are(name)) {
		return 0
	}
	end := s.past(n, "</"+name)
	switch {
	case end > 0:
		end += strings.IndexByte(txt.Head(s.text[end:], 80), '>') + 1
	case wrapper && lineStart:
		end = len(s.text) // cut short, but still not the user's words
	default:
		return 0
	}
	// Hosts name their tags with more than one word.
	s.byUser = s.byUser || name == "pasted_content" || !strings.ContainsAny(name, "-_")
	return end
}

// past returns the position just after the next mark, or 0.
func (s *stripper) past(from int, mark string) int {
	if s.unclosed >= maxUnclosed {
		return 0
	}
	i := strings.Index(s.text[from:], mark)
	if i < 0 {
		s.unclosed++
		return 0
	}
	return from + i + len(mark)
}

// Defuse keeps text from opening or closing the tags that kedge and the hosts
// wrap it in. Its length does not change.
func Defuse(s string) string {
	parts := strings.Split(s, "<")
	for i := 1; i < len(parts); i++ {
		bracket := "<"
		if wrapperTags.prefix(fold(txt.Head(strings.TrimLeft(parts[i], "/ "), 64))) {
			bracket = "["
		}
		parts[i] = bracket + parts[i]
	}
	return strings.Join(parts, "")
}
