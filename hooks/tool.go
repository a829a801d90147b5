package hooks

import (
	"strings"

	"kedge/internal/host"
)

func (s *step) beforeTool() {
	s.guardCall()
	s.noteCaller()
	s.onTool(s.Host.ToolContext == host.PreToolUse)
}

func (s *step) afterTool() {
	s.liftByTool()
	if s.settings.Anchor.Enabled {
		s.noteProgress()
	}
	s.onTool(true)
}

// onTool does what both tool events have in common. takesContext says whether
// the host gives the model the context of this one.
func (s *step) onTool(takesContext bool) {
	// The model is at work, so the next SessionStart is a new one and no repeat.
	if strings.HasPrefix(s.session.LastEvent, host.SessionStart) {
		s.session.LastEvent = ""
	}
	if s.event.Agent != "" {
		s.agentActive()
	}
	if !takesContext || !s.serverTakesToolContext() {
		return
	}
	if s.event.Agent == "" {
		s.warnOfSettings()
		s.noticeJobs()
	}
	s.deliver()
}
