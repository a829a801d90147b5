package prompt

import (
	"strings"
	"time"
	"unicode"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// pastedOpenings are how lines of quotations, comments, diffs, shells and logs begin.
var pastedOpenings = []string{
	">", "//", "/*", "*/", "--", "+", "@@", "|", "$ ", "% ", "❯", "➜", "PS ", "{", "}", "<", "⎿", "│", "●", "⏺",
	"✗", "✖", "×", "⚠", `File "`, "Traceback", "Caused by", "Uncaught", "npm ERR", "npm WARN", "npm error",
	"npm warn", "E  ", "ERROR", "WARN", "INFO", "DEBUG", "FATAL", "FAIL", "TRACE", "Error:", "Warning:", "error:",
	"error[", "error TS", "warning:", "fatal:", "panic:", "hint:", "help:", "remote:", "usage:", "Usage:", "bash:", "zsh:",
	"sh:", "func ", "def ", "const ", "var ", "assert ", "throw new", "diff --git", "SELECT ", "Exception in thread", "! [",
}

// isPasted reports whether a line, taken by itself, looks like code or a program's output.
func isPasted(line string) bool {
	const judged = 2000 // bytes
	words, _ := grammar.Unbullet(strings.TrimRight(text.Head(line, judged), " \t\n"))
	switch {
	case words == "" || words == Cut || markedLines(words) > 0:
		return false
	case words[0] == '#':
		return !isHeading(words)
	}
	return hasPrefix(words, pastedOpenings) || isLogLine(words) || isCode(grammar.BlankQuotes(words))
}

// isHeading tells a Markdown heading from a comment, which has one mark and more words.
func isHeading(line string) bool {
	const fewWords = 3
	marks, title, _ := strings.Cut(line, " ")
	if strings.Trim(marks, "#") != "" || title == "" {
		return false
	}
	short := strings.Count(title, " ") < fewWords && text.Tokens(title) <= 2*fewWords
	return len(marks) > 1 || short
}

func isLogLine(s string) bool {
	first, rest, _ := strings.Cut(s, " ")
	switch {
	case strings.Contains(s, "\t"), strings.Contains(s, " level="):
		return true
	case hasColourCode(s), isShellPrompt(first), isSyslogLine(s), strings.Contains(s, ` HTTP/1.1" `):
		return true
	case s[0] == '[': // a level, a time or an anchor's id, but not a box to tick or a link
		return !isAttachment(s) && !strings.HasPrefix(s, "[ ]") && !strings.Contains(s, "](")
	case first == "at": // a frame of a stack
		return text.IsDigit(s[len(s)-1]) || strings.HasSuffix(s, ")") || !strings.Contains(rest, " ")
	case strings.HasSuffix(first, "Error:"), strings.HasSuffix(first, "Exception:"), strings.HasSuffix(first, "Warning:"):
		return true
	case strings.Contains(s, " @ ") && text.IsDigit(s[len(s)-1]): // a frame in a browser's console
		return true
	}
	return isDate(first) || isPlace(first, rest)
}

// isShellPrompt reports whether a word is the prompt of bash or cmd.exe, as in "bob@box:~$".
func isShellPrompt(word string) bool {
	isBash := strings.Contains(word, "@") && (strings.HasSuffix(word, "$") || strings.HasSuffix(word, "#"))
	isCmd := strings.Index(word, `:\`) == 1 && strings.Contains(word, ">")
	return isBash || isCmd
}

// isSyslogLine reports whether a line starts with a time such as "Jan  2 15:04:05".
func isSyslogLine(s string) bool {
	if len(s) < len(time.Stamp) || s[len("Jan _2 15")] != ':' {
		return false
	}
	_, err := time.Parse(time.Stamp, s[:len(time.Stamp)])
	return err == nil
}

// isDataRow reports whether a line may be from a table or a file of variables.
func isDataRow(s string) bool {
	name, _, assigned := strings.Cut(s, "=")
	isVariable := assigned && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
	isRow := strings.Count(s, ",") >= 2 && !strings.Contains(s, ", ") && !hasHan(s) && strings.Count(s, " ") < strings.Count(s, ",")
	return isVariable || isRow
}

func isDate(word string) bool {
	const length = len("2006-01-02")
	return len(word) >= length && strings.Trim(word[:length], "0123456789-/") == ""
}

// isPlace reports whether a line's first word is a time, or a place in a file as a compiler gives it.
func isPlace(first, rest string) bool {
	name, place, _ := strings.Cut(first, ":")
	if name == "" || place == "" || !text.IsDigit(place[0]) || name[0] == '@' || hasHan(first) {
		return false
	}
	return text.IsDigit(name[0]) || strings.Contains(place, ":") || strings.HasPrefix(rest, " ")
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
	if symbols >= 4 && symbols*5 > len(s) {
		return true
	}
	statement := strings.HasSuffix(s, "{") || strings.HasSuffix(s, ");") || strings.HasSuffix(s, "_;") || strings.Contains(s, "; //")
	name, _, assigned := strings.Cut(s, " = ")
	assignment := assigned && strings.Count(name, " ") < 2
	return (statement || assignment) && !hasHan(s)
}

func hasHan(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) })
}
