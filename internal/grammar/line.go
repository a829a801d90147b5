package grammar

import (
	"strings"
	"unicode/utf8"

	"kedge/internal/text"
)

// Unbullet returns a line without its indent and list marker, and reports
// whether it had a marker.
func Unbullet(line string) (words string, bullet bool) {
	line = strings.TrimLeft(line, " \t\u3000\ufeff")
	digits := 0
	for digits < min(len(line), 3) && text.IsDigit(line[digits]) {
		digits++
	}
	mark, size := utf8.DecodeRuneInString(line[digits:])
	rest := line[digits+size:]
	switch mark {
	case '-', '*', '+':
		bullet = digits == 0 && strings.HasPrefix(rest, " ")
	case '•', '·':
		bullet = digits == 0
	case '.', ')', '、', '）':
		bullet = digits > 0 && rest != "" && !text.IsDigit(rest[0])
	}
	if !bullet {
		return line, false
	}
	return strings.TrimLeft(rest, " \t"), true
}

// maxTitle is how many bytes at the end of a heading are read.
const maxTitle = 200

// titleOf returns the key of a line that announces what follows, as a Markdown
// heading or with a colon. For any other line it returns false.
func titleOf(line string) (title string, ok bool) {
	line = strings.TrimRight(line, "* \t\r")
	if !strings.HasPrefix(line, "#") && !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "：") {
		return "", false
	}
	return normalize(strings.Trim(text.Tail(line, maxTitle), "#*:： ")), true
}

// A listKind is what a heading says of the lines under it.
type listKind int

const (
	plainList listKind = iota
	ruleList           // "Constraints:"
	banList            // "Do not:", whose items mean the opposite without it
)

var (
	ruleHeadings = words{"rules", "constraints", "conventions", "guidelines", "约束", "限制", "规则", "规范"}
	// These rules are the product's, and not rules for the model.
	productHeadings = words{"business rules", "validation rules", "业务规则", "校验规则"}
	banHeadings     = words{"do not", "never", "avoid", "must not", "禁止", "不要", "严禁"}
)

func listUnder(title string) listKind {
	const longTitle = 40 // bytes
	switch {
	case banHeadings.ends(title):
		return banList
	case len(title) <= longTitle && ruleHeadings.ends(title) && !productHeadings.ends(title):
		return ruleList
	}
	return plainList
}

// No sentence ends with one of these.
var danglingWords = words{"the", "a", "any", "of", "to", "in", "for", "with", "under", "and", "or", "never"}

// isWrapped reports whether the sentence that ends line runs on into next.
func isWrapped(line, next string) bool {
	line = strings.TrimRight(line, " \t\r")
	next = trimSpace(text.Head(next, 40))
	if line == "" || next == "" || !text.IsLetter(next[0]) || strings.Contains(firstWord(next), ":") {
		return false
	}
	if danglingWords.ends(line) {
		return true
	}
	// An editor wraps a line near column 80.
	full := 64 <= len(line) && len(line) <= 100 && text.IsLetter(line[len(line)-1])
	lowerCase := next[0] >= 'a'
	return full && lowerCase && !startsAfresh(normalize(next))
}
