package prompt

import (
	"strings"

	"kedge/internal/grammar"
)

// markByLooks marks the lines that look like code or output, each by itself.
func markByLooks(lines []line) {
	inItem := false // the line above belongs to an item of the user's list
	for i := range lines {
		l := &lines[i]
		_, bullet := grammar.Unbullet(l.text)
		indented := strings.HasPrefix(l.text, "    ") || strings.HasPrefix(l.text, "\t")
		l.pasted = isPasted(l.text) || (indented && !bullet && !inItem)
		inItem = !l.pasted && (bullet || (inItem && indented))
	}
}

// markDataRows marks the rows of data that have a neighbour. One alone may be typed.
func markDataRows(lines []line) {
	for i := 1; i < len(lines); i++ {
		if isDataRow(lines[i].text) && isDataRow(lines[i-1].text) {
			markPasted(lines[i-1 : i+1])
		}
	}
}

// markBetweenPastes marks a few lines that stand between two pasted ones with
// no blank line. Answers between quoted lines are the user's, and so is Chinese.
func markBetweenPastes(lines []line) {
	const few = 3
	last := -1 // the last pasted line of this paragraph
	for i, l := range lines {
		switch {
		case l.blank() || hasHan(l.text) || hasPrefix(l.text, []string{">", "#"}) || markedLines(l.text) > 0:
			last = -1
		case l.pasted:
			if last >= 0 && i-last-1 <= few {
				markPasted(lines[last:i])
			}
			last = i
		}
	}
}

// markIntroduced marks what the user announces as somebody else's: a quotation
// of several lines, a line of output, or a paragraph of someone's words.
func markIntroduced(lines []line) {
	for i := 0; i < len(lines); i++ {
		if lines[i].pasted {
			continue
		}
		if n := quotationLength(lines[i:]); n > 0 {
			markPasted(lines[i : i+n])
			i += n - 1
			continue
		}
		rest := lines[i+1:]
		switch {
		case grammar.IntroducesSpeech(lines[i].text):
			markPasted(speech(skipBlank(rest)))
		case grammar.IntroducesOutput(lines[i].text):
			markOutput(skipBlank(rest))
		}
	}
}

// quotationLength counts the lines of a quotation that opens the first line and runs on.
func quotationLength(lines []line) int {
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}} {
		body, opens := strings.CutPrefix(strings.TrimSpace(lines[0].text), marks[0])
		if !opens || strings.Contains(body, marks[1]) {
			continue
		}
		for n := 1; n < len(lines); n++ {
			if strings.Contains(lines[n].text, marks[1]) {
				return n + 1
			}
		}
	}
	return 0
}

// speech returns the lines that somebody else wrote: one paragraph, or a
// document with headings up to the prompt's last paragraph.
func speech(lines []line) []line {
	if len(lines) == 0 || hasPrefix(lines[0].text, []string{">", `"`, pasteMarkStart}) {
		return nil // It has marks of its own.
	}
	document := strings.HasPrefix(lines[0].text, "#")
	end := len(lines)
	for i, l := range lines[:len(lines)-1] {
		if l.blank() && !lines[i+1].blank() {
			end = i
			if !document {
				break
			}
		}
	}
	return lines[:end]
}

// markOutput marks the first of the lines, unless it starts a list.
func markOutput(lines []line) {
	if len(lines) == 0 {
		return
	}
	if _, bullet := grammar.Unbullet(lines[0].text); !bullet {
		lines[0].pasted = true
	}
}

func skipBlank(lines []line) []line {
	for len(lines) > 0 && lines[0].blank() {
		lines = lines[1:]
	}
	return lines
}

func markPasted(lines []line) {
	for i := range lines {
		lines[i].pasted = true
	}
}
