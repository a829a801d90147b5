package hooks

import (
	"time"

	"kedge/internal/host"
	"kedge/state"
)

// noteForHandoff keeps what a later conversation needs to know of this one: when it
// began, and whether it ended on a usage limit, a /clear or an approved plan.
func (s *step) noteForHandoff() {
	if s.isSubagent() {
		return
	}
	notes := &s.session.Handoff
	switch s.event.Name {
	case host.UserPromptSubmit, host.Stop:
		notes.Limited = time.Time{}
		notes.Proposal = state.Proposal{}
		notes.Cleared = state.Clearing{}
		s.noteActive()
	case host.PreToolUse:
		if s.toolProposesPlan() {
			file := s.event.fields["tool_input"].Get("planFilePath").Str
			notes.Proposal = state.Proposal{Turn: s.event.text("prompt_id"), File: file}
			s.noteActive()
		}
	case host.PostToolUse:
		if s.toolProposesPlan() { // The user approved the plan, and kept the context.
			notes.Proposal = state.Proposal{}
		}
		s.noteActive()
	case host.SessionEnd:
		if s.event.text("reason") == "clear" && !notes.Began.IsZero() {
			// A /clear that the user types is a turn of its own, with another id.
			forPlan := notes.Proposal != state.Proposal{} && notes.Proposal.Turn == s.event.text("prompt_id")
			notes.Cleared = state.Clearing{At: s.now, Process: s.hostProcess(), ForPlan: forPlan}
			s.noteActive()
		}
	}
	if s.predecessor != nil {
		s.noteActive()
	}
}

// stopFailure handles a turn that an error of the model's server has ended.
func (s *step) stopFailure() {
	if s.isSubagent() || !host.IsUsageLimit(s.event.text("error")) {
		s.explain("the turn failed, but not on the conversation's usage limit")
		return
	}
	s.session.Handoff.Limited = s.now
	s.noteActive()
	s.explain("the conversation has met a usage limit; the next one in this project is offered a handoff")
}

// noteActive makes this the latest conversation of its project, once it is saved.
func (s *step) noteActive() {
	s.active = true
	if s.session.Handoff.Began.IsZero() {
		s.session.Handoff.Began = s.now
	}
}

// updateProjectIndex lists a conversation that was active as the latest of its project.
func (s *step) updateProjectIndex() error {
	if !s.active {
		return nil
	}
	return s.Store.NoteActive(s.session, s.now)
}

func (s *step) toolProposesPlan() bool {
	return host.ToolNamed(s.event.text("tool_name")).Role == host.ProposePlan
}

// isSubagent reports whether the event is a subagent's. In dsh a subagent has a conversation of its own.
func (s *step) isSubagent() bool { return s.event.Agent != "" || s.session.Agent(s.session.ID) != nil }
