package hooks

import (
	"cmp"
	"math"
	"time"

	"kedge/internal/anchor"
	"kedge/internal/host"
)

// forkTurns is how long a fork's parent is sought. With Claude Code's
// --fork-session the transcript names it only during the first turn.
const forkTurns = 2

// beginFork starts the search for the parent of a new fork.
func (s *step) beginFork() {
	s.session.SeekParent = forkTurns
	s.session.Forked = s.now
	s.inherit()
}

// inherit gives a fork its parent's anchor as it was at the fork's point, once
// the transcript names the parent.
func (s *step) inherit() {
	if s.session.SeekParent == 0 {
		return
	}
	if s.event.Name == host.Stop {
		s.session.SeekParent--
	}
	// Only dsh's adapter sends forked_from.
	id := cmp.Or(s.event.text("forked_from"), host.Transcript(s.session.Transcript).Parent(s.session.ID))
	if id == "" || id == s.session.ID {
		s.explain("the fork's parent is not known yet")
		return
	}
	parent, err := s.Store.Session(id)
	if err == nil {
		err = parent.LoadRecord()
	}
	if err != nil {
		s.explain("the fork's parent cannot be read: %v", err)
		return
	}
	if !s.loadRecord() {
		return
	}
	if point, known := s.forkPoint(); known {
		parent.Anchor.Undo(anchor.Span{After: anchor.StampOf(point), Until: math.MaxInt64})
	}
	s.session.Anchor.Inherit(parent.Anchor)
	s.session.Reminded = s.session.Reminded || parent.Reminded
	s.session.SeekParent = 0
	s.session.Forked = time.Time{}
	s.explain("took over the anchor of %s", id)
}

// forkPoint returns the time up to which a fork shares its parent's history.
func (s *step) forkPoint() (point time.Time, known bool) {
	if at := s.event.fields["forked_at"].Int(); at > 0 { // Only dsh's adapter sends it.
		return time.UnixMilli(at), true
	}
	return host.Transcript(s.session.Transcript).ForkPoint(s.session.Forked)
}
