package anchor

import "strings"

// Prompt is a user's message, taken apart.
type Prompt struct {
	own     []string
	pins    []pin
	machine bool
}

type pin struct {
	kind Kind
	text string
}

const drop Kind = "drop"

// Read separates the user's own words from pastes, code, logs and quotations.
func Read(text string) (p Prompt) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if strings.HasPrefix(text, "<") {
		return Prompt{machine: true}
	}
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		} else if !fenced {
			label, rest, _ := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
			switch fold(label) {
			case "rule", "规则":
				p.pins = append(p.pins, pin{Rule, rest})
			case "task", "任务":
				p.pins = append(p.pins, pin{Task, rest})
			case "decision", "决定":
				p.pins = append(p.pins, pin{Decision, rest})
			case "drop":
				p.pins = append(p.pins, pin{drop, rest})
			default:
				p.own = append(p.own, line)
			}
		}
	}
	return p
}

// Machine reports whether a program wrote the whole prompt.
func (p Prompt) Machine() bool { return p.machine }

// Pins reports whether the prompt holds a rule:, task:, decision: or drop: line.
func (p Prompt) Pins() bool { return len(p.pins) > 0 }

// Mentions reports whether the user's own words name keyword.
func (p Prompt) Mentions(keyword string) bool {
	return index(strings.ReplaceAll(fold(strings.Join(p.own, "\n")), ".codex", ""), fold(keyword)) >= 0
}

// Hear does to the anchor everything that a user's prompt does, and returns
// what the user should be told went wrong. Rules are inferred only if infer is set.
func (a *Anchor) Hear(p Prompt, infer bool) (problems []string) {
	own := strings.Join(p.own, " ")
	if l := language(own); l != "" {
		a.Language = l
	}
	if a.Task == "" && len(own) > 10 {
		a.setTask(Gist(own, lineRunes), Inferred)
	}
	for _, pin := range p.pins {
		var err error
		if pin.kind == drop {
			_, err = a.Drop(pin.text, User)
		} else {
			_, err = a.Add(pin.kind, pin.text, User)
		}
		if err != nil {
			problems = append(problems, err.Error())
		}
	}
	return problems
}
