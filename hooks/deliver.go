package hooks

import (
	"kedge/internal/anchor"
	"kedge/internal/host"
)

// delivery is what the model behind this event, main or subagent, was last told.
func (s *step) delivery() *anchor.Delivery {
	if s.event.Agent != "" {
		return &s.agent().Delivery
	}
	return &s.session.Delivery
}

// wholeAnchor is the conversation's anchor with the rules from the settings.
func (s *step) wholeAnchor() anchor.Anchor {
	return s.session.Anchor.With(s.settings.Anchor.Rules, s.settings.Anchor.ProjectRules)
}

// loadRecord reads the user's words, and reports whether it could. Without
// them the rules must still go out.
func (s *step) loadRecord() bool {
	err := s.session.LoadRecord()
	if err != nil {
		s.explain("the record cannot be read: %v", err)
	}
	return err == nil
}

// deliver sends the anchor if it is due. It comes last in a handler, and takes
// the room that is left.
func (s *step) deliver() {
	settings := s.settings.Anchor
	if !settings.Enabled {
		s.explain("no anchor: anchor.enabled is off")
		return
	}
	last := s.delivery()
	reason := last.Due(s.wholeAnchor(), s.schedule(), s.now)
	if reason == "" {
		s.explain("no anchor: the model has seen all that changed, and no repeat is due")
		return
	}
	to := anchor.Conversation
	if s.event.Agent != "" {
		to = anchor.Subagent
	}
	if last.Audience(to) != anchor.Refresh {
		s.loadRecord()
	}
	budget := anchor.Budget{
		Tokens:       settings.MaxTokens,
		RecordTokens: settings.RecordTokens,
		Bytes:        max(1, host.ContextLimit-len(s.reply.Context)-len("\n")),
		Kept:         s.Host.KeptPrompts,
	}
	rendered := last.Send(s.wholeAnchor(), to, budget, s.now)
	if rendered == "" {
		s.explain("no anchor: it is empty")
		return
	}
	s.inject("anchor", reason, rendered)
}

// schedule says which repeats this event may carry. A prompt counts prompts, and
// a tool event counts time, since a long turn has no prompts.
func (s *step) schedule() anchor.Schedule {
	switch s.event.Name {
	case host.UserPromptSubmit:
		return anchor.Schedule{Prompts: s.settings.Anchor.EveryPrompts}
	case host.PreToolUse, host.PostToolUse:
		return anchor.Schedule{Time: s.settings.Anchor.Refresh}
	}
	return anchor.Schedule{}
}
