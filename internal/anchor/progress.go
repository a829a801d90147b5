package anchor

import (
	"slices"
	"strings"

	txt "kedge/internal/text"
)

// Step is one entry of a plan or to-do list.
type Step struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	Done bool   `json:"done,omitempty"`
}

// Progress is how far the work has come.
type Progress struct {
	Steps   []Step   `json:"steps,omitempty"`
	Files   []string `json:"files,omitempty"`   // edited, the latest last
	Note    string   `json:"note,omitempty"`    // the gist of the last reply
	Earlier []string `json:"earlier,omitempty"` // earlier tasks, the latest last
}

const (
	maxSteps   = 20
	maxFiles   = 8
	maxEarlier = 3
	shortRunes = 80  // a step or an earlier task
	lineRunes  = 160 // an inferred task, a reply's gist or a path
)

// setTask moves on to a new task, and files the old one if it was answered.
func (a *Anchor) setTask(text string, by Source) {
	if same(text, a.Task) {
		if by == User {
			a.TaskSource = by
		}
		return
	}
	a.TaskStrays = 0
	// A model that rewords the task has not finished it.
	words := terms(normal(txt.Head(text, 500)))
	if reworded := by == Model && 2*len(missing(words, terms(normal(txt.Head(a.Task, 500))))) < len(words); reworded {
		a.Task, a.TaskSource = text, by
		return
	}
	if p := &a.Progress; a.TaskAnswered {
		p.Earlier = remember(p.Earlier, txt.Clip(a.Task, shortRunes), maxEarlier)
		p.Note = ""
		if !slices.ContainsFunc(p.Steps, func(s Step) bool { return !s.Done }) {
			p.Steps = nil
		}
	}
	a.Task, a.TaskSource, a.TaskAnswered = text, by, false
}

// remember puts s at the end of list, once, and keeps the last n.
func remember(list []string, s string, n int) []string {
	list = append(slices.DeleteFunc(list, func(old string) bool { return old == s }), s)
	return list[max(0, len(list)-n):]
}

// Answered records the user's answer to a model's question as a decision. It
// replaces an earlier answer to the same question.
func (a *Anchor) Answered(question, answer string) {
	if answer = txt.Gist(answer, lineRunes); answer == "" {
		return
	}
	if question = txt.Clip(txt.Tidy(question), lineRunes-40); question != "" {
		question += " → "
		a.Decisions = slices.DeleteFunc(a.Decisions, func(it Item) bool {
			return it.Source == Inferred && strings.HasPrefix(it.Text, question) && it.Text != question+answer
		})
	}
	_, _ = a.Add(Decision, question+answer, Inferred) // cannot fail: it is short, and older ones make room
}

// Approved records a Markdown plan that the user accepted: its title as a
// decision, and its list as the steps.
func (a *Anchor) Approved(plan string) {
	var title string
	var numbered, bulleted []Step
	for raw := range strings.Lines((&stripper{text: txt.Head(plan, 64<<10)}).strip()) {
		text, bullet := unbullet(strings.TrimPrefix(strings.TrimLeft(raw, "#"), "\ufeff"))
		text, done := strings.CutPrefix(strings.TrimPrefix(text, "[ ]"), "[x]")
		step := Step{Text: strings.TrimSpace(strings.ReplaceAll(text, "**", "")), Done: done}
		switch {
		case raw[0] == '>' || step.Text == "" || bullet && (raw[0] == ' ' || raw[0] == '\t'):
		case bullet && isDigit(strings.TrimLeft(raw, "# ")[0]):
			numbered = append(numbered, step)
		case bullet:
			bulleted = append(bulleted, step)
		case title == "":
			title = trimOpening(step.Text, planHeadings)
		}
	}
	steps := numbered
	if steps == nil {
		steps = bulleted
	}
	if steps != nil {
		a.Plan(steps)
	}
	if title == "" {
		for _, s := range a.Progress.Steps[:min(len(steps), len(a.Progress.Steps))] {
			title += s.Text + "; "
		}
	}
	if title = txt.Gist(strings.TrimSuffix(title, "; "), lineRunes); title != "" {
		_, _ = a.Add(Decision, a.say(approvedPlan)+title, Inferred) // cannot fail, as in Answered
	}
}

// Headings that any plan may have, and that say nothing about this one.
var planHeadings = cues{
	"implementation plan", "plan", "summary", "context", "overview", "steps", "实施计划", "计划", "方案", "步骤",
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
	step.ID, step.Text = txt.Clip(step.ID, shortRunes), txt.Clip(txt.Tidy(step.Text), shortRunes)
	steps := a.Progress.Steps
	if i := slices.IndexFunc(steps, func(s Step) bool { return s.ID != "" && s.ID == step.ID }); i >= 0 {
		if step.Text == "" {
			step.Text = steps[i].Text
		}
		steps[i] = step
		return
	}
	if step.Text == "" {
		return
	}
	if len(steps) >= maxSteps {
		done := slices.IndexFunc(steps, func(s Step) bool { return s.Done })
		if done < 0 {
			return // the steps that come next matter more than the last
		}
		steps = slices.Delete(steps, done, done+1)
	}
	steps = append(steps, step)
	a.Progress.Steps = steps
}

// Untrack removes the step with this ID.
func (a *Anchor) Untrack(id string) {
	id = txt.Clip(id, shortRunes)
	a.Progress.Steps = slices.DeleteFunc(a.Progress.Steps, func(s Step) bool { return s.ID != "" && s.ID == id })
}

// Edited records files that were changed.
func (a *Anchor) Edited(paths ...string) {
	for _, path := range paths {
		path = txt.Tidy(path)
		if runes := []rune(path); len(runes) > lineRunes {
			path = "…" + string(runes[len(runes)-lineRunes+1:])
		}
		if path != "" {
			a.Progress.Files = remember(a.Progress.Files, path, maxFiles)
		}
	}
}

// Replied keeps the gist of the model's reply, and notes that the task has had
// an answer, so that it never again reads as a fresh request.
func (a *Anchor) Replied(message string) {
	a.TaskAnswered = a.Task != ""
	if gist := txt.Gist(message, lineRunes); gist != "" {
		a.Progress.Note = gist
	}
}
