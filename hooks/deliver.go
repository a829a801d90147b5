package hooks

import (
	"fmt"

	"kedge/internal/anchor"
	"kedge/internal/host"
	"kedge/state"
)

// delivery is what the model behind this event, main or subagent, was last told.
func (s *step) delivery() *state.Delivery {
	if s.event.Agent != "" {
		return &s.agent().Delivery
	}
	return &s.c.Delivery
}

// deliver sends the anchor if it is due. It comes last in a handler, and takes
// the room that is left.
func (s *step) deliver() {
	settings := s.settings.Anchor
	if !settings.Enabled {
		s.explain("no anchor: anchor.enabled is off")
		return
	}
	a, last := s.c.Anchor.With(settings.Rules, settings.ProjectRules), s.delivery()
	digest := a.Digest()
	reason := s.due(*last, digest)
	if reason == "" {
		s.explain("no anchor: nothing has changed, and no repeat is due")
		return
	}
	audience := anchor.Conversation
	if s.event.Agent != "" {
		audience = anchor.Subagent
	}
	text := a.Render(audience, anchor.Budget{Tokens: settings.MaxTokens, Bytes: host.ContextLimit - len(s.reply.Context) - 1})
	if text == "" && last.Digest != "" && last.Lost != "compaction" {
		text = anchor.Emptied
	}
	*last = state.Delivery{Digest: digest, At: s.now}
	if text == "" {
		s.explain("no anchor: it is empty")
		return
	}
	s.tell("anchor", reason, text)
}

// due says why the anchor should go out now, or "" if it should not. Injected
// text stays in the history, so each reason has to earn its cost.
func (s *step) due(last state.Delivery, digest string) string {
	every, refresh := s.settings.Anchor.EveryPrompts, s.settings.Anchor.Refresh
	onTool := s.event.Name == host.PreToolUse || s.event.Name == host.PostToolUse
	switch {
	case last.Lost != "":
		return "after " + last.Lost
	case digest != last.Digest:
		return "task, rules or decisions changed"
	case digest == "":
		return ""
	case s.event.Name == host.UserPromptSubmit && every > 0 && last.Prompts >= every:
		return fmt.Sprintf("%d prompts since the last one", last.Prompts)
	case onTool && refresh > 0 && s.now.Sub(last.At).Abs() >= refresh:
		return fmt.Sprintf("%v since the last one", refresh)
	}
	return ""
}
