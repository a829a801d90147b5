package anchor

import (
	"strings"

	txt "kedge/internal/text"
)

// The marks that quote. Only the first three may span lines.
var quotes = [...]struct{ open, close string }{{`"`, `"`}, {"“", "”"}, {"「", "」"}, {"`", "`"}, {"'", "'"}, {"‘", "’"}, {"『", "』"}}

// veil overwrites each quotation and code span in s with underscores, so that
// nothing in it is taken for a cue or a pause. Offsets stay as they were.
func veil(s string) string {
	var veiled []byte
	for i := 0; i < len(s); i++ {
		if c := s[i]; c != '"' && c != '`' && c != '\'' && c != "“"[0] && c != "「"[0] {
			continue
		}
		if n := quotation(s, i); n > 0 {
			if veiled == nil {
				veiled = []byte(s)
			}
			copy(veiled[i:], strings.Repeat("_", n))
			i += n - 1
		}
	}
	if veiled == nil {
		return s
	}
	return string(veiled)
}

// quotation returns the length of the quotation that opens at s[i], or 0.
func quotation(s string, i int) int {
	for _, q := range &quotes {
		body, ok := strings.CutPrefix(s[i:], q.open)
		single := q.close == "'" || q.close == "’"
		if !ok || single && i > 0 && isWord(s[i-1]) {
			continue
		}
		body = txt.Head(body, 600)
		for n := 0; ; {
			end := strings.Index(body[n:], q.close)
			if end < 0 {
				return 0
			}
			n += end + len(q.close)
			if !single || n == len(body) || !isLetter(body[n]) { // else an apostrophe
				return len(q.open) + n
			}
		}
	}
	return 0
}

// normal writes s as the cues are written: in lower case, with single spaces,
// and with contractions spelt out whether or not they had their apostrophe.
func normal(s string) string {
	var b strings.Builder
	b.Grow(len(s) + 8)
	for word := range strings.FieldsSeq(fold(s)) {
		if word = strings.Trim(word, "*()"); word == "" {
			continue
		}
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(spellOut(word))
	}
	return b.String()
}

var auxiliaries = cues{
	"do", "does", "did", "is", "are", "was", "were", "has", "have", "should", "must", "would", "could", "need",
}

func spellOut(word string) string {
	switch word {
	case "can't", "cant", "cannot":
		return "can not"
	case "won't", "wont":
		return "will not"
	case "donot":
		return "do not"
	case "let's":
		return "lets"
	case "it's", "that's", "here's", "there's", "what's":
		return word[:len(word)-2] + " is"
	case "im", "i'm":
		return "i am"
	case "pls", "plz":
		return "please"
	case "u":
		return "you"
	}
	if stem, ok := strings.CutSuffix(word, "t"); ok {
		if stem, ok = strings.CutSuffix(strings.TrimSuffix(stem, "'"), "n"); ok && auxiliaries.are(stem) {
			return stem + " not"
		}
	}
	switch stem, ending, _ := strings.Cut(word, "'"); ending {
	case "d":
		return stem + " would"
	case "ll":
		return stem + " will"
	case "re":
		return stem + " are"
	case "ve":
		return stem + " have"
	}
	return word
}
