package hooks

import (
	"kedge/internal/anchor"
	"kedge/internal/host"
	"kedge/state"
)

func (s *step) sessionStart() {
	source := s.event.text("source")
	if s.event.Agent != "" {
		s.agent().Delivery.Lose(anchor.Compaction)
		s.deliver()
		return
	}
	if s.isRepeatedEvent() {
		return
	}
	switch source {
	case "compact":
		s.session.Delivery.Lose(anchor.Compaction)
		s.undoRewound()
	case "resume":
		s.session.Delivery.Lose(source)
		s.session.RewindChecks = resumeChecks
		s.undoRewound()
	case "fork":
		s.session.Delivery.Lose(source)
		s.beginFork()
	case "clear":
		s.session.ClearAnchor()
		s.session.Delivery = anchor.Delivery{}
		s.session.Reminded = false
		s.considerHandoff(true)
	case "startup":
		s.considerHandoff(false)
	}
	s.warnOfSettings()
	if s.predecessor != nil {
		s.deliverHandoff(host.ContextLimit)
		return
	}
	s.checkInOnJobs()
	s.deliver()
}

// beforeCompaction makes the next event that can carry context bring the anchor
// back, in case no SessionStart follows.
func (s *step) beforeCompaction() {
	s.delivery().Lose(anchor.Compaction)
	s.session.LastEvent = ""
	s.explain("the anchor is due again after the compaction")
}

func (s *step) stop() {
	if s.event.Agent != "" {
		s.agentStop()
		return
	}
	s.session.LastEvent = ""
	if s.settings.Anchor.Enabled {
		s.session.Anchor.Replied(s.event.text("last_assistant_message"))
		s.noteOffer()
		s.followRewind()
		s.explain("noted the gist of the reply")
	}
	s.session.Scheduled = nil
	for _, prompt := range s.event.fields["session_crons"].Get("#.prompt").Array() {
		s.session.Scheduled = append(s.session.Scheduled, state.Hash(prompt.Str))
	}
	s.closeLostAgents()
	s.holdForJobs()
}

// sessionEnd keeps the anchor and the jobs, which a resume needs.
func (s *step) sessionEnd() {
	s.session.End()
	s.session.LastEvent = ""
	for i := range s.session.Agents {
		s.session.Agents[i].Close()
	}
	s.explain("the conversation has ended; its anchor is kept for a resume")
}
