package hooks

import (
	"slices"
	"strings"
	"time"

	"kedge/internal/host"
	"kedge/state"
)

func (s *step) beforeTool() {
	// A run of kedge from the shell looks the same whether the user typed it or
	// the model did, but only the model's passes through here.
	if strings.Contains(strings.ToLower(s.event.fields["tool_input"].Get("command").Str), "kedge") {
		s.c.Command = &state.Command{ReadOnly: s.event.readOnly()}
	}
	if tool := s.event.text("tool_name"); s.settings.Review.OnPlan && (tool == "ExitPlanMode" || tool == "exit_plan_mode") {
		if plan := s.event.fields["tool_input"].Get("plan").Str; plan != "" {
			s.askReview(plan)
		}
	}
	s.onTool(s.Host.ToolContext == host.PreToolUse)
}

func (s *step) afterTool() {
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

// announceCall ties a call of one of kedge's own tools to its conversation, for
// a host that tells the MCP server only the call's id.
func (h Handler) announceCall(e Event) error {
	name, id := e.text("tool_name"), e.text("tool_use_id")
	if e.Name != host.PreToolUse || h.Host.Meta.Session != "" || id == "" || !strings.HasPrefix(name, "mcp__") {
		return nil
	}
	tool := name[strings.LastIndex(name, "__")+2:] // users name the server as they like
	if !slices.Contains([]string{"wsl_codex", "codex_job", "codex_review", "anchor", "recall"}, tool) {
		return nil
	}
	return h.Store.AnnounceCall(id, state.Call{Session: e.Session, Agent: e.Agent, ReadOnly: e.readOnly(), At: time.Now()})
}
