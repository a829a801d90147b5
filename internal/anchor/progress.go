package anchor

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/prompt"
	"kedge/internal/text"
)

// A Step is one entry of a plan or to-do list.
type Step struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	Done bool   `json:"done,omitempty"`
}

// Progress is how far the work has come.
type Progress struct {
	Steps   []Step   `json:"steps,omitempty"`
	StepsAt Stamp    `json:"steps_at,omitempty"` // when the steps last changed
	Files   []string `json:"files,omitempty"`    // edited, the latest last
	Note    string   `json:"note,omitempty"`     // the gist of the last reply that said something
	Earlier []string `json:"earlier,omitempty"`  // earlier tasks, the latest last
}

const (
	maxSteps   = 20
	maxFiles   = 8
	maxEarlier = 3
	shortRunes = 80  // a step or an earlier task
	lineRunes  = 160 // a line of a reply, or a path
)

// moveOn files a task that was worked on, and forgets what was only about it.
func (p *Progress) moveOn(task string) {
	p.Earlier = remember(p.Earlier, text.Clip(task, shortRunes), maxEarlier)
	p.Note = ""
	if !slices.ContainsFunc(p.Steps, func(s Step) bool { return !s.Done }) {
		p.Steps = nil
	}
}

// remember puts s at the end of list, once, and keeps the last n.
func remember(list []string, s string, n int) []string {
	list = slices.DeleteFunc(list, func(old string) bool { return old == s })
	list = append(list, s)
	return list[max(0, len(list)-n):]
}

// Answered records the user's answer to a model's question as a decision. It
// replaces an earlier answer to the same question.
func (a *Anchor) Answered(question, answer string) {
	const questionRunes = 120
	answer = text.Gist(answer, lineRunes)
	if answer == "" {
		return
	}
	question = text.Clip(text.Tidy(question), questionRunes)
	if question != "" {
		question += " → "
		for _, old := range slices.Clone(a.Decisions) {
			if old.Source == Inferred && strings.HasPrefix(old.Text, question) && old.Text != question+answer {
				a.remove(Removal{Item: old})
			}
		}
	}
	_, _ = a.Add(Decision, question+answer, Inferred) // It is short, and older ones make room.
}

// Approved records a Markdown plan that the user accepted: its title as a
// decision, and its list as the steps.
func (a *Anchor) Approved(plan string) {
	a.allowEdits()
	title, steps := readPlan(plan)
	if len(steps) > 0 {
		a.Plan(steps)
	}
	if title == "" {
		var texts []string
		for _, s := range steps[:min(len(steps), maxSteps)] {
			texts = append(texts, s.Text)
		}
		title = strings.Join(texts, "; ")
	}
	title = text.Gist(title, lineRunes)
	if title != "" {
		_, _ = a.Add(Decision, a.localize(approvedPlan)+title, Inferred) // It is short, and older ones make room.
	}
}

// readPlan returns a plan's first line of prose, and its numbered list or else its bullets.
func readPlan(plan string) (title string, steps []Step) {
	const longest = 64 << 10
	var numbered, bulleted []Step
	for raw := range strings.Lines(prompt.Prose(text.Head(plan, longest))) {
		unmarked := strings.TrimLeft(raw, "# \t\ufeff")
		words, bullet := grammar.Unbullet(unmarked)
		words, done := strings.CutPrefix(strings.TrimPrefix(words, "[ ]"), "[x]")
		step := Step{Text: strings.TrimSpace(strings.ReplaceAll(words, "**", "")), Done: done}
		nested := bullet && (raw[0] == ' ' || raw[0] == '\t')
		switch {
		case step.Text == "" || nested || raw[0] == '>':
		case bullet && '0' <= unmarked[0] && unmarked[0] <= '9':
			numbered = append(numbered, step)
		case bullet:
			bulleted = append(bulleted, step)
		case title == "":
			title = grammar.TrimPlanHeading(step.Text)
		}
	}
	if numbered != nil {
		return title, numbered
	}
	return title, bulleted
}

// Plan replaces the steps.
func (a *Anchor) Plan(steps []Step) {
	a.Progress.Steps = nil
	for _, s := range steps {
		a.Track(s)
	}
}

// Track adds a step, or updates the one with its ID. Empty Text keeps the old text.
func (a *Anchor) Track(step Step) {
	step.ID = text.Clip(step.ID, shortRunes)
	step.Text = text.Clip(text.Tidy(step.Text), shortRunes)
	p := &a.Progress
	if i := slices.IndexFunc(p.Steps, func(s Step) bool { return s.ID != "" && s.ID == step.ID }); i >= 0 {
		if step.Text == "" {
			step.Text = p.Steps[i].Text
		}
		p.Steps[i] = step
		p.StepsAt = a.Now
		return
	}
	if step.Text == "" {
		return
	}
	if len(p.Steps) >= maxSteps {
		done := slices.IndexFunc(p.Steps, func(s Step) bool { return s.Done })
		if done < 0 {
			return // The steps that come next matter more than the last.
		}
		p.Steps = slices.Delete(p.Steps, done, done+1)
	}
	p.Steps = append(p.Steps, step)
	p.StepsAt = a.Now
}

// Untrack removes the step with this ID.
func (a *Anchor) Untrack(id string) {
	id = text.Clip(id, shortRunes)
	a.Progress.Steps = slices.DeleteFunc(a.Progress.Steps, func(s Step) bool { return s.ID != "" && s.ID == id })
}

// Edited records files that were changed.
func (a *Anchor) Edited(paths ...string) {
	for _, path := range paths {
		path = text.Tidy(path)
		if runes := []rune(path); len(runes) > lineRunes {
			path = "…" + string(runes[len(runes)-lineRunes+1:])
		}
		if path != "" {
			a.Progress.Files = remember(a.Progress.Files, path, maxFiles)
		}
	}
}
