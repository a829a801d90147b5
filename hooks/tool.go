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

// onTool is what both tool events do. heard is whether the model would get context.
func (s *step) onTool(heard bool) {
	// The model is at work, so the next SessionStart is a new one and no repeat.
	if strings.HasPrefix(s.c.LastEvent, host.SessionStart) {
		s.c.LastEvent = ""
	}
	if s.event.Agent != "" {
		s.agentActive()
	}
	if !heard || !s.serverTakesToolContext() {
		return
	}
	if s.event.Agent == "" {
		s.warn()
		s.noticeJobs()
	}
	s.deliver()
}
