package prompt

import (
	"strings"

	"kedge/internal/text"
)

const (
	backticks   = "```"
	tripleQuote = `"""`
)

// fence is blockAt for a run of backticks, tildes or quotation marks.
func (s *splitter) fence(i int, lineStart bool) (end int, kind blockKind) {
	body := s.runEnd(i)
	mark := s.text[i:body]
	if len(mark) < len(backticks) {
		return body, typedBlock
	}
	switch mark[0] {
	case '"':
		return s.quoted(body)
	case '~':
		return s.tildeFence(mark, body, lineStart)
	}
	if !s.counted {
		s.fencesLeft = countFences(s.text[i:])
		s.counted = true
	}
	end, kind = s.backtickFence(mark, body, lineStart)
	s.fencesLeft -= countFences(s.text[i:end])
	return end, kind
}

// quoted pairs triple quotes as Python does: each with the next, wherever it stands.
func (s *splitter) quoted(body int) (end int, kind blockKind) {
	n := strings.Index(s.text[body:], tripleQuote)
	if n < 0 {
		return body, typedBlock
	}
	return s.runEnd(body + n), doubtfulBlock
}

// tildeFence takes only a whole fence, since tildes also underline titles and errors.
func (s *splitter) tildeFence(mark string, body int, lineStart bool) (end int, kind blockKind) {
	if !lineStart || s.noTildeFence {
		return body, typedBlock
	}
	end, closed := s.fenceEnd(mark, body)
	if !closed {
		s.noTildeFence = true
		return body, typedBlock
	}
	return end, doubtfulBlock
}

func (s *splitter) backtickFence(mark string, body int, lineStart bool) (end int, kind blockKind) {
	kind = pastedBlock
	if !lineStart {
		// After other words, the mark may only be talked about. It opens a
		// fence if one of the marks that follow lacks a partner.
		if s.fencesLeft%2 == 1 {
			return body, typedBlock
		}
		kind = doubtfulBlock
	}
	end, closed := s.fenceEnd(mark, body)
	if !closed {
		return len(s.text), doubtfulBlock
	}
	if countFences(s.text[body:end]) > 1 {
		kind = doubtfulBlock
	}
	return end, kind
}

// fenceEnd returns the end of the mark that closes a fence. Code may mention the
// mark, but only in the middle of a line or with the name of a language.
func (s *splitter) fenceEnd(mark string, body int) (end int, closed bool) {
	firstLine := true
	for end = body; ; {
		n := strings.Index(s.text[end:], mark)
		if n < 0 {
			return 0, false
		}
		between := s.text[end : end+n]
		firstLine = firstLine && !strings.Contains(between, "\n")
		end = s.runEnd(end + n)
		startsLine := strings.HasSuffix(strings.TrimRight(between, " \t"), "\n")
		namesLanguage := end < len(s.text) && text.IsLetter(s.text[end])
		if firstLine || s.restOfLine(end) == "" || (startsLine && !namesLanguage) {
			return end, true
		}
	}
}

// runEnd returns the end of the run of equal bytes that starts at i.
func (s *splitter) runEnd(i int) int {
	end := i
	for end < len(s.text) && s.text[end] == s.text[i] {
		end++
	}
	return end
}

// countFences counts the runs of three or more backticks.
func countFences(s string) int {
	for n := 0; ; n++ {
		_, rest, found := strings.Cut(s, backticks)
		if !found {
			return n
		}
		s = strings.TrimLeft(rest, "`")
	}
}
