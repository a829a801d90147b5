package prompt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// A Pin is a line such as "rule: use tabs", which kedge takes exactly as written.
type Pin struct {
	Kind Kind
	Text string
}

// Kind says what a pin does. It is also the pin's English label.
type Kind string

// The kinds of pin.
const (
	Rule     Kind = "rule"
	Task     Kind = "task"
	Decision Kind = "decision"
	Drop     Kind = "drop"

	// ProjectRule pins a rule for every conversation in the project.
	ProjectRule Kind = "project rule"
	// Handoff takes over from another conversation. Its text is that conversation's id, or empty.
	Handoff Kind = "handoff"
)

var pinLabels = []struct {
	label string
	kind  Kind
}{
	{"rule", Rule}, {"规则", Rule}, {"規則", Rule},
	{"task", Task}, {"任务", Task}, {"任務", Task},
	{"decision", Decision}, {"决定", Decision}, {"決定", Decision},
	{"drop", Drop},
	{"project rule", ProjectRule}, {"project-rule", ProjectRule},
	{"项目规则", ProjectRule}, {"項目規則", ProjectRule}, {"專案規則", ProjectRule},
	{"handoff", Handoff}, {"接手", Handoff},
}

const (
	maxPins     = 200 // in one prompt
	maxProblems = 3
)

// takePins moves the pins from the blocks to p. It returns the rest as one
// text, with a mark for each paste.
func (p *Prompt) takePins(blocks []block) string {
	var rest strings.Builder
	for _, b := range blocks {
		switch b.kind {
		case typedBlock:
			p.takeTypedPins(b.text, &rest)
		case hostBlock:
			rest.WriteByte('\n')
		case doubtfulBlock:
			p.reportPinsIn(b.text)
			fallthrough
		case pastedBlock:
			rest.WriteString("\n" + pasteMark(strings.Count(b.text, "\n")+1) + "\n")
		}
	}
	if unread := len(p.Pins) - maxPins; unread > 0 {
		p.Pins = p.Pins[:maxPins]
		p.Problems = append(p.Problems, fmt.Sprintf("only the first %d pin lines of a prompt are read: %d were not", maxPins, unread))
	}
	return rest.String()
}

// takeTypedPins reads every line of a block, and writes what is no pin to rest.
func (p *Prompt) takeTypedPins(typed string, rest *strings.Builder) {
	above := ""
	below := typed
	for line := range strings.Lines(typed) {
		below = below[len(line):]
		pin, start, found := p.findPin(line)
		switch {
		case !found:
			rest.WriteString(line)
		case start == 0 && isSetting(above, line, pin):
			p.report(pin, "it looks like a key in pasted YAML")
			rest.WriteString(line)
		case pin.Kind == Handoff && !isHandoff(pin, above, below):
			p.reportHandoff()
			rest.WriteString(line)
		default:
			p.Pins = append(p.Pins, pin)
			rest.WriteString(line[:start] + "\n")
		}
		above = line
	}
}

// findPin looks for a pin at the start of a line, and then at the start of each
// sentence in it. It returns the pin and the offset of its label.
func (p *Prompt) findPin(line string) (pin Pin, start int, found bool) {
	if !hasColon(line) {
		return Pin{}, 0, false
	}
	pin, found = readPin(line)
	if found {
		return pin, 0, true
	}
	blanked := ""
	for i, r := range line {
		if r != ':' && r != '：' {
			continue
		}
		start, labelled := labelBefore(line[:i])
		if !labelled {
			continue
		}
		if blanked == "" {
			if isPasted(line) {
				break
			}
			blanked = grammar.BlankQuotes(line)
		}
		pin, found = readPin(line[start:])
		if !found || blanked[i] != line[i] {
			continue
		}
		if endsSentence(line[:start]) {
			return pin, start, true
		}
		if before, _ := utf8.DecodeLastRuneInString(line[:start]); strings.ContainsRune(spaces+",，(（", before) {
			p.report(pin, "it stands in the middle of a sentence")
		}
	}
	return Pin{}, 0, false
}

