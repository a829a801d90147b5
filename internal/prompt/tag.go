package prompt

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// pasteTag is what Claude Code puts around a long paste.
const pasteTag = "pasted_content"

// wrapperTags start the names of the tags that hosts and kedge put around text
// that the user did not type. They count anywhere in a line; others only at its start.
var wrapperTags = []string{"kedge-", "system-reminder", pasteTag, "task-notification", "hook_prompt", "ide_"}

// ownTags are the tags that users put around their own words.
var ownTags = []string{"task", "goal", "rules", "constraints", "instructions", "requirements", "important", "user_query"}

// longestTag is how many bytes of a tag are read.
const longestTag = 200

// element is blockAt for a tag.
func (s *splitter) element(i int, lineStart bool) (end int, kind blockKind) {
	name := tagName(s.text[i+1:])
	body := i + 1 + len(name)
	wrapper := hasPrefix(name, wrapperTags)
	if name == "" || (!wrapper && (!lineStart || slices.Contains(ownTags, name))) {
		return body, typedBlock
	}
	attributes, _, _ := strings.Cut(text.Head(s.text[body:], longestTag), ">")
	if strings.HasSuffix(attributes, "/") {
		return body, typedBlock
	}
	end, closed := s.elementEnd(name, attributes, body)
	if !closed {
		if !wrapper || !lineStart {
			return body, typedBlock
		}
		end = len(s.text) // It was cut short, and is still not the user's words.
	}
	switch {
	case name == pasteTag:
		return end, pastedBlock
	case strings.ContainsAny(name, "-_"): // Hosts name their tags with several words.
		return end, hostBlock
	}
	return end, doubtfulBlock
}

// elementEnd returns the end of the tag that closes an element.
func (s *splitter) elementEnd(name, attributes string, body int) (end int, closed bool) {
	if s.lastClose == nil {
		s.lastClose = lastCloses(s.text)
	}
	last := s.lastClose[name]
	if last < body {
		return 0, false
	}
	// Claude Code repeats a paste's id at its end, so that the paste cannot close itself.
	want := "</" + name + ">"
	if name == pasteTag {
		want = "</" + name + attributes + ">"
	}
	if n := strings.Index(s.text[body:], want); n >= 0 {
		return body + n + len(want), true
	}
	return last + strings.IndexByte(text.Head(s.text[last:], longestTag), '>') + 1, true
}

// lastCloses returns the place of the last closing tag of each name.
func lastCloses(s string) map[string]int {
	places := map[string]int{}
	for at := 0; ; {
		n := strings.Index(s[at:], "</")
		if n < 0 {
			return places
		}
		places[tagName(s[at+n+len("</"):])] = at + n
		at += n + len("</")
	}
}

// tagName returns the name that s starts with, or "".
func tagName(s string) string {
	if s == "" || !text.IsLetter(s[0]) {
		return ""
	}
	n := 0
	for n < len(s) && (text.IsLetter(s[n]) || text.IsDigit(s[n]) || s[n] == '-' || s[n] == '_') {
		n++
	}
	return s[:n]
}

// Defuse keeps a text from opening or closing the tags that kedge and the hosts
// wrap it in. Its length does not change.
func Defuse(s string) string {
	parts := strings.Split(s, "<")
	for i := 1; i < len(parts); i++ {
		name := text.Head(strings.TrimLeft(parts[i], "/ "), longestTag)
		if hasPrefix(grammar.Fold(name), wrapperTags) {
			parts[i] = "[" + parts[i]
		} else {
			parts[i] = "<" + parts[i]
		}
	}
	return strings.Join(parts, "")
}
