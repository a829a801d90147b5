package grammar

import (
	"strings"
	"unicode/utf8"

	"kedge/internal/text"
)

// A Clause is a part of a sentence between two pauses.
type Clause struct {
	Text  string // word for word
	Start int    // the offset of Text in the sentence's Text
	Key   string // in lower case and one spelling, with quotations blanked
}

func (c Clause) end() int { return c.Start + len(c.Text) }

// Clauses cuts a sentence at its commas, and where a new order starts without one.
func (s Sentence) Clauses() []Clause {
	if s.under == banList {
		return s.listedBans()
	}
	blanked := lowerASCII(BlankQuotes(strings.TrimRight(s.Text, stops)))
	var clauses []Clause
	start := 0
	add := func(stop int) {
		words, _ := Unbullet(blanked[start:stop])
		from := stop - len(words)
		words = strings.TrimRight(words, " -")
		if key := normalize(words); key != "" {
			clauses = append(clauses, Clause{Text: s.Text[from : from+len(words)], Start: from, Key: key})
		}
	}
	inAside := false
	for i, r := range blanked {
		next := i + utf8.RuneLen(r)
		switch {
		case r == utf8.RuneError:
		case opensAside(r, blanked[:i], blanked[next:]):
			inAside = true
			add(i)
			start = next
		case inAside && closesAside(r, blanked[:i]):
			inAside = false
			add(i)
			start = next
		case r == '下' && strings.HasSuffix(blanked[:i], "前提"): // 在…的前提下 needs no comma.
			add(next)
			start = next
		case isPause(r, blanked[start:i], blanked[next:]):
			add(i)
			start = next
		}
	}
	add(len(blanked))
	return clauses
}

// listedBans returns a clause for each item under a heading such as "Do not:".
// Each key starts with the heading's ban.
func (s Sentence) listedBans() []Clause {
	heading, items, _ := strings.Cut(s.Text, "\n")
	ban := "do not "
	if hasHan(heading) {
		ban = "不要"
	}
	var clauses []Clause
	offset := len(heading) + 1
	for line := range strings.Lines(items) {
		item, _ := Unbullet(line)
		start := offset + len(line) - len(item)
		offset += len(line)
		item = strings.TrimRight(item, stops+" \t\r\n")
		if item != "" {
			clauses = append(clauses, Clause{Text: item, Start: start, Key: ban + keyOf(item)})
		}
	}
	return clauses
}

// opensAside reports whether r is a bracket that holds words of its own. A
// gloss, as in "the (old) parser", and a call, as in "parse(a)", do not.
func opensAside(r rune, before, after string) bool {
	if r != '(' {
		return r == '（'
	}
	inside, _, _ := strings.Cut(text.Head(after, 40), ")")
	return strings.HasSuffix(before, " ") && (strings.Contains(inside, " ") || hasHan(inside))
}

func closesAside(r rune, before string) bool {
	return r == '）' || (r == ')' && !strings.HasSuffix(before, "("))
}

// isPause reports whether r, between before and after, separates two clauses.
func isPause(r rune, before, after string) bool {
	switch r {
	case '，', '：', '—', '。', '！', '；':
		return true
	case ',':
		return after == "" || !text.IsDigit(after[0])
	case ':':
		return after == "" || after[0] <= ' ' || after[0] >= utf8.RuneSelf
	case '.', '!', ';': // One of these stands before an afterthought.
		return strings.HasPrefix(after, " ") && !abbreviations.ends(before)
	case '-', '–':
		return strings.HasSuffix(strings.TrimSuffix(before, "-"), " ") && strings.HasPrefix(after, " ")
	case ' ':
		return isSpacePause(before, after)
	}
	return false
}

var (
	joiners = words{"and", "but", "so", "then", "also"}
	// After a joiner, these start an order of their own.
	newOrders = words{
		"do not", "never", "always", "only", "keep", "please", "avoid", "leave", "no", "then", "just", "from now on",
		"you can", "follow",
	}
	// These set a limit on the order before them.
	provisos = words{
		"without changing", "without touching", "without modifying", "without breaking", "without adding",
		"while keeping",
	}
	// These start an order with no joiner, in a prompt that has no punctuation.
	runOnOrders = words{"do not", "don't", "don’t", "dont", "never", "always"}
	// After one of these, the clause is not complete.
	openEnds = words{"to", "please", "and", "but", "you", "we", "i", "they", "should", "must"}
	// A clause that holds one of these may have a second verb: "see why they don't load".
	subordinators = words{"why", "if", "when", "because", "that", "where", "how", "what"}
)

// isSpacePause reports whether a space separates two clauses.
func isSpacePause(before, after string) bool {
	first, _ := utf8.DecodeRuneInString(after)
	last, _ := utf8.DecodeLastRuneInString(before)
	if isHan(last) { // Many write a space for a Chinese comma.
		_, listed := Unbullet(text.Head(after, 8))
		return isHan(first) || listed
	}
	if rest, ok := joiners.cut(after); ok {
		return newOrders.opens(normalize(text.Head(rest, 20))) && !joiners.ends(before)
	}
	if action, ok := runOnOrders.cut(after); ok {
		return matches(anyVerb, action) && isWholeOrder(before)
	}
	return provisos.opens(after) && !describes(before)
}

// describes reports whether a clause tells how things are, as "it works" does
// before "without changing anything".
func describes(clause string) bool {
	key := skipLeadIns(normalize(text.Head(clause, maxStatement)))
	return subjects.opens(key) || copulas.in(key) || subordinators.in(key) || isQuestion(key)
}

// isWholeOrder reports whether the words before "don't" are an order, as in "fix
// the title dont change the rest", and not its subject, as in "the totals dont add up".
func isWholeOrder(before string) bool {
	if len(before) > maxStatement || openEnds.ends(before) {
		return false
	}
	order := skipLeadIns(normalize(before))
	return matches(anyVerb, order) && !subordinators.in(order)
}
