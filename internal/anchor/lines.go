package anchor

import (
	"strings"
	"unicode/utf8"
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
	const stops = "\n\r.!?。！？"
	first, last := text[:headBytes], text[len(text)-tailBytes:]
	first = strings.TrimRightFunc(first, func(r rune) bool { return !strings.ContainsRune(stops, r) })
	if _, lines, ok := strings.Cut(strings.TrimSpace(last), "\n"); ok {
		last = lines
	} else {
		last = strings.TrimLeft(strings.TrimLeftFunc(last, func(r rune) bool { return !strings.ContainsRune(stops, r) }), stops)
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
		"rules", "constraints", "restrictions", "conventions", "guidelines", "guardrails", "non-negotiables",
		"约束", "约束条件", "限制", "限制条件", "规则", "规范", "原则", "注意事项", "硬性要求",
	}
	banHeadings  = cues{"do not", "never", "avoid", "must not", "forbidden", "not allowed", "禁止", "不要", "严禁", "禁止事项"}
	taskHeadings = cues{"task", "goal", "objective", "任务", "目标"}

	// A line that ends in a colon and holds one of these introduces a paste.
	speechIntros = cues{
		"says", "said", "wrote", "replied", "reads", "states", "suggested", "answered", "quote", "excerpt", "translate",
		"summarize", "summarise", "proofread", "here is the readme", "this email", "this text", "this article",
		"他说", "她说", "它说", "写道", "写着", "原文", "回复说", "回复如下", "翻译", "文档说", "文档里说",
	}
	outputIntros = cues{"error", "errors", "log", "logs", "output", "warning", "trace", "message", "i get", "i got", "报错", "日志", "输出", "错误", "提示"}
	ownSpeech    = cues{"i said", "i already said", "i have said", "i just said", "that said", "我说", "再说", "也就是说", "来说"}
)

// ownLines picks the user's own words out of text that has no fences or tags.
func ownLines(text string) (own []line) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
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
		title, isTitle := heading(words)
		if isTitle {
			under, listed = listOf(title), false
		}
		if isPasted(raw, words, bullet) {
			continue
		}
		if isTitle {
			own = append(own, line{text: words})
			text = skipIntroduced(title, text)
			continue
		}
		if listed && !bullet {
			under = noList
		}
		own, listed = append(own, line{words, under}), true
	}
	return own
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

// skipQuotation passes over a quotation that runs on from its first line into rest.
func skipQuotation(first, rest string) (string, bool) {
	for _, q := range quotes[:3] {
		if body, ok := strings.CutPrefix(first, q.open); ok && !strings.Contains(body, q.close) {
			_, after, closed := strings.Cut(rest, q.close)
			return after, closed
		}
	}
	return "", false
}

// skipIntroduced passes over the paste that title announces, if it does: a
// line of output, a paragraph of someone's words, or a document with headings
// up to the prompt's last paragraph.
func skipIntroduced(title, rest string) string {
	paste := strings.TrimLeft(rest, "\n ")
	speech := speechIntros.in(title) && !ownSpeech.in(title)
	_, bullet := unbullet(paste)
	switch last := strings.LastIndex(strings.TrimSpace(paste), "\n\n"); {
	case speech && strings.HasPrefix(paste, "#") && last > 0:
		return paste[last:]
	case speech && !strings.HasPrefix(paste, ">") && !strings.HasPrefix(paste, `"`):
		_, rest, _ = strings.Cut(paste, "\n\n")
	case outputIntros.end(strings.TrimSuffix(title, "如下")) && !bullet:
		_, rest, _ = strings.Cut(paste, "\n")
	}
	return rest
}

// unbullet returns a line without its indent and list marker.
func unbullet(s string) (words string, bullet bool) {
	if s == "" || isLetter(s[0]) {
		return s, false
	}
	s = strings.TrimLeft(s, " \t")
	for strings.HasPrefix(s, "\u3000") || strings.HasPrefix(s, "\ufeff") {
		s = s[3:]
	}
	digits := 0
	for digits < min(len(s), 3) && isDigit(s[digits]) {
		digits++
	}
	mark, size := utf8.DecodeRuneInString(s[digits:])
	rest := s[digits+size:]
	switch mark {
	case '-', '*', '+':
		bullet = digits == 0 && strings.HasPrefix(rest, " ")
	case '•', '·':
		bullet = digits == 0
	case '.', ')', '、', '）':
		bullet = digits > 0 && rest != "" && !isDigit(rest[0])
	}
	if bullet {
		return strings.TrimLeft(rest, " \t"), true
	}
	return s, false
}

// How lines of quotations, comments, diffs, shells and logs begin.
var pastedOpenings = cues{
	">", "#", "//", "/*", "*/", "--", "++", "+", "@@", "|", "$ ", "% ", "❯", "➜", "PS ", "{", "}", "<", "⎿", "│", "●", "⏺", "✗", "✖", "×", "⚠",
	"at ", "File \"", "Traceback", "Caused by", "Uncaught", "npm ERR", "npm WARN", "npm error", "npm warn", "E  ",
	"ERROR", "WARN", "INFO", "DEBUG", "FATAL", "FAIL", "TRACE", "Error:", "Warning:", "error:", "error[", "error TS", "warning:",
	"fatal:", "panic:", "hint:", "help:", "remote:", "usage:", "Usage:", "bash:", "zsh:", "sh:",
	"func ", "def ", "const ", "var ", "assert ", "raise ", "throw new", "diff --git", "SELECT ",
}

// isPasted reports whether a line looks like code or a program's output.
func isPasted(raw, words string, bullet bool) bool {
	if pastedOpenings.prefix(words) && !atPhrases.open(words) {
		return true
	}
	if !bullet && (strings.HasPrefix(raw, "    ") || raw[0] == '\t') || strings.Contains(words, "\t") {
		return true
	}
	return isLogLine(words) || isCode(veil(words))
}

var atPhrases = cues{"at the", "at this", "at least", "at all", "at no", "at any", "at some"}

func isLogLine(s string) bool {
	first, _, _ := strings.Cut(s, " ")
	if s[0] == '[' { // a level, a time or an anchor's id, but not an attachment or a box to tick
		return !strings.HasPrefix(s, "[Image") && !strings.HasPrefix(s, "[Pasted") && !strings.HasPrefix(s, "[ ]") && !strings.Contains(s, "](")
	}
	if strings.HasSuffix(first, "Error:") || strings.HasSuffix(first, "Exception:") || strings.HasSuffix(first, "Warning:") {
		return true
	}
	// A date, a time, a file and line, or a linter's line and column.
	name, place, ok := strings.Cut(first, ":")
	if ok && place != "" && isDigit(place[0]) && name != "" && s[0] != '@' && !hasHan(first) {
		return isDigit(name[0]) || strings.Contains(place, ":") || strings.HasPrefix(s[len(first):], "  ")
	}
	return len(first) >= 10 && strings.Trim(first[:10], "0123456789-/") == "" || strings.Contains(s, " level=")
}

func isCode(s string) bool {
	symbols := 0
	for i := range len(s) {
		switch s[i] {
		case '{', '}', '=', ';', '<', '>', '|', '\\':
			symbols += 2
		case '(', '[':
			symbols++
		}
	}
	statement := strings.HasSuffix(s, "{") || strings.HasSuffix(s, ");") || strings.HasSuffix(s, "_;")
	assigns := strings.Count(s, " ") < 6 && strings.Contains(s, " = ") || strings.Contains(s, "; //")
	return !hasHan(s) && (statement || assigns) || symbols >= 4 && symbols*5 > len(s)
}
