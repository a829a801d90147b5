package state

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func keep(t *testing.T, s *Store, thread, session string, originals ...string) {
	t.Helper()
	err := s.UpdateThread(thread, func(t *Thread) error {
		t.Session = session
		for _, id := range originals {
			t.AddOriginal(id, "text of "+id)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func wantOriginal(t *testing.T, s *Store, conversation, id string, found bool) {
	t.Helper()
	if text, err := s.Original(conversation, id); (found && text != "text of "+strings.ToLower(id)) ||
		(!found && (text != "" || err == nil)) {
		t.Errorf("%s of %q: %q, %v", id, conversation, text, err)
	}
}

// backdate makes the threads' files that much older, and returns their names.
func backdate(t *testing.T, s *Store, by time.Duration) []string {
	paths, _ := filepath.Glob(filepath.Join(s.Dir, threadsFolder, "*"))
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || os.Chtimes(path, time.Time{}, info.ModTime().Add(-by)) != nil {
			t.Fatal("cannot backdate", path)
		}
	}
	return paths
}

func TestOriginalsBelongToTheirConversation(t *testing.T) {
	s := newStore(t)
	keep(t, s, "main", "main", "a", "b")
	keep(t, s, "main", "main", "c")
	keep(t, s, "subagent", "main", "d")
	keep(t, s, "../other", "", "e")
	for _, id := range []string{"a", "B", "c", "d"} {
		wantOriginal(t, s, "main", id, true)
		wantOriginal(t, s, "../other", id, false)
	}
	wantOriginal(t, s, "main", "e", false)
	wantOriginal(t, s, "", "e", true)

	if err := os.WriteFile(s.file(threadsFolder, "main")+originalsSuffix, []byte("text of z"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantOriginal(t, s, "main", "a", false)
}

func TestOriginalsGoADayAfterTheLastRequest(t *testing.T) {
	s := newStore(t)
	keep(t, s, "A", "", "a")
	backdate(t, s, 23*time.Hour)
	keep(t, s, "A", "")
	backdate(t, s, 23*time.Hour)
	wantOriginal(t, s, "A", "a", true)

	backdate(t, s, time.Hour+time.Minute)
	keep(t, s, "A", "", "b") // too late to save the old ones
	wantOriginal(t, s, "A", "a", false)

	s.Prune(time.Now())
	backdate(t, s, day+time.Minute)
	s.Prune(time.Now())
	if left := backdate(t, s, 0); len(left) > 0 {
		t.Error(left)
	}
}

func TestExpiredOriginalIsNotServedFromAFreshFile(t *testing.T) {
	s := newStore(t)
	keep(t, s, "A", "", "a")
	err := s.update(s.file(threadsFolder, "A"), func(tx *bolt.Tx) error { // as when a backup is restored
		return put(tx, threadBucket, threadKey, Thread{ID: "A", Updated: time.Now().Add(-day)})
	})
	if err != nil {
		t.Fatal(err)
	}
	wantOriginal(t, s, "A", "a", false)
}
