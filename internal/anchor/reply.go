package anchor

import (
	"slices"
	"strings"

	txt "kedge/internal/text"
)

// Users paste a model's reply back without marking it. They write Markdown too,
// and say "I've updated…" too, so it takes both the layout and the voice to tell.
var (
	// Only an assistant says these.
	offers = cues{
		"let me know if you would like", "let me know if you want me", "would you like me to", "if you would like, i can",
		"if you want, i can", "if you like, i can", "you are absolutely right", "如果你希望", "如果您希望", "如果你愿意",
		"如果你需要", "如果您需要", "如需", "需要的话",
	}
	offerEndings = cues{"me to", "let me know", "i can", "right", "我可以", "告诉我"}
	reports      = cues{
		"i have updated", "i have added", "i have implemented", "i have fixed", "i have created", "i have made",
		"i have refactored", "i have successfully", "here is what i", "here is a summary", "summary of changes", "changes made",
		"已完成", "已修复", "已实现", "已更新", "已按", "已为你", "已把", "已将",
	}
	requestCues = cues{"please", "can you", "do not", "请", "帮我", "不要"}
)

// isOffer reports whether s is the way that an assistant signs off.
func isOffer(s string) bool {
	key := normal(txt.Head(s, 300))
	return offers.open(key) && offerEndings.in(key)
}

// isReport reports whether a line is the way that an assistant starts to sum up.
func isReport(line string) bool {
	key := strings.TrimLeft(smallTalk.skip(normal(strings.TrimLeft(txt.Head(line, 300), "# "))), "!.,。 ")
	title, _ := heading(line)
	return reports.open(key) && !requestCues.in(key) && listOf(title) == noList
}

// cutReplies takes out each run of Markdown that follows a report or leads up to an offer.
func cutReplies(text string) string {
	if !strings.Contains(text, "**") && !strings.Contains(text, "## ") {
		return text
	}
	lines := strings.Split(text, "\n")
	for start := 0; start < len(lines); start++ {
		if lines[start] == "" {
			continue
		}
		end := start + markdownRun(lines[start:])
		if end == start && isReport(lines[start]) {
			end += 1 + markdownRun(lines[start+1:])
		}
		run := lines[start:end]
		if slices.ContainsFunc(run, isStyled) && (isReport(run[0]) || end < len(lines) && isOffer(lines[end])) {
			clear(run)
		}
		start = max(start, end-1)
	}
	return strings.Join(lines, "\n")
}

// markdownRun counts the headings, list items, bold lines and blank lines that
// lines starts with, and the line under each heading.
func markdownRun(lines []string) int {
	titled := false
	for n, line := range lines {
		words, bullet := unbullet(line)
		if words == "" {
			continue
		}
		if !titled && !bullet && !isStyled(line) && line[0] != '>' && line[0] != ' ' || isOffer(words) {
			return n
		}
		titled = line[0] == '#'
	}
	return len(lines)
}

func isStyled(line string) bool { return strings.HasPrefix(line, "#") || strings.Contains(line, "**") }
