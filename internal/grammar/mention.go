package grammar

import (
	"strings"

	"kedge/internal/text"
)

// Mentions reports whether a text names keyword, in any letter case or width. A
// part of a path, an identifier, a command or a quotation does not count.
func Mentions(s, keyword string) bool {
	keyword = text.Squeeze(Fold(keyword))
	if keyword == "" {
		return false
	}
	for line := range strings.Lines(Fold(s)) {
		if lineMentions(text.Squeeze(line), keyword) {
			return true
		}
	}
	return false
}

func lineMentions(line, keyword string) bool {
	if !strings.Contains(line, keyword) {
		return false
	}
	for _, pair := range &quotePairs { // A name may stand in quotes by itself.
		line = strings.ReplaceAll(line, pair.open+keyword+pair.close, keyword)
	}
	line = BlankQuotes(line)
	for from := 0; ; {
		i := strings.Index(line[from:], keyword)
		if i < 0 {
			return false
		}
		start := from + i
		from = start + len(keyword)
		wholeWord := !splitsWord(line, start) && !splitsWord(line, from)
		if wholeWord && !joinsLeft(line[:start]) && !joinsRight(strings.TrimPrefix(line[from:], "-cli")) {
			return true
		}
	}
}

// joinsLeft reports whether the text before a word makes it part of a path or a longer name.
func joinsLeft(before string) bool {
	if before == "" || strings.HasSuffix(before, "..") {
		return false
	}
	return strings.ContainsAny(before[len(before)-1:], `./\-$=`)
}

// joinsRight is like joinsLeft, for the text after a word.
func joinsRight(after string) bool {
	if after == "" {
		return false
	}
	switch after[0] {
	case '/', '\\', '=':
		return true
	case '.', '-':
		return len(after) > 1 && isWordByte(after[1])
	}
	return strings.HasPrefix(after, "()")
}