func hasColon(s string) bool { return strings.Contains(s, ":") || strings.Contains(s, "：") }

// labelBefore returns the start of the longest label that ends s.
func labelBefore(s string) (start int, found bool) {
	s = strings.TrimRight(s, "* ")
	start = len(s)
	for _, l := range pinLabels {
		at := len(s) - len(l.label)
		if 0 < at && at < start && strings.EqualFold(s[at:], l.label) {
			start = at
		}
	}
	return len(strings.TrimSuffix(s[:start], "**")), start < len(s)
}

// endsSentence reports whether a new sentence may start after s.
func endsSentence(s string) bool {
	trimmed := strings.TrimRight(s, " \u3000")
	last, _ := utf8.DecodeLastRuneInString(trimmed)
	spaced := len(trimmed) < len(s)
	return strings.ContainsRune("。！？；", last) || (spaced && strings.ContainsRune(".!?;", last))
}

// spaces are those that input methods and web pages leave around a label.
const spaces = " \t\u00a0\u200b\u3000"

// readPin reads a line that starts with a label and a colon.
func readPin(line string) (Pin, bool) {
	line, _ = grammar.Unbullet(strings.TrimLeft(line, spaces))
	line, bold := strings.CutPrefix(line, "**")
	for _, l := range pinLabels {
		if len(line) <= len(l.label) || !strings.EqualFold(line[:len(l.label)], l.label) {
			continue
		}
		rest := strings.TrimLeft(line[len(l.label):], "*"+spaces)
		colon, size := utf8.DecodeRuneInString(rest)
		if colon != ':' && colon != '：' {
			continue
		}
		rest = rest[size:]
		if bold {
			rest = strings.TrimPrefix(rest, "**")
		}
		pin := Pin{l.kind, strings.TrimSpace(rest)}
		if pin.Kind == Handoff {
			pin.Text = strings.Trim(pin.Text, "`\"'“”.。") // An id may be quoted, or end a sentence.
		}
		return pin, pin.Text != "" || pin.Kind == Handoff
	}
	return Pin{}, false
}

// isSetting reports whether what looks like a pin is a key in pasted YAML: it
// follows another key, and is indented or has a one-word value.
func isSetting(above, line string, pin Pin) bool {
	if _, isPin := readPin(above); isPin {
		return false
	}
	above, _ = grammar.Unbullet(above)
	key, value, isKey := strings.Cut(above, ":")
	if !isKey || key == "" || key[0] < 'a' || key[0] > 'z' || strings.Contains(key, " ") {
		return false
	}
	if line[0] == ' ' {
		return true
	}
	oneWordEach := !strings.Contains(strings.TrimSpace(value)+pin.Text, " ")
	return pin.Kind != Drop && pin.Kind != Handoff && pin.Text != "" && text.IsLetter(pin.Text[0]) && oneWordEach
}

// reportPinsIn reports the pins in a paste that may have swallowed the user's own lines.
func (p *Prompt) reportPinsIn(paste string) {
	if !hasColon(paste) {
		return
	}
	for line := range strings.Lines(paste) {
		if pin, found := readPin(line); found {
			p.report(pin, "it seems to be part of pasted text")
		}
	}
}

// report tells the user why a rule was not pinned. The other labels are common
// words in prose and in code, so they pass without a remark.
func (p *Prompt) report(pin Pin, reason string) {
	isRule := pin.Kind == Rule || pin.Kind == ProjectRule
	if !isRule || len(p.Problems) >= maxProblems {
		return
	}
	const shown = 60
	p.Problems = append(p.Problems, fmt.Sprintf(`"%s: %s" was not pinned, because %s. To pin it, send it on a line of its own`,
		pin.Kind, text.Gist(pin.Text, shown), reason))
}
