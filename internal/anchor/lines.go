package anchor

import (
	"strings"
	"unicode/utf8"

	txt "kedge/internal/text"
)

// People put their own words before or after what they paste, so only the two
// ends of a long prompt are read for anything but pins.
const headBytes, tailBytes = 8 << 10, 4 << 10

// window returns the two ends of text. It drops the sentences that the cuts
// fall in, since half of one can mean the opposite.
func window(text string) string {
	if len(text) <= headBytes+tailBytes {
		return text
	}
	const near = 1 << 10 // anything longer is too long to be a rule
	first, last := text[:headBytes], text[len(text)-tailBytes:]
	for _, stops := range [...]string{"\n", ".!?。！？", ",，"} {
		if i := strings.LastIndexAny(first, stops); len(first) == headBytes && i > headBytes-near {
			first = first[:i]
		}
		if i := strings.IndexAny(last, stops); len(last) == tailBytes && i >= 0 && i < near {
			last = strings.TrimLeft(last[i:], stops)
		}
	}
	return first + "\n\n" + last
}

// A line is one line of the user's own words, without its bullet.
type line struct {
	text  string
	under listKind
}

// A listKind is what the heading above a line says about it.
type listKind int

const (
	noList   listKind = iota
	ruleList          // "Constraints:"
	banList           // "Do not:", whose items mean the opposite without it
	taskList          // "Goal:"
)

var (
	ruleHeadings = cues{
		"rules", "constraints", "restrictions", "conventions", "guidelines", "guardrails", "non-negotiables", "约束",
		"约束条件", "限制", "限制条件", "规则", "规范", "原则", "注意事项", "硬性要求",
	}
	banHeadings = cues{
		"do not", "never", "avoid", "must not", "forbidden", "not allowed", "禁止", "不要", "严禁", "禁止事项",
	}
	taskHeadings = cues{"task", "goal", "objective", "任务", "目标"}
)

// ownLines picks the user's own words out of text that has no fences or tags.
func ownLines(text string) (own []line) {
	text = cutReplies(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
	under, listed := noList, false
	for text != "" {
		var raw string
		raw, text, _ = strings.Cut(text, "\n")
		words, bullet := unbullet(strings.TrimRight(raw, " \t"))
		if words == "" {
			if listed {
				under = noList
			}
			continue
		}
		if _, ok := readPin(raw); ok {
			continue
		}
		if rest, ok := skipQuotation(words, text); ok {
			text = rest
			continue
		}
		if before, after, ok := cutJSON(words); ok {
			text = before + "\n" + after + "\n" + text
			continue
		}
		title, isTitle := heading(words)
		if isTitle {
			under, listed = listOf(title), false
		}
		if isPasted(raw, words, bullet) && (!isTitle || under != banList) {
			continue
		}
		if isTitle {
			own = append(own, line{text: words})
			text = skipIntroduced(title, text)
			continue
		}
		if !bullet && (listed || under == banList) {
			under = noList
		}
		if n := len(own) - 1; under == banList && n >= 0 { // one rule, with its heading
			own[n], listed = line{own[n].text + " " + strings.TrimSpace(raw), under}, true
			continue
		}
		for isWrapped(words, text) {
			raw, text, _ = strings.Cut(text, "\n")
			words += " " + strings.TrimSpace(raw)
		}
		own, listed = append(own, line{skipAttachments(words), under}), true
	}
	return own
}

// No sentence ends with one of these.
var danglers = cues{
	"the", "a", "an", "any", "of", "to", "in", "on", "for", "with", "from", "under", "and", "or", "not", "never", "unless",
	"without",
}

// isWrapped reports whether the sentence that ends words runs on into rest.
func isWrapped(words, rest string) bool {
	next := strings.TrimLeft(txt.Head(rest, 40), " ")
	if next == "" || !isLetter(next[0]) || len(words) > 1000 || strings.Contains(firstWord(next), ":") {
		return false
	}
	if danglers.end(words) {
		return true
	}
	// An editor wraps near column 80.
	order := leadIns.skip(normal(next))
	return len(words) >= 64 && len(words) <= 100 && isLetter(words[len(words)-1]) && next[0] >= 'a' &&
		!isVerb(order) && !newOrders.open(order) && !subjects.open(order) && !pastedOpenings.prefix(next)
}

// skipAttachments drops the marks that hosts put before a prompt, as in "[Image #1]".
func skipAttachments(words string) string {
	for strings.HasPrefix(words, "[Image") && strings.Contains(words, "]") {
		_, words, _ = strings.Cut(words, "]")
		words = strings.TrimSpace(words)
	}
	return words
}

// heading returns the normal form of a line that announces what follows.
func heading(words string) (string, bool) {
	title := strings.TrimRight(words, "*")
	if !strings.HasPrefix(words, "#") && !strings.HasSuffix(title, ":") && !strings.HasSuffix(title, "：") {
		return "", false
	}
	return normal(strings.Trim(title, "#*:： ")), true
}

func listOf(title string) listKind {
	switch {
	case banHeadings.end(title):
		return banList
	case len(title) > 40:
		return noList
	case ruleHeadings.end(title) && !productRules.end(title):
		return ruleList
	case taskHeadings.end(title):
		return taskList
	}
	return noList
}

var productRules = cues{"business rules", "validation rules", "game rules", "业务规则", "校验规则", "游戏规则"}

// unbullet returns a line without its indent and list marker.
func unbullet(s string) (words string, bullet bool) {
	if s == "" || isLetter(s[0]) {
		return s, false
	}
	s = strings.TrimLeft(s, " \t")
	for strings.HasPrefix(s, "\u3000") || strings.HasPrefix(s, "\ufeff") {
		s = s[3:]
	}
	n := 0
	for n < min(len(s), 3) && isDigit(s[n]) {
		n++
	}
	mark, size := utf8.DecodeRuneInString(s[n:])
	rest := s[n+size:]
	switch mark {
	case '-', '*', '+':
		bullet = n == 0 && strings.HasPrefix(rest, " ")
	case '•', '·':
		bullet = n == 0
	case '.', ')', '、', '）':
		bullet = n > 0 && rest != "" && !isDigit(rest[0])
	}
	if bullet {
		return strings.TrimLeft(rest, " \t"), true
	}
	return s, false
}
