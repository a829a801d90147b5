package anchor

import (
	"slices"
	"strings"
	"unicode/utf8"

	txt "kedge/internal/text"
)

// A sentence is a run of the user's words, cut into clauses.
type sentence struct {
	text     string
	clauses  []clause
	question bool
	under    listKind
	own      int // the clauses from this one on report somebody else's words
}

// A clause is the unit that the grammar judges.
type clause struct {
	start, end int    // in the sentence's text
	key        string // its normal form, with quotations veiled
	spent      bool   // it became a rule or withdrew one, so it is not the task
}

// span returns clauses i to j as the user wrote them.
func (s sentence) span(i, j int) string { return s.text[s.clauses[i].start:s.clauses[j].end] }

// Bounds on the work that one prompt can cause.
const (
	maxSentences = 120 // half from each end
	maxClauses   = 300
)

// sentences cuts the user's lines into sentences and clauses.
func sentences(lines []line) (all []sentence) {
	for _, l := range lines {
		text := txt.Tidy(l.text)
		if l.under == banList {
			all = append(all, sentence{text: text, under: banList})
			continue
		}
		for veiled := veil(text); text != ""; {
			end, next := sentenceEnd(veiled)
			if n, after := sentenceEnd(veiled[next:]); end > 0 && n < 40 && isAfterthought(veiled[end:next], veiled[next:next+n]) {
				end, next = next+n, next+after
			}
			if words := trimListNumber(text[:end], text[next:]); words != "" {
				all = append(all, sentence{text: words, question: strings.ContainsAny(text[end:next], "?？"), under: l.under})
			}
			text, veiled = text[next:], veiled[next:]
		}
	}
	if len(all) > maxSentences {
		all = slices.Delete(all, maxSentences/2, len(all)-maxSentences/2)
	}
	room := maxClauses
	for n := range all { // from the two ends inwards
		s := &all[n/2]
		if n%2 == 1 {
			s = &all[len(all)-1-n/2]
		}
		if s.under == banList {
			s.clauses = []clause{{end: len(s.text), key: normal(veil(s.text))}}
		} else {
			s.clauses = clauses(veil(s.text), min(room, maxClauses/4))
		}
		s.own = s.ownClauses()
		room -= len(s.clauses)
	}
	return slices.DeleteFunc(all, func(s sentence) bool { return len(s.clauses) == 0 || isOffer(s.text) })
}

// isAfterthought reports whether s, after the mark stop, is like the end of
// "That file is generated. Don't touch it."
func isAfterthought(stop, s string) bool {
	key := normal(s)
	return !strings.ContainsAny(stop, "?？") && leansBack(key) && (bans.open(leadIns.skip(key)) || keepVerbs.open(key) || chineseBans.in(key))
}

// trimListNumber drops the 2 of "别改接口 2.先写测试", a list typed on one line.
func trimListNumber(s, next string) string {
	n := len(s) - 1
	if n < 1 || !isDigit(s[n]) || !hasHan(txt.Head(next, 3)) {
		return s
	}
	if words := strings.TrimRight(s[:n], " ：，"); len(words) < n && hasHan(words[max(0, len(words)-3):]) {
		return words
	}
	return s
}

var (
	abbreviations = cues{"e.g", "i.e", "eg", "ie", "vs", "incl", "approx"}
	// These start a sentence even if the space before them was left out.
	gluedOrders = cues{"Use ", "Do not ", "Don't ", "Dont ", "Never ", "Always ", "Keep ", "Make sure ", "Please ", "Also "}
)

// sentenceEnd returns where the first sentence of s ends and the next begins.
func sentenceEnd(s string) (end, next int) {
	for i, r := range s {
		switch r {
		case '.', '!', '?', ';':
			after := strings.TrimLeft(s[i:], ".!?;*")
			if after != "" && after[0] != ' ' && after[0] < utf8.RuneSelf && !gluedOrders.prefix(after) || r == '.' && abbreviations.end(s[:i]) {
				continue
			}
		case '。', '！', '？', '；':
		default:
			continue
		}
		return i, len(s) - len(strings.TrimLeft(s[i:], ".!?;。！？； "))
	}
	return len(s), len(s)
}

