package hooks

import (
	"slices"

	"kedge/internal/anchor"
	"kedge/internal/host"
	"kedge/internal/prompt"
	"kedge/state"
)

func (s *step) prompt() {
	if s.isSubagent() {
		s.explain("a subagent's prompt is not the user's")
		return
	}
	// Without a turn's id, the same words twice may be two prompts.
	if s.event.text("prompt_id") == "" && s.event.text("turn_id") == "" {
		s.session.LastEvent = ""
	} else if s.isRepeatedEvent() {
		return
	}
	s.followRewind()

	message := s.event.text("prompt")
	p := prompt.Read(message)
	scheduled := len(s.session.Scheduled) > 0 && slices.Contains(s.session.Scheduled, state.Hash(message))
	forPlan := s.opensWithPlan(message)
	if p.Machine || scheduled || forPlan {
		s.explain("a program wrote this prompt, so nothing is learned from it")
		s.session.Anchor.Volume += p.Size
		s.noteAgentReport(message)
	} else {
		s.beginTurn()
		s.handOff(p)
		s.learn(p)
		s.liftByPrompt(p.Reading)
		s.remind(p)
	}
	s.offerHeldBack()
	s.warnOfSettings()
	if s.predecessor != nil {
		s.deliverHandoff(host.ContextLimit)
		return
	}
	s.noticeJobs()
	s.deliver()
}

// beginTurn resets what is counted for each turn of the user's.
func (s *step) beginTurn() {
	s.session.Gate.Blocks = 0
	s.session.Delivery.Prompts++
}

// learn takes the user's prompt into the anchor, and tells the user what that changed.
func (s *step) learn(p prompt.Prompt) {
	settings := s.settings.Anchor
	if !settings.Enabled {
		return
	}
	if slices.ContainsFunc(p.Pins, func(pin prompt.Pin) bool { return pin.Kind == prompt.Drop }) {
		s.loadRecord()
	}
	before := s.wholeAnchor().Digest()
	learned := s.session.Anchor.Learn(p, anchor.Options{Rules: settings.AutoExtract, Words: settings.RecordTokens > 0})
	if settings.RecordTokens == 0 {
		s.session.ForgetRecord()
	}

	learned = s.changeProjectRules(p, learned)

	s.announce(learned.Changes)
	s.offerProjectRules(learned.Changes)
	for _, problem := range learned.Problems {
		s.reply.notify(problem)
	}
	if len(p.Pins) == 0 {
		s.session.Delivery.Witness(before, s.wholeAnchor().Digest(), s.now)
	} else if err := s.wholeAnchor().CheckRoom(host.ContextLimit); err != nil {
		s.reply.notify(err.Error())
	}
	a := s.session.Anchor
	s.explain("the anchor holds %d rules and %d decisions, and is about %q", len(a.Rules), len(a.Decisions), a.Subject())
}
