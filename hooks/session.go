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
	if s.repeated() {
		return
	}
	switch source {
	case "compact":
		s.c.Delivery.Lose(anchor.Compaction)
		s.undoRewound()
	case "resume":
		s.c.Delivery.Lose(source)
		s.c.RewindChecks = resumeChecks
		s.undoRewound()
	case "fork":
		s.c.Delivery.Lose(source)
		s.beginFork()
	case "clear":
		s.c.ClearAnchor()
		s.c.Delivery = anchor.Delivery{}
		s.c.Reminded = false
		s.lookBack(true)
	case "startup":
		s.lookBack(false)
	}
	s.warn()
	if s.source != nil {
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
	s.c.LastEvent = ""
	s.explain("the anchor is due again after the compaction")
}

func (s *step) stop() {
	if s.event.Agent != "" {
		s.agentStop()
		return
	}
	s.c.LastEvent = ""
	if s.settings.Anchor.Enabled {
		s.c.Anchor.Replied(s.event.text("last_assistant_message"))
		s.noteOffer()
		s.followRewind()
		s.explain("noted the gist of the reply")
	}
	s.c.Scheduled = nil
	for _, prompt := range s.event.fields["session_crons"].Get("#.prompt").Array() {
		s.c.Scheduled = append(s.c.Scheduled, state.Hash(prompt.Str))
	}
	s.closeLostAgents()
	s.holdForJobs()
}

// sessionEnd keeps the anchor and the jobs, which a resume needs.
func (s *step) sessionEnd() {
	s.c.Ended = true
	s.c.LastEvent = ""
	for i := range s.c.Agents {
		s.c.Agents[i].Close()
	}
	s.explain("the conversation has ended; its anchor is kept for a resume")
}
