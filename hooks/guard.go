package hooks

import (
	"cmp"
	"slices"

	"kedge/internal/guard"
	"kedge/internal/host"
	"kedge/state"
)

// maxStops is how many stops are remembered within one turn.
const maxStops = 20

// policy returns the rules that the guard enforces in this conversation.
func (s *step) policy() guard.Policy {
	if !s.settings.GuardIsOn() {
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
	first := breaches[0] // The breaches of firm rules come first.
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
