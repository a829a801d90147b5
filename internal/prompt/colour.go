package prompt

import "strings"

const escape = '\x1b' // starts a colour in a terminal

// colouredStart returns where coloured output begins, given the text before its
// first colour. That is the start of the line, unless the user led up to it there.
func colouredStart(before string) int {
	start := strings.LastIndexByte(before, '\n') + 1
	line := before[start:]
	led := strings.HasSuffix(line, ": ") || strings.HasSuffix(line, "：")
	if led && !isPasted(line) {
		return len(before)
	}
	return start
}

// colouredLength returns the length of the coloured output that s starts with.
// It ends with its last coloured line. Programs print plain paragraphs too, so
// it runs on over those that are indented, and over one other.
func colouredLength(s string) int {
	length := 0
	start := 0
	unindented := 0
	for paragraph := range strings.SplitAfterSeq(s, "\n\n") {
		last := strings.LastIndexByte(paragraph, escape)
		switch {
		case last >= 0:
			line, _, _ := strings.Cut(paragraph[last:], "\n")
			if length > 0 && seemsTyped(paragraph[:strings.IndexByte(paragraph, escape)]) {
				return length
			}
			length = start + last + len(line)
			unindented = 0
		case !hasPrefix(strings.TrimLeft(paragraph, "\n"), []string{" ", "\t"}):
			unindented++
		}
		if unindented > 1 || seemsTyped(s[max(start, length):start+len(paragraph)]) {
			return length
		}
		start += len(paragraph)
	}
	return length
}

// seemsTyped reports whether plain text between two coloured lines is the
// user's: Chinese, a question, a pin, or words that lead up to the next paste.
func seemsTyped(plain string) bool {
	plain = strings.TrimSpace(plain)
	if hasHan(plain) || strings.HasSuffix(plain, ":") || strings.HasSuffix(plain, "?") {
		return true
	}
	for line := range strings.Lines(plain) {
		if _, isPin := readPin(line); isPin {
			return true
		}
	}
	return false
}

// hasColourCode reports whether a line holds a colour that has lost its escape,
// or has it spelt out, as in "^[[33m".
func hasColourCode(line string) bool {
	for {
		_, rest, found := strings.Cut(line, "[")
		if !found {
			return false
		}
		line = strings.TrimLeft(rest, "0123456789;")
		isDuration := strings.HasPrefix(line, "m]") || strings.HasPrefix(line, "ms]") || strings.HasPrefix(line, "min")
		if len(line) < len(rest) && strings.HasPrefix(line, "m") && !isDuration {
			return true
		}
	}
}
