package state

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"kedge/internal/project"
)

// converse stores a conversation in the project at root, as a hook does.
func converse(t testing.TB, s *Store, root, id string) {
	t.Helper()
	must(t, s.UpdateSession(id, func(c *Session) error {
		c.Project = root
		c.Root = root
		return s.NoteActive(c, time.Now())
	}))
}

func recentIDs(t testing.TB, s *Store, root, except string) (ids []string) {
	t.Helper()
	found, err := s.RecentSessions(root, except, time.Time{}, 100)
	must(t, err)
	for _, c := range found {
		ids = append(ids, c.ID)
	}
	return ids
}

func TestRecentSessionsAreThoseOfOneProject(t *testing.T) {
	s := newStore(t)
	for _, id := range []string{"first", "moved", "pruned", "second", "asking", "first"} {
		converse(t, s, "/shop", id)
	}
	converse(t, s, "/blog", "moved")
	must(t, os.Remove(s.file(sessionsFolder, "pruned")))
	if got := recentIDs(t, s, "/shop", "asking"); !slices.Equal(got, []string{"first", "second"}) {
		t.Errorf("found %q", got)
	}
}

func TestTheIndexKeepsOnlyTheLatest(t *testing.T) {
	s := newStore(t)
	for i := range MaxRecent + 3 {
		converse(t, s, "/shop", fmt.Sprint(i))
	}
	got := recentIDs(t, s, "/shop", "")
	if len(got) != MaxRecent || got[MaxRecent-1] != "3" {
		t.Errorf("found %q", got)
	}
}

func TestOlderConversationsAreIndexedOnce(t *testing.T) {
	s := newStore(t)
	root := project.Root(t.TempDir())
	store := func(id string) {
		must(t, s.UpdateSession(id, func(c *Session) error {
			c.Project = root
			c.Anchor.Task = "Port the importer"
			return nil
		}))
	}
	store("older")
	store("old")
	converse(t, s, root, "new")
	must(t, s.IndexOlderSessions(""))
	store("not looked for")
	must(t, s.IndexOlderSessions(""))
	if got := recentIDs(t, s, root, ""); !slices.Equal(got, []string{"new", "old", "older"}) {
		t.Errorf("found %q", got)
	}
}

// BenchmarkRecentSessions finds a project's latest conversations when all that
// are stored belong to that project, which is the worst case.
func BenchmarkRecentSessions(b *testing.B) {
	for _, stored := range []int{100, 10_000} {
		s := newStore(b)
		converse(b, s, "/shop", "sample")
		sample, err := os.ReadFile(s.file(sessionsFolder, "sample"))
		must(b, err)
		for i := range stored {
			path := s.file(sessionsFolder, fmt.Sprint(i))
			must(b, os.WriteFile(path, sample, 0o600))
			must(b, s.index("/shop", filepath.Base(path), time.Now()))
		}
		must(b, s.setIndexedSince(time.Time{}))
		b.Run(fmt.Sprint(stored), func(b *testing.B) {
			for b.Loop() {
				must(b, s.IndexOlderSessions(""))
				_, err := s.RecentSessions("/shop", "", time.Time{}, 5)
				must(b, err)
			}
		})
	}
}