// clauses cuts a veiled sentence into at most limit clauses.
func clauses(s string, limit int) (list []clause) {
	start, aside := 0, false
	cut := func(end, next int) {
		text := strings.TrimLeft(s[start:end], " ")
		if strings.Count(strings.Trim(text, " *"), "**")%2 == 0 { // else the bold ends inside the clause
			text = strings.TrimLeft(text, " *")
		}
		text = strings.TrimPrefix(text, "- ") // a list whose line breaks were lost
		key := normal(text)
		for strings.HasPrefix(key, "@") && strings.Contains(key, " ") { // files that the clause is about
			_, key, _ = strings.Cut(key, " ")
		}
		if key != "" {
			list = append(list, clause{start: end - len(text), end: end - len(text) + len(strings.TrimRight(text, " *")), key: key})
		}
		start = next
	}
	for i, r := range s {
		if len(list) >= limit {
			return list
		}
		switch next := i + utf8.RuneLen(r); {
		case i < start:
		case r == '（', r == '(' && i > 0 && s[i-1] == ' ' && isAside(s[next:]):
			cut(i, next)
			aside = true
		case aside && (r == '）' || r == ')' && s[i-1] != '('):
			cut(next, next)
			aside = false
		case r == '下' && strings.HasSuffix(s[:i], "前提"):
			cut(next, next)
		case isPause(r, s[start:i], s[next:]):
			cut(i, next)
		}
	}
	cut(len(s), len(s))
	return list
}

// isAside reports whether the bracket before s holds words of its own, and not
// a gloss in the middle of a clause, as in "the (old) parser".
func isAside(s string) bool {
	inside, after, _ := strings.Cut(txt.Head(s, 40), ")")
	return after == "" || strings.Contains(inside, " ") || hasHan(inside)
}

// Words that join clauses, and what must follow for them to do so.
var (
	joiners   = cues{"and", "but", "so", "then", "also"}
	provisos  = cues{"without", "while"}
	newOrders = cues{
		"we never", "we always", "we should", "do not", "never", "always", "only", "make sure", "keep", "please", "avoid",
		"stick", "leave", "no", "then", "just", "remember", "from now on", "you can", "follow",
	}
	runOnStarts = cues{"please ", "make sure", "do not ", "don", "never ", "always ", "i do", "I do", "using "}
	runOns      = cues{"please do not", "make sure", "please make sure", "i do not want you to", "using only"}
	runOnOrders = cues{"do not", "never", "always"}
)

// isPause reports whether r, between before and after, separates clauses.
func isPause(r rune, before, after string) bool {
	switch r {
	case '，', '：', '—', '。', '！', '；':
		return true
	case '.', '!', ';': // before an afterthought
		return strings.HasPrefix(after, " ") && !abbreviations.end(before)
	case ',':
		return after == "" || !isDigit(after[0])
	case ':':
		return after == "" || after[0] == ' ' || after[0] >= utf8.RuneSelf
	case '-', '–':
		return strings.HasSuffix(strings.TrimSuffix(before, "-"), " ") && strings.HasPrefix(after, " ")
	case ' ':
		last, _ := utf8.DecodeLastRuneInString(before)
		first, _ := utf8.DecodeRuneInString(after)
		if isHan(first) { // many write a space for a comma
			return isHan(last)
		}
		if rest, ok := joiners.cut(after); ok {
			return newOrders.open(normal(txt.Head(rest, 20))) && !joiners.end(before)
		}
		return provisos.open(after) && limitsWork(normal(txt.Head(after, 48))) || startsRunOn(before, after)
	}
	return false
}

// startsRunOn reports whether an order follows the clause before without any
// punctuation: "fix the title dont change the rest".
func startsRunOn(before, after string) bool {
	if !runOnStarts.prefix(after) || beforeVerb.end(before) {
		return false
	}
	order := normal(txt.Head(after, 40))
	if runOns.open(order) {
		return true
	}
	// The words before must be a whole clause, or they are the subject: "the totals dont add up".
	action, _ := runOnOrders.cut(order)
	before = leadIns.skip(normal(txt.Head(before, 200)))
	if occasions.open(before) && index(before, "you") >= 0 && !subjects.end(before) { // "when you deploy always tag it"
		return action != order
	}
	whole := isVerb(before) || (finiteVerbs.in(before) || smallTalk.open(before)) && !strings.HasSuffix(before, "s") && !finiteVerbs.end(before)
	ordered := whole && isVerb(action) && strings.Contains(action, " ") || strings.Contains(action, " until ")
	return action != order && ordered && !subordinators.in(before) && !subjects.end(before)
}

var beforeVerb = cues{
	"to", "please", "and", "but", "also", "always", "just", "you", "we", "i", "should", "must", "lets", "let's", "so",
	"then",
}
