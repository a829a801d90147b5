package hooks

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/internal/anchor"
	"kedge/internal/folder"
	"kedge/internal/host"
)

// noteProgress learns from a finished edit, plan, to-do or question tool.
func (s *step) noteProgress() {
	tool := host.ToolNamed(s.event.text("tool_name"))
	input := s.event.fields["tool_input"]
	response := s.event.fields["tool_response"]
	if strings.HasPrefix(response.Str, "Error: ") { // dsh reports failed calls here too.
		return
	}
	for _, file := range tool.Files(input) {
		if file.Access != host.Reads {
			s.session.Anchor.Edited(s.inProject(file.Path))
			s.explain("noted that %s changed a file", tool.Name)
		}
	}
	if s.event.Agent != "" {
		return // A subagent's to-do list is its own affair.
	}
	before := s.wholeAnchor().Digest()
	if notePlan(&s.session.Anchor, tool, input, response) {
		s.session.Delivery.Witness(before, s.wholeAnchor().Digest(), s.now)
		s.explain("noted what %s did", tool.Name)
	}
}

// inProject shortens a path that lies in the project.
func (s *step) inProject(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.event.Dir, path)
	}
	if rel, below := folder.Rel(s.session.Project, path); below {
		return filepath.ToSlash(rel)
	}
	return path
}

// notePlan takes in a plan, to-do or question tool, and reports whether it was one.
func notePlan(a *anchor.Anchor, tool host.Tool, input, response gjson.Result) bool {
	field := input.Get(tool.Field)
	switch tool.Role {
	case host.SetSteps:
		var steps []anchor.Step
		for _, item := range field.Array() {
			steps = append(steps, anchor.Step{Text: item.Get(tool.StepField).Str, Done: item.Get("status").Str == "completed"})
		}
		a.Plan(steps)
	case host.AddStep:
		a.Track(anchor.Step{ID: response.Get("task.id").String(), Text: field.Str})
	case host.UpdateStep:
		updateStep(a, input.Get("taskId").String(), field.Str, input.Get("status").Str)
	case host.SetGoal:
		_, _ = a.Add(anchor.Task, field.Str, anchor.Model) // A pinned task stays.
	case host.ProposePlan:
		// Claude Code returns the plan as the user may have edited it.
		if approved := response.Get(tool.Field); approved.Exists() {
			field = approved
		}
		a.Approved(field.Str)
	case host.Question:
		for _, answer := range tool.Answers(input, response) {
			a.Answered(answer.Question, answer.Text)
		}
	default:
		return false
	}
	return true
}

func updateStep(a *anchor.Anchor, id, subject, status string) {
	switch status {
	case "":
	case "deleted":
		a.Untrack(id)
	default:
		a.Track(anchor.Step{ID: id, Text: subject, Done: status == "completed"})
	}
}
