package hooks

import (
	"cmp"
	"slices"

	"kedge/internal/anchor"
	"kedge/internal/host"
)

// forkTurns is how long a fork's parent is sought. With Claude Code's
// --fork-session the transcript names it only during the first turn.
const forkTurns = 2

// inherit gives a fork its parent's anchor, once the transcript names the parent.
func (s *step) inherit() {
	if s.c.SeekParent == 0 {
		return
	}
	if s.event.Name == host.Stop {
		s.c.SeekParent--
	}
	id := cmp.Or(s.event.text("forked_from"), host.Transcript(s.c.Transcript).Parent(s.c.ID)) // only dsh says
	if id == "" || id == s.c.ID {
		s.explain("the fork's parent is not known yet")
		return
	}
	parent, err := s.Store.Session(id)
	if err != nil {
		s.explain("the fork's parent cannot be read: %v", err)
		return
	}
	s.c.Anchor = merged(parent.Anchor, s.c.Anchor)
	s.c.Reminded = s.c.Reminded || parent.Reminded
	s.c.SeekParent = 0
	s.explain("took over the anchor of %s", id)
}

// merged puts what a fork has learned so far on top of its parent's anchor. Pins
// win over the rest, and if they do not all fit, the fork's win.
func merged(parent, fork anchor.Anchor) anchor.Anchor {
	if fork.TaskSource == anchor.User || fork.Task != "" && parent.TaskSource != anchor.User {
		parent.Task, parent.TaskSource, parent.TaskAnswered = fork.Task, fork.TaskSource, fork.TaskAnswered
	}
	own := slices.DeleteFunc(slices.Clone(fork.Rules), func(rule anchor.Item) bool { return rule.ForNow })
	for kind, items := range map[anchor.Kind][]anchor.Item{anchor.Rule: own, anchor.Decision: fork.Decisions} {
		for _, item := range items {
			if _, err := parent.Add(kind, item.Text, item.Source); err != nil && item.Source == anchor.User {
				return fork
			}
		}
	}
	return parent
}
