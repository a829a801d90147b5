package grammar

import (
	"strings"
	"unicode/utf8"

	"kedge/internal/text"
)

// A Sentence is one sentence of a text, or one line of it that has no stop.
type Sentence struct {
	Text     string // word for word, with its stop and without a list marker
	Start    int    // the offset of Text in the whole text
	Question bool   // it ends with a question mark

	under listKind // what the heading above it says of it
}

// Sentences cuts a text into sentences. A heading such as "Do not:" makes one
// sentence with its list, since the items mean the opposite without it.
func Sentences(s string) []Sentence {
	var all []Sentence
	under := plainList
	listed := false // a line has followed the last heading
	for start := 0; start < len(s); {
		stop := lineEnd(s, start)
		line := strings.TrimRight(s[start:stop], " \t\r\n")
		words, bullet := Unbullet(line)
		offset := start + len(line) - len(words)
		start = stop

		title, isHeading := titleOf(words)
		if !bullet && (listed || (under == banList && words != "")) {
			under = plainList
		}
		switch {
		case words == "":
		case under == banList:
			list := &all[len(all)-1]
			list.Text = s[list.Start : offset+len(words)]
			list.under = banList
			listed = true
		case isHeading:
			all = appendSentences(all, words, offset, plainList)
			under = listUnder(title)
			listed = false
		default:
			all = appendSentences(all, words, offset, under)
			listed = true
		}
	}
	return all
}

// lineEnd returns the offset past the line that begins at start, and past any
// lines that it was wrapped onto.
func lineEnd(s string, start int) int {
	for {
		n := strings.IndexByte(s[start:], '\n')
		if n < 0 {
			return len(s)
		}
		next := start + n + 1
		if !isWrapped(s[start:start+n], s[next:]) {
			return next
		}
		start = next
	}
}

// appendSentences appends the sentences of a line that stands at offset.
func appendSentences(all []Sentence, line string, offset int, under listKind) []Sentence {
	blanked := BlankQuotes(line)
	for start := 0; start < len(line); {
		stop := start + sentenceLength(blanked[start:])
		if n := sentenceLength(text.Head(blanked[stop:], maxAfterthought)); isAfterthought(blanked[start:stop], blanked[stop:stop+n]) {
			stop += n
		}
		words := strings.TrimSpace(line[start:stop])
		marks := words[len(strings.TrimRight(words, stops)):]
		if len(marks) < len(words) {
			all = append(all, Sentence{
				Text:     words,
				Start:    offset + start + strings.Index(line[start:stop], words),
				Question: strings.ContainsAny(marks, "?？"),
				under:    under,
			})
		}
		start = stop
	}
	return all
}

// stops are the marks that end a sentence.
const stops = ".!?;。！？；"

var (
	abbreviations = words{"e.g", "i.e", "etc"}
	// These start a sentence even if the space before them was left out.
	gluedOrders = words{"Use", "Do not", "Don't", "Never", "Always", "Keep", "Please"}
)

// sentenceLength returns the length of the first sentence of s, with its stop.
func sentenceLength(s string) int {
	next := 0
	for i, r := range s {
		if i < next || !isStop(r) {
			continue
		}
		after := strings.TrimLeft(s[i:], stops)
		if !strings.HasPrefix(after, "*.") || r == '.' { // Stars end bold text, unless they start a glob.
			after = strings.TrimLeft(after, stops+"*")
		}
		next = len(s) - len(after)
		if r >= utf8.RuneSelf || after == "" {
			return next
		}
		if r == '.' && (abbreviations.ends(s[:i]) || endsWithListNumber(s[:i])) {
			continue
		}
		if after[0] <= ' ' || after[0] >= utf8.RuneSelf || gluedOrders.opens(after) {
			return next
		}
	}
	return len(s)
}

// endsWithListNumber reports whether s ends like "别改接口 2", in a Chinese list
// that was typed on one line.
func endsWithListNumber(s string) bool {
	before := strings.TrimRight(s, "0123456789")
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " "))
	return len(s)-len(before) == 1 && (isHan(last) || last == '：' || last == '，')
}

func isStop(r rune) bool {
	switch r {
	case '.', '!', '?', ';', '。', '！', '？', '；':
		return true
	}
	return false
}

// maxAfterthought is the most bytes that an afterthought has.
const maxAfterthought = 40

// isAfterthought reports whether a sentence means nothing without the one before
// it, as in "That file is generated. Don't touch it."
func isAfterthought(before, sentence string) bool {
	if len(sentence) >= maxAfterthought || strings.HasSuffix(before, "?") || strings.HasSuffix(before, "？") {
		return false
	}
	key := normalize(strings.TrimRight(sentence, stops))
	return refersBack(key) && (bans.opens(skipLeadIns(key)) || chineseBans.in(key))
}

// These objects stand for something that was named earlier.
var bareObjects = words{"it", "that", "this", "them", "它", "这样"}

// refersBack reports whether a short clause needs an earlier one to mean anything.
func refersBack(key string) bool { return len(key) < maxAfterthought && bareObjects.ends(key) }
