package hooks

import (
	"fmt"
	"slices"
	"strings"

	"kedge/internal/guard"
	"kedge/internal/text"
	"kedge/state"
)

// stopCall denies the call, or has the host ask the user, and says which rule it breaks.
func (s *step) stopCall(b guard.Breach, stop state.Stop) {
	kind := "stop"
	reason := b.Reason()
	line := s.localize("stopped %s: it breaks %s %s. %s", "已拦下 %s：违反 %s %s。%s")
	if stop.Asked {
		kind = "question"
		question := s.localize(
			"kedge: %s would break your rule %s, %s. Nothing has run yet. Yes allows it for this turn.",
			"kedge：%s 会违反你的规则 %s %s。尚未执行。选 Yes 则本轮放行。")
		reason = fmt.Sprintf(question, s.describeDeed(b.Deed), b.Rule.ID, b.Rule.Quote())
		line = s.localize("asked about %s: it breaks %s %s. %s", "已询问 %s：违反 %s %s。%s")
		s.reply.Ask = reason
	} else {
		if !b.Rule.Firm {
			reason += " If those words do not forbid this, make the very same call again: it will run, and the user will be told."
		}
		s.reply.Block = reason
	}
	if !slices.ContainsFunc(s.session.Guard.Stops, s.isThisCall) {
		s.notifyOfBreach(line, b)
		s.logInjection(kind, fmt.Sprintf("%s breaks %s", b.Deed, b.Rule.ID), reason)
	}
}

// letThrough tells the user that a call which was denied once has now been allowed.
func (s *step) letThrough(b guard.Breach) {
	line := s.localize(
		"let %s through, since the model repeated it, though it may break %s %s. %s",
		"模型再次尝试，已放行 %s，但它可能违反 %s %s。%s")
	s.notifyOfBreach(line, b)
	s.logInjection("pass", fmt.Sprintf("the model repeated a call that %s had stopped", b.Rule.ID), b.Deed.String())
}

// notifyOfBreach fills in a line with the deed, the rule's ID and words, and how to be rid of the rule.
func (s *step) notifyOfBreach(format string, b guard.Breach) {
	const shownRunes = 80
	rule := b.Rule
	rule.Text = text.Clip(rule.Text, shownRunes)
	s.reply.notify(fmt.Sprintf(format, s.describeDeed(b.Deed), rule.ID, rule.Quote(), s.howToDrop(rule)))
}

// describeDeed leaves out the English verb for a user who writes Chinese.
func (s *step) describeDeed(deed guard.Deed) string {
	return s.localize(deed.String(), deed.Subject())
}

func (s *step) howToDrop(rule guard.Rule) string {
	switch {
	case strings.HasPrefix(rule.ID, "c"):
		return s.localize("To end the rule, remove it from anchor.rules in your settings.", "要取消它，请从设置的 anchor.rules 中删除。")
	case strings.HasPrefix(rule.ID, "p"):
		return s.localize("To end the rule, remove it from .kedge.toml.", "要取消它，请从 .kedge.toml 中删除。")
	}
	return fmt.Sprintf(s.localize(`To end the rule, send "drop: %s".`, `要取消它，请发送 "drop: %s"。`), rule.ID)
}
