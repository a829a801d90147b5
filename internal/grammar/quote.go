package grammar

import (
	"strings"

	"kedge/internal/text"
)

// A quotePair is the marks that open and close a quotation.
type quotePair struct {
	open, close string
	apostrophe  bool // the closing mark is also written inside words
}

var quotePairs = [...]quotePair{
	{open: `"`, close: `"`},
	{open: "`", close: "`"},
	{open: "“", close: "”"},
	{open: "「", close: "」"},
	{open: "『", close: "』"},
	{open: "'", close: "'", apostrophe: true},
	{open: "‘", close: "’", apostrophe: true},
}

// maxQuotation is how many bytes are searched for a quotation's closing mark.
const maxQuotation = 600

// BlankQuotes overwrites each quotation and code span in s with underscores, so
// that nothing in it is taken for a cue or a pause. Offsets stay as they were.
// A quotation ends on the line that it starts on.
func BlankQuotes(s string) string {
	var blanked []byte
	next := 0
	for i, r := range s {
		if i < next || !isOpeningQuote(r) {
			continue
		}
		next = i + quotationLength(s, i)
		if blanked == nil {
			blanked = []byte(s)
		}
		for j := i; j < next; j++ {
			blanked[j] = '_'
		}
	}
	if blanked == nil {
		return s
	}
	return string(blanked)
}

func isOpeningQuote(r rune) bool {
	switch r {
	case '"', '`', '“', '「', '『', '\'', '‘':
		return true
	}
	return false
}

// quotationLength returns the length of the quotation that opens at s[i], with
// its marks. It returns 0 if none does.
func quotationLength(s string, i int) int {
	for _, pair := range &quotePairs {
		body, ok := strings.CutPrefix(s[i:], pair.open)
		if !ok {
			continue
		}
		if pair.apostrophe && i > 0 && isWordByte(s[i-1]) {
			return 0
		}
		body, _, _ = strings.Cut(text.Head(body, maxQuotation), "\n")
		if n := pair.closedAt(body); n > 0 {
			return len(pair.open) + n
		}
	}
	return 0
}

// closedAt returns the offset just past the closing mark in body, or 0.
func (pair quotePair) closedAt(body string) int {
	for n := 0; ; {
		i := strings.Index(body[n:], pair.close)
		if i < 0 {
			return 0
		}
		n += i + len(pair.close)
		insideWord := pair.apostrophe && n < len(body) && text.IsLetter(body[n])
		if !insideWord {
			return n
		}
	}
}
