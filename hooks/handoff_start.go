package hooks

import (
	"fmt"
	"os"

	"kedge/internal/handoff"
	"kedge/internal/host"
	"kedge/state"
)

// considerHandoff is for a conversation that has just started. It carries on an
// approved plan, or else offers a handoff if one would help.
func (s *step) considerHandoff(cleared bool) {
	if !s.settings.Anchor.Enabled || s.isSubagent() {
		return
	}
	process := s.hostProcess()
	if cleared {
		before, found := handoff.ClearedIn(s.Store, s.session, process, s.now)
		if found && before.Handoff.Cleared.ForPlan {
			s.followPlan(before, host.ReadPlan(before.Handoff.Proposal.File))
			return
		}
	}
	clearedUnknown := cleared && process == ""
	if clearedUnknown && handoff.PlanAwaits(s.Store, s.session, s.now) {
		s.session.Handoff.Offer.Waiting = true
		return
	}
	s.offerHandoff(clearedUnknown)
}

// hostProcess names the host's process, or is "" if the host does not say.
func (s *step) hostProcess() string { return os.Getenv(s.Host.ProcessVariable) }

// opensWithPlan carries on the work of the conversation that proposed a plan, if
// message is the prompt with which the host has it implemented. It reports
// whether the host wrote message for that.
func (s *step) opensWithPlan(message string) bool {
	file := host.ApprovedPlanFile(message)
	if file == "" || !s.session.Handoff.Began.IsZero() || !s.settings.Anchor.Enabled {
		return false
	}
	plan := host.ReadPlan(file)
	planner, found := handoff.Proposer(s.Store, s.session, plan)
	if found {
		s.followPlan(planner, plan)
	}
	return found
}

// followPlan takes over from the conversation in which the user approved a plan.
func (s *step) followPlan(planner state.Recent, plan string) {
	// The user asked for all this before the first prompt here, so no rewind may take it back.
	now := s.session.Anchor.Now
	s.session.Anchor.Now = 0
	defer func() { s.session.Anchor.Now = now }()

	if err := s.takeOver(planner); err != nil {
		s.reply.notify(fmt.Sprintf(`the plan's rules were not carried over: %v. Send "handoff: %s" to try again`,
			err, handoff.ShortID(planner.ID)))
		return
	}
	s.session.Anchor.Approved(plan)
	line := s.localize("the approved plan keeps the anchor of %s", "已批准的计划沿用对话 %s 的锚点")
	s.reply.notify(fmt.Sprintf(line, handoff.ShortID(planner.ID)))
}

// offerHeldBack makes the offer that had to wait for the first prompt, unless
// that prompt has taken over already.
func (s *step) offerHeldBack() {
	waiting := s.session.Handoff.Offer.Waiting
	s.session.Handoff.Offer.Waiting = false
	if waiting && s.predecessor == nil {
		s.offerHandoff(true)
	}
}

// offerHandoff tells the user, and not the model, of a conversation that they may want to take over.
func (s *step) offerHandoff(clearedUnknown bool) {
	offer, found := handoff.Offer(s.Store, s.session, clearedUnknown, s.now)
	if !found {
		return
	}
	s.session.Handoff.Offer = state.Offer{Source: offer.ID, At: s.now}
	// This conversation has not shown yet which language the user writes.
	chinese := offer.Anchor.Chinese()
	var line string
	switch {
	case offer.Limited && chinese:
		line = "对话 %s（%s）因用量限制而中断。发送“接手：”即可在这里继续"
	case offer.Limited:
		line = `%s (%s) ended on a usage limit. Send "handoff:" to carry on here`
	case chinese:
		line = "对话 %s（%s）中固定的内容在这里不生效。发送“接手：”即可带过来"
	default:
		line = `the pins of %s (%s) do not hold here. Send "handoff:" to bring them back`
	}
	s.reply.notify(fmt.Sprintf(line, handoff.ShortID(offer.ID), handoff.Describe(offer.Recent)))
}
