package hooks

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/internal/anchor"
)

// noteProgress learns from a finished edit, plan, to-do or question tool.
func (s *step) noteProgress() {
	name, input, response := s.event.text("tool_name"), s.event.fields["tool_input"], s.event.fields["tool_response"]
	if strings.HasPrefix(response.Str, "Error: ") { // dsh reports failed calls here too
		return
	}
	if files := editedFiles(name, input); len(files) > 0 {
		for _, file := range files {
			s.c.Anchor.Edited(s.inProject(file))
		}
	} else if s.event.Agent != "" || !notePlan(&s.c.Anchor, name, input, response) {
		return // a subagent's to-do list is its own affair
	}
	s.explain("noted what %s did", name)
}

func editedFiles(tool string, input gjson.Result) (files []string) {
	switch tool {
	case "Edit", "Write", "NotebookEdit", "edit", "write":
		if path := cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str); path != "" {
			files = append(files, path)
		}
	case "apply_patch":
		for line := range strings.Lines(input.Get("command").Str) {
			switch verb, path, _ := strings.Cut(line, ": "); verb {
			case "*** Add File", "*** Update File", "*** Delete File", "*** Move to":
				files = append(files, strings.TrimSpace(path))
			}
		}
	}
	return files
}

// inProject shortens a path that lies in the project.
func (s *step) inProject(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.event.Dir, path)
	}
	if rel, err := filepath.Rel(s.c.Project, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// notePlan takes in a plan, to-do or question tool, and reports whether it was one.
func notePlan(a *anchor.Anchor, tool string, input, response gjson.Result) bool {
	switch tool {
	case "update_plan":
		a.Plan(steps(input.Get("plan"), "step"))
	case "TodoWrite", "todo_write":
		a.Plan(steps(input.Get("todos"), "content"))
	case "TaskCreate":
		a.Track(anchor.Step{ID: response.Get("task.id").String(), Text: input.Get("subject").Str})
	case "TaskUpdate":
		if id, status := input.Get("taskId").String(), input.Get("status").Str; status == "deleted" {
			a.Untrack(id)
		} else if status != "" {
			a.Track(anchor.Step{ID: id, Text: input.Get("subject").Str, Done: status == "completed"})
		}
	case "create_goal":
		_, _ = a.Add(anchor.Task, input.Get("objective").Str, anchor.Model) // a pinned task stays
	case "ExitPlanMode":
		a.Approved(response.Get("plan").Str)
	case "exit_plan_mode":
		a.Approved(input.Get("plan").Str)
	case "ask_user_question":
		for _, question := range input.Get("questions").Array() {
			for _, answer := range response.Get("answers").Array() {
				if answer.Get("id").Str == question.Get("id").Str {
					a.Answered(question.Get("question").Str, joined(answer.Get("[selected,custom]|@flatten")))
				}
			}
		}
	case "AskUserQuestion":
		for question, answer := range response.Get("answers").ForEach {
			a.Answered(question.Str, answer.String())
		}
	case "request_user_input":
		answers := gjson.Get(response.String(), "answers").Map()
		for _, question := range input.Get("questions").Array() {
			a.Answered(question.Get("question").Str, joined(answers[question.Get("id").Str].Get("answers")))
		}
	default:
		return false
	}
	return true
}

func joined(list gjson.Result) string {
	var texts []string
	for _, item := range list.Array() {
		texts = append(texts, item.Str)
	}
	return strings.Join(texts, ", ")
}

func steps(list gjson.Result, textField string) (steps []anchor.Step) {
	for _, item := range list.Array() {
		steps = append(steps, anchor.Step{Text: item.Get(textField).Str, Done: item.Get("status").Str == "completed"})
	}
	return steps
}
