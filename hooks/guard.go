package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kedge/internal/guard"
	"kedge/internal/host"
	"kedge/internal/text"
	"kedge/state"
)

// maxStops is how many stops are remembered within one turn.
const maxStops = 20

// policy returns the rules that the guard enforces in this conversation.
func (s *step) policy() guard.Policy {
	if !s.settings.Guard.Enabled || !s.settings.Anchor.Enabled {
		return guard.Policy{}
	}
	return s.session.Guard.Cache.Policy(s.wholeAnchor())
}

// guardCall denies a tool call that breaks a rule, or has the host ask the user about it.
func (s *step) guardCall() {
	policy := s.policy()
	if len(policy.Rules) == 0 {
		return
	}
	call := guard.ReadCall(s.Host, s.event.text("tool_name"), s.event.fields["tool_input"], s.event.Dir)
	breaches := slices.DeleteFunc(policy.Check(call, s.session.Project), s.isAllowed)
	if len(breaches) == 0 {
		s.explain("the call breaks none of the %d enforced rules", len(policy.Rules))
		return
	}
	stop := s.newStop(call, breaches)
	first := breaches[0] // of a firm rule, if any is
	if !stop.Asked && !first.Rule.Firm && s.wasDeniedBefore(stop) {
		stop.Allowed = true
		s.letThrough(first)
	} else {
		s.stopCall(first, stop)
	}
	s.rememberStop(stop)
}

func (s *step) newStop(call guard.Call, breaches []guard.Breach) state.Stop {
	// A shell tool's other input, such as a description, changes with each try.
	input := cmp.Or(call.Script, s.event.fields["tool_input"].Raw)
	stop := state.Stop{
		Input: state.Hash(input),
		Call:  s.event.text("tool_use_id"),
		Agent: s.event.Agent,
		Asked: s.session.Attended && s.Host.AttendedVariable != "",
	}
	for _, breach := range breaches {
		if key := breachKey(breach); !slices.Contains(stop.Breaches, key) {
			stop.Breaches = append(stop.Breaches, key)
		}
	}
	return stop
}

func breachKey(b guard.Breach) string {
	const length = 12
	return state.Hash(b.Rule.ID + " " + b.Deed.Target())[:length]
}

// isAllowed reports whether the same rule has given way for the same target in this turn.
func (s *step) isAllowed(breach guard.Breach) bool {
	key := breachKey(breach)
	for i := range s.session.Guard.Stops {
		stop := &s.session.Guard.Stops[i]
		if !slices.Contains(stop.Breaches, key) {
			continue
		}
		if stop.Asked && !stop.Allowed && !s.isThisCall(*stop) {
			stop.Allowed = host.Transcript(s.session.Transcript).Ran(stop.Agent, stop.Call)
		}
		if stop.Allowed {
			s.explain("rule %s has given way for %s in this turn", breach.Rule.ID, breach.Deed)
			return true
		}
	}
	return false
}

// isThisCall reports whether a stop was of the very call at hand, as when a hook is wired twice.
func (s *step) isThisCall(stop state.Stop) bool {
	return stop.Call != "" && stop.Call == s.event.text("tool_use_id")
}

// wasDeniedBefore reports whether the model has made the same call before in this turn, and was denied.
func (s *step) wasDeniedBefore(stop state.Stop) bool {
	return slices.ContainsFunc(s.session.Guard.Stops, func(old state.Stop) bool {
		return old.Input == stop.Input && old.Agent == stop.Agent && !s.isThisCall(old) && slices.Equal(old.Breaches, stop.Breaches)
	})
}

// rememberStop keeps the latest stop for each call's input.
func (s *step) rememberStop(stop state.Stop) {
	stops := slices.DeleteFunc(s.session.Guard.Stops, func(old state.Stop) bool {
		return old.Input == stop.Input && old.Agent == stop.Agent && !old.Allowed
	})
	stops = append(stops, stop)
	s.session.Guard.Stops = stops[max(0, len(stops)-maxStops):]
}

func (s *step) stopCall(b guard.Breach, stop state.Stop) {
	kind := "stop"
	reason := b.Reason()
	line := s.localize("stopped %s: it breaks %s %s. %s", "已拦下 %s：违反 %s %s。%s")
	if stop.Asked {
		kind = "question"
		reason = fmt.Sprintf(s.localize("kedge: %s would break your rule %s, %s. Nothing has run yet. Yes allows it for this turn.",
			"kedge：%s 会违反你的规则 %s %s。尚未执行。选 Yes 则本轮放行。"), s.describeDeed(b.Deed), b.Rule.ID, b.Rule.Quote())
		line = s.localize("asked about %s: it breaks %s %s. %s", "已询问 %s：违反 %s %s。%s")
		s.reply.Ask = reason
	} else {
		if !b.Rule.Firm {
			reason += " If those words do not forbid this, make the very same call again: it will run, and the user will be told."
		}
		s.reply.Block = reason
	}
	if !slices.ContainsFunc(s.session.Guard.Stops, s.isThisCall) {
		s.tellUser(line, b)
		s.logInjection(kind, fmt.Sprintf("%s breaks %s", b.Deed, b.Rule.ID), reason)
	}
}

func (s *step) letThrough(b guard.Breach) {
	s.tellUser(s.localize("let %s through, since the model repeated it, though it may break %s %s. %s", "模型再次尝试，已放行 %s，但它可能违反 %s %s。%s"), b)
	s.logInjection("pass", fmt.Sprintf("the model repeated a call that %s had stopped", b.Rule.ID), b.Deed.String())
}

// tellUser fills in a line with the deed, the rule's ID and words, and how to be rid of the rule.
func (s *step) tellUser(format string, b guard.Breach) {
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
