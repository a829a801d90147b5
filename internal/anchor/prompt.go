package anchor

import (
	"slices"
	"strings"

	txt "kedge/internal/text"
)

// Prompt is a user's message, taken apart.
type Prompt struct {
	own     []line // what the user wrote in their own words, apart from pins
	pins    []pin
	unread  int    // pins past maxPins
	command string // the slash command that it starts with
	plan    string // a plan that the host sent on the user's approval
	machine bool
}

// A pin is a line such as "rule: text".
type pin struct {
	kind Kind
	text string
}

const (
	drop    Kind = "drop"
	maxPins      = 2 * maxPinned
)

var pinLabels = [...]pin{
	{Rule, "rule"}, {Task, "task"}, {Decision, "decision"}, {drop, "drop"},
	{Rule, "规则"}, {Task, "任务"}, {Decision, "决定"}, {Rule, "規則"}, {Task, "任務"}, {Decision, "決定"},
}

// How the prompts that hosts write begin. Nothing after these is the user's,
// whatever tags it opens or closes.
var machineOpenings = cues{
	"<task-notification", "<hook_prompt", "<teammate-message", "<subagent_notification", "# AGENTS.md instructions for",
	"Stop hook feedback:", "[Request interrupted by user", "This session is being continued from a previous conversation",
}

// Read separates the user's own words from pastes, code, logs and quotations.
func Read(text string) (p Prompt) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if machineOpenings.prefix(text) {
		return Prompt{machine: true}
	}
	// Codex's apps send an approved plan as a prompt, and put editor context before a request.
	if plan, ok := strings.CutPrefix(text, "PLEASE IMPLEMENT THIS PLAN:"); ok {
		return Prompt{plan: plan}
	}
	if strings.HasPrefix(text, "# ") {
		if _, request, ok := strings.Cut(text, "\n## My request"); ok {
			_, text, _ = strings.Cut(request, ":")
		}
	}
	p.command, text = cutCommand(text)
	s := stripper{text: text}
	free := s.strip()
	if free != text && !s.byUser && strings.Trim(free, "> \t\r\n") == "" {
		return Prompt{machine: true}
	}
	p.findPins(free)
	p.own = ownLines(window(free))
	return p
}

// cutCommand splits "/name args". A path is not a command.
func cutCommand(text string) (name, args string) {
	if !strings.HasPrefix(text, "/") {
		return "", text
	}
	end := strings.IndexAny(txt.Head(text, 80)+" ", " \t\r\n")
	if name = text[1:end]; name == "" || strings.ContainsAny(name, "/.*") {
		return "", text
	}
	return name, text[end:]
}

// findPins reads every line of text, however long it is.
func (p *Prompt) findPins(text string) {
	above, start, colon := "", 0, false
	for i := 0; i <= len(text); i++ {
		if i < len(text) && text[i] != '\n' && text[i] != '\r' {
			colon = colon || text[i] == ':' || text[i] == "："[0]
			continue
		}
		line := text[start:i]
		if colon && len(line) > len("rule:") {
			if found, ok := readPin(line); ok && len(p.pins) == maxPins {
				p.unread++
			} else if ok && !isSetting(above, line, found) {
				p.pins = append(p.pins, found)
			}
		}
		if line != "" || i == 0 || text[i-1] != '\r' {
			above = line
		}
		start, colon = i+1, false
	}
}

func readPin(line string) (pin, bool) {
	line, _ = unbullet(line)
	line, bold := strings.CutPrefix(line, "**")
	for _, label := range &pinLabels {
		n := len(label.text)
		if len(line) <= n || line[0]|0x20 != label.text[0]|0x20 || !strings.EqualFold(line[:n], label.text) {
			continue
		}
		rest := strings.TrimLeft(line[n:], "* ")
		text, ok := strings.CutPrefix(rest, ":")
		if !ok {
			text, ok = strings.CutPrefix(rest, "：")
		}
		if bold {
			text = strings.TrimPrefix(text, "**")
		}
		text = strings.TrimSpace(text)
		return pin{label.kind, text}, ok && text != ""
	}
	return pin{}, false
}

// isSetting reports whether what looks like a pin is a key in pasted YAML: it
// follows another key, and is indented or has a one-word value.
func isSetting(above, line string, found pin) bool {
	if _, ok := readPin(above); ok {
		return false
	}
	above, _ = unbullet(above)
	key, value, ok := strings.Cut(above, ":")
	if !ok || key == "" || key[0] < 'a' || key[0] > 'z' || strings.Contains(key, " ") {
		return false
	}
	return line[0] == ' ' || found.kind != drop && isLetter(found.text[0]) && !strings.Contains(strings.TrimSpace(value)+found.text, " ")
}

// Machine reports whether a host or kedge wrote the whole prompt.
func (p Prompt) Machine() bool { return p.machine }

// Pins reports whether the prompt holds a rule:, task:, decision: or drop: line.
func (p Prompt) Pins() bool { return len(p.pins) > 0 }

// Mentions reports whether the user's own words name keyword, in any letter
// case or width. A part of a path, identifier, command or quotation does not count.
func (p Prompt) Mentions(keyword string) bool {
	keyword = txt.Squeeze(fold(keyword))
	return slices.ContainsFunc(p.own, func(l line) bool { return mentions(l.text, keyword) }) ||
		slices.ContainsFunc(p.pins, func(n pin) bool { return n.kind != drop && mentions(txt.Head(n.text, 500), keyword) })
}

func mentions(text, keyword string) bool {
	text = txt.Squeeze(fold(text))
	if !strings.Contains(text, keyword) {
		return false
	}
	for _, q := range quotes { // a name may stand in quotes by itself
		text = strings.ReplaceAll(text, q.open+keyword+q.close, keyword)
	}
	text = veil(text)
	for from := 0; ; {
		i := index(text[from:], keyword)
		if i < 0 {
			return false
		}
		before, after := text[:from+i], text[from+i+len(keyword):]
		if !joinsLeft(before) && !joinsRight(strings.TrimPrefix(after, "-cli")) {
			return true
		}
		from += i + len(keyword)
	}
}

// joinsLeft and joinsRight report whether the text beside a word makes it part
// of a path or a longer name.
func joinsLeft(before string) bool {
	n := len(before)
	return n > 0 && strings.IndexByte(`./\-$=`, before[n-1]) >= 0 && !strings.HasSuffix(before, "..")
}

func joinsRight(after string) bool {
	return after != "" && (strings.IndexByte(`/\=`, after[0]) >= 0 || strings.HasPrefix(after, "()") ||
		len(after) > 1 && (after[0] == '.' || after[0] == '-') && isWord(after[1]))
}
