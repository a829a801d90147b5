package hooks

import (
	"slices"

	"kedge/internal/anchor"
	"kedge/state"
)

func (s *step) prompt() {
	// Without a turn's id, the same words twice may be two prompts.
	hasID := s.event.text("prompt_id") != "" || s.event.text("turn_id") != ""
	if s.event.Agent != "" || s.c.Agent(s.c.ID) != nil {
		s.explain("a subagent's prompt is not the user's")
		return
	}
	if hasID && s.repeated() {
		return
	}
	if !hasID {
		s.c.LastEvent = ""
	}
	text := s.event.text("prompt")
	prompt := anchor.Read(text)
	if prompt.Machine() || len(s.c.Scheduled) > 0 && slices.Contains(s.c.Scheduled, state.Hash(text)) {
		s.explain("a program wrote this prompt, so nothing is learned from it")
		s.noteAgentReport(text)
	} else {
		s.hear(prompt)
		s.remind(prompt)
	}
	s.warn()
	s.noticeJobs()
	s.deliver()
}

// hear begins a turn of the user's.
func (s *step) hear(prompt anchor.Prompt) {
	s.c.Command, s.c.Gate.Blocks = nil, 0
	s.c.Delivery.Prompts++
	if !s.settings.Anchor.Enabled {
		return
	}
	for _, problem := range s.c.Anchor.Hear(prompt, s.settings.Anchor.AutoExtract) {
		s.reply.notify(problem)
	}
	a := s.c.Anchor
	s.explain("the anchor holds the task %q, %d rules and %d decisions", a.Task, len(a.Rules), len(a.Decisions))
}
