package prompt

import (
	"strconv"
	"strings"

	"kedge/internal/text"
)

// Cut marks a place where some of the user's words are left out.
const Cut = "[…]"

const pasteMarkStart = "[pasted: "

// pasteMark stands for a paste of so many lines.
func pasteMark(lines int) string {
	if lines == 1 {
		return pasteMarkStart + "1 line]"
	}
	return pasteMarkStart + strconv.Itoa(lines) + " lines]"
}

// markedLines returns how many lines a paste's mark stands for, or 0 for any other line.
func markedLines(line string) int {
	rest, isMark := strings.CutPrefix(line, pasteMarkStart)
	if !isMark || !strings.HasSuffix(rest, "]") {
		return 0
	}
	count, _, _ := strings.Cut(rest, " ")
	lines, _ := strconv.Atoi(count)
	return max(lines, 0)
}

// A line is one line of a prompt, and whether it was pasted.
type line struct {
	text   string
	pasted bool
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// ownWords masks a text, and reduces each run of pasted lines in it to a mark.
func ownWords(typed string) string {
	lines := splitLines(maskedEnds(typed))
	markByLooks(lines)
	markDataRows(lines)
	markBetweenPastes(lines)
	markIntroduced(lines)
	markReplies(lines)

	var words []string
	pasted := 0
	endPaste := func() {
		if pasted > 0 {
			words = append(words, pasteMark(pasted))
		}
		pasted = 0
	}
	for i, l := range lines {
		switch {
		case l.blank():
			if i > 0 && pasted == 0 && !lines[i-1].blank() {
				words = append(words, "")
			}
		case l.pasted || markedLines(l.text) > 0:
			pasted += max(1, markedLines(l.text))
		default:
			endPaste()
			words = append(words, text.OneLine(l.text))
		}
	}
	endPaste()
	return strings.Join(words, "\n")
}

// People put their own words before or after what they paste, so only the two
// ends of a long prompt are read for anything but pins.
const (
	headBytes = 8 << 10
	tailBytes = 4 << 10
)

// maskedEnds masks a text, and keeps only the two ends of a long one. It drops
// the sentences that the cuts fall in, since half of one can mean the opposite.
func maskedEnds(s string) string {
	const margin = 32 << 10 // A private key may lie across a cut, so more is masked than is kept.
	if len(s) > 2*margin {
		s = text.Mask(text.Head(s, margin)) + "\n" + Cut + "\n" + text.Mask(text.Tail(s, margin))
	} else {
		s = text.Mask(s)
	}
	if len(s) <= headBytes+tailBytes {
		return s
	}
	const near = 1 << 10
	head := text.Head(s, headBytes)
	tail := text.Tail(s, tailBytes)
	pauses := []string{"\n", ".!?。！？", ",，"}
	for _, marks := range pauses {
		if i := strings.LastIndexAny(head, marks); i > headBytes-near {
			head = head[:i]
			break
		}
	}
	for _, marks := range pauses {
		if i := strings.IndexAny(tail, marks); 0 <= i && i < near {
			tail = strings.TrimLeft(tail[i:], marks)
			break
		}
	}
	return head + "\n\n" + Cut + "\n\n" + tail
}

// splitLines cuts a text into lines. An attachment's mark and a long run of
// JSON each get a line of their own, apart from the words beside them.
func splitLines(s string) []line {
	var lines []line
	for whole := range strings.SplitSeq(s, "\n") {
		for isAttachment(whole) {
			mark, rest, _ := strings.Cut(whole, "]")
			lines = append(lines, line{text: mark + "]"})
			whole = strings.TrimSpace(rest)
		}
		if before, after, found := cutJSON(whole); found {
			lines = append(lines, line{text: before}, line{text: pasteMark(1)})
			whole = after
		}
		lines = append(lines, line{text: strings.TrimRight(whole, " \t")})
	}
	return lines
}

// isAttachment reports whether s starts with a host's mark such as "[Image #1]".
func isAttachment(s string) bool {
	return (strings.HasPrefix(s, "[Image") || strings.HasPrefix(s, "[Pasted")) && strings.Contains(s, "]")
}

// cutJSON returns the words on either side of a long run of JSON in one line,
// unless the line is a log's.
func cutJSON(s string) (before, after string, found bool) {
	const long = 200
	start := strings.Index(strings.ReplaceAll(s, "{'", `{"`), `{"`) // Python prints it with single quotes.
	end := strings.LastIndexByte(s, '}')
	if start < 0 || end-start < long {
		return "", "", false
	}
	before = strings.TrimRight(s[:start], "[")
	after = strings.TrimLeft(s[end:], "}], ")
	return before, after, !isPasted(before)
}
