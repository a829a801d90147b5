package hooks

import (
	"time"

	"kedge/internal/host"
	"kedge/state"
)

// noteCourse keeps what a later conversation needs to know of this one: when it
// began, and whether it ended on a usage limit, a /clear or an approved plan.
func (s *step) noteCourse() {
	if s.isSubagent() {
		return
	}
	course := &s.c.Handoff
	switch s.event.Name {
	case host.UserPromptSubmit, host.Stop:
		course.Limited = time.Time{}
		course.Proposal = state.Proposal{}
		course.Cleared = state.Clearing{}
		s.noteActive()
	case host.PreToolUse:
		if s.toolProposesPlan() {
			file := s.event.fields["tool_input"].Get("planFilePath").Str
			course.Proposal = state.Proposal{Turn: s.event.text("prompt_id"), File: file}
			s.noteActive()
		}
	case host.PostToolUse:
		if s.toolProposesPlan() { // The user approved the plan, and kept the context.
			course.Proposal = state.Proposal{}
		}
		s.noteActive()
	case host.SessionEnd:
		if s.event.text("reason") == "clear" && !course.Began.IsZero() {
			// A /clear that the user types is a turn of its own, with another id.
			forPlan := course.Proposal != state.Proposal{} && course.Proposal.Turn == s.event.text("prompt_id")
			course.Cleared = state.Clearing{At: s.now, Process: s.hostProcess(), ForPlan: forPlan}
			s.noteActive()
		}
	}
	if s.source != nil {
		s.noteActive()
	}
}

// stopFailure handles a turn that an error of the model's server has ended.
func (s *step) stopFailure() {
	if s.isSubagent() || !host.IsUsageLimit(s.event.text("error")) {
		s.explain("the turn failed, but not on the conversation's usage limit")
		return
	}
	s.c.Handoff.Limited = s.now
	s.noteActive()
	s.explain("the conversation has met a usage limit; the next one in this project is offered a handoff")
}

// noteActive makes this the latest conversation of its project, once it is saved.
func (s *step) noteActive() {
	s.active = true
	if s.c.Handoff.Began.IsZero() {
		s.c.Handoff.Began = s.now
	}
}

// index lists a conversation that was active as the latest of its project.
func (s *step) index() error {
	if !s.active {
		return nil
	}
	return s.Store.NoteActive(s.c, s.now)
}

func (s *step) toolProposesPlan() bool {
	return host.ToolNamed(s.event.text("tool_name")).Role == host.ProposePlan
}

// isSubagent reports whether the event is a subagent's. In dsh a subagent has a conversation of its own.
func (s *step) isSubagent() bool { return s.event.Agent != "" || s.c.Agent(s.c.ID) != nil }
