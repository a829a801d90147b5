package hooks

import (
	"slices"

	"kedge/internal/grammar"
	"kedge/internal/host"
	"kedge/internal/text"
	"kedge/state"
)

// liftByPrompt ends what the last turn allowed, and notes what the user's new words allow.
func (s *step) liftByPrompt(said *grammar.Reading) {
	last := s.session.Guard
	s.session.Guard.Stops = nil
	s.session.Guard.Offered = nil
	policy := s.policy()
	if len(policy.Rules) == 0 {
		return
	}
	s.session.Anchor.Leave.InPrompt = policy.Relevant(said.Permits())
	if said.IsYes() {
		s.session.Guard.Stops = slices.DeleteFunc(last.Stops, func(stop state.Stop) bool { return stop.Allowed })
		s.allowStops()
		s.session.Anchor.Allow(last.Offered)
	}
}

// allowStops lets all that was stopped pass for the rest of the turn.
func (s *step) allowStops() {
	for i := range s.session.Guard.Stops {
		s.session.Guard.Stops[i].Allowed = true
	}
}

// noteOffer remembers what the model's reply asks leave for, in case the user answers yes.
func (s *step) noteOffer() {
	if len(s.policy().Rules) > 0 {
		s.session.Guard.Offered = grammar.Offered(text.Mask(s.event.text("last_assistant_message")))
	}
}

// liftByTool takes in what the user allowed within the turn: a call that they
// were asked about, or whatever their answer to a question names.
func (s *step) liftByTool() {
	for i, stop := range s.session.Guard.Stops {
		if stop.Asked && s.isThisCall(stop) {
			s.session.Guard.Stops[i].Allowed = true
		}
	}
	tool := host.ToolNamed(s.event.text("tool_name"))
	if tool.Role != host.Question || len(s.policy().Rules) == 0 {
		return
	}
	for _, answer := range tool.Answers(s.event.fields["tool_input"], s.event.fields["tool_response"]) {
		s.session.Anchor.Allow(grammar.Answered(text.Mask(answer.Question), text.Mask(answer.Text)))
	}
}
