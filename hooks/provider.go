package hooks

import "kedge/internal/host"

// serverTakesToolContext reports whether text may go to the model on a tool
// event. If it may not, it waits for the next prompt or start.
func (s *step) serverTakesToolContext() bool {
	if !s.Host.SplitsCalls {
		return true
	}
	if s.session.Provider == "" { // A conversation never changes its provider.
		s.session.Provider = host.Transcript(s.session.Transcript).Provider()
	}
	if host.TakesSplitCalls(s.session.Provider, s.event.text("model")) {
		return true
	}
	s.explain("nothing is sent on a tool event: this provider may refuse text between a call and its output")
	return false
}
