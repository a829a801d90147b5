package state

import (
	"os"
	"path/filepath"
	"time"
)

// indexedSinceFile holds a time. Conversations last written before that time
// may be missing from the indexes, because kedge 0.1.0 kept none.
const indexedSinceFile = "indexed-since"

// IndexOlderSessions adds the conversations that kedge 0.1.0 stored to their
// projects' indexes, latest first. It stops after a few seconds, and the next
// call goes on from there. Once all are in, a call reads one small file. The
// conversation whose id is except is left out, since the caller may hold its lock.
func (s *Store) IndexOlderSessions(except string) error {
	const longestRun = 3 * time.Second
	deadline := time.Now().Add(longestRun)
	since, known := s.indexedSince()
	if known && since.IsZero() {
		return nil
	}
	files, err := s.list(sessionsFolder, isDatabase)
	if err != nil || len(files) == 0 {
		return err
	}
	added := map[string]int{}
	for _, file := range files {
		if (known && file.written.After(since)) || file.path == s.file(sessionsFolder, except) {
			continue
		}
		if time.Now().After(deadline) {
			return s.setIndexedSince(file.written)
		}
		c, err := s.readSession(file.path, "")
		if err != nil {
			continue // Doctor reports it.
		}
		indexedByHooks := !c.Handoff.Began.IsZero()
		if indexedByHooks || !c.Anchor.HoldsWork() {
			continue
		}
		root := c.ProjectRoot()
		if root == "" || added[root] == MaxRecent {
			continue
		}
		added[root]++
		if err := s.index(root, filepath.Base(file.path), c.Updated); err != nil {
			return err
		}
	}
	return s.setIndexedSince(time.Time{})
}

func (s *Store) indexedSince() (since time.Time, known bool) {
	data, _ := os.ReadFile(filepath.Join(s.Dir, indexedSinceFile))
	err := since.UnmarshalText(data)
	return since, err == nil
}

func (s *Store) setIndexedSince(since time.Time) error {
	return os.WriteFile(filepath.Join(s.Dir, indexedSinceFile), []byte(since.Format(time.RFC3339Nano)), 0o600)
}
