package anchor

import (
	"strings"

	txt "kedge/internal/text"
)

var (
	// A line that ends in a colon and holds one of these introduces a paste.
	speechIntros = cues{
		"says", "said", "wrote", "replied", "reads", "states", "suggested", "answered", "quote", "excerpt", "translate",
		"summarize", "summarise", "proofread", "here is the readme", "this email", "this text", "this article", "他说", "她说",
		"它说", "写道", "写着", "原文", "回复说", "回复如下", "翻译", "文档说", "文档里说",
	}
	outputIntros = cues{
		"error", "errors", "log", "logs", "output", "warning", "trace", "message", "i get", "i got", "报错", "日志", "输出",
		"错误", "提示",
	}
	ownSpeech = cues{
		"i said", "i already said", "i have said", "i just said", "that said", "我说", "再说", "也就是说", "来说",
	}
)

// After one of these, the rest of a sentence may be somebody else's words.
var (
	reportingVerbs = cues{
		"says", "said", "saying", "docs say", "they say", "logs say", "told me", "tells me", "wrote", "claims", "complains", "warns",
		"according to", "提示说", "他说", "她说", "它说", "写着", "写道", "文档说", "里说", "上说", "同事说", "据说",
	}
	reportingNouns = cues{"error", "error is", "error message", "warning", "i get", "i got", "报错", "提示"}
)

// ownClauses counts the clauses before the sentence turns to reported speech.
func (s sentence) ownClauses() int {
	for i, c := range s.clauses {
		colon := strings.ContainsAny(txt.Head(s.text[c.end:], 3), ":：")
		if colon && reportingNouns.end(c.key) {
			return i + 1
		}
		if !reportingVerbs.in(c.key) || ownSpeech.in(c.key) {
			continue
		}
		// "Never change what the log says" is the user's own.
		before, after, _ := reportingVerbs.split(c.key)
		if bans.open(leadIns.skip(before)) || chineseBans.in(before) || strings.HasPrefix(before, "别") || firmCues.open(leadIns.skip(before)) {
			continue
		}
		if colon || after == "" || negations.in(after) || modals.in(after) || firmCues.in(after) || permissions.in(after) || chineseMust.in(after) {
			return i
		}
	}
	return len(s.clauses)
}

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

// cutJSON returns the words on either side of a long run of JSON in one line,
// unless the line is a log's.
func cutJSON(words string) (before, after string, ok bool) {
	const long = 200
	start, end := strings.Index(words, `{"`), strings.LastIndexByte(words, '}')
	if start < 0 || end-start < long {
		return "", "", false
	}
	before, after = strings.TrimRight(words[:start], "["), strings.TrimLeft(words[end:], "}], ")
	return before, after, before == "" || !pastedOpenings.prefix(before) && !isLogLine(before)
}

// How lines of quotations, comments, diffs, shells and logs begin.
var pastedOpenings = cues{
	">", "#", "//", "/*", "*/", "--", "++", "+", "@@", "|", "$ ", "% ", "❯", "➜", "PS ", "{", "}", "<", "⎿", "│", "●", "⏺",
	"✗", "✖", "×", "⚠", "at ", "File \"", "Traceback", "Caused by", "Uncaught", "npm ERR", "npm WARN", "npm error",
	"npm warn", "E  ", "ERROR", "WARN", "INFO", "DEBUG", "FATAL", "FAIL", "TRACE", "Error:", "Warning:", "error:",
	"error[", "error TS", "warning:", "fatal:", "panic:", "hint:", "help:", "remote:", "usage:", "Usage:", "bash:", "zsh:",
	"sh:", "func ", "def ", "const ", "var ", "assert ", "raise ", "throw new", "diff --git", "SELECT ",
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
	return len(first) >= 10 && strings.Trim(first[:10], digits+"-/") == "" || strings.Contains(s, " level=") ||
		strings.Contains(s, " @ ") && isDigit(s[len(s)-1])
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
	name, _, assigned := strings.Cut(s, " = ")
	assigns := assigned && strings.Count(name, " ") < 2 || strings.Contains(s, "; //")
	return !hasHan(s) && (statement || assigns) || symbols >= 4 && symbols*5 > len(s)
}
