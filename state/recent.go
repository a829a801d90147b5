package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kedge/internal/project"
)

// Each project has an index of the conversations that were last active in it.
// The index is a folder of empty files, each named after a conversation's
// database and dated when that conversation was last active. Keeping it up
// takes one system call and no lock or sync. It never holds more than
// MaxRecent files, so reading it costs the same however much is stored.
const recentFolder = "recent"

// MaxRecent is how many conversations a project's index holds.
const MaxRecent = 32

// A Recent is a conversation that was found in its project's index.
type Recent struct {
	*Session
	Active time.Time // when it was last active
}

// NoteActive makes c the latest conversation of its project.
func (s *Store) NoteActive(c *Session, at time.Time) error {
	if c.Root == "" {
		return nil
	}
	return s.index(c.Root, filepath.Base(s.file(sessionsFolder, c.ID)), at)
}

// index dates the entry for a conversation's database, and makes the entry if need be.
func (s *Store) index(root, database string, at time.Time) error {
	folder := filepath.Join(projectFolder(root), recentFolder)
	entry := filepath.Join(s.Dir, folder, database)
	err := os.Chtimes(entry, at, at)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(entry), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(entry, nil, 0o600); err != nil {
		return err
	}
	if err := os.Chtimes(entry, at, at); err != nil {
		return err
	}
	entries, err := s.list(folder, isDatabase)
	for _, old := range entries[min(len(entries), MaxRecent):] {
		_ = os.Remove(old.path) // Another hook may have removed it first.
	}
	return err
}

// RecentSessions returns up to limit conversations of the project at root,
// latest first. It leaves out the one whose id is except, and those that were
// not active after since. Files that cannot be read are reported beside the rest.
func (s *Store) RecentSessions(root, except string, since time.Time, limit int) ([]Recent, error) {
	if root == "" {
		return nil, nil
	}
	entries, err := s.list(filepath.Join(projectFolder(root), recentFolder), isDatabase)
	errs := []error{err}
	var found []Recent
	for _, entry := range entries {
		if len(found) == limit || !entry.written.After(since) {
			break
		}
		path := filepath.Join(s.Dir, sessionsFolder, filepath.Base(entry.path))
		if path == s.file(sessionsFolder, except) {
			continue
		}
		c, err := s.readSession(path, "")
		errs = append(errs, err)
		// A conversation may have been pruned since, or resumed in another project.
		if err == nil && c.Stored() && project.Key(c.ProjectRoot()) == project.Key(root) {
			found = append(found, Recent{Session: c, Active: entry.written})
		}
	}
	return found, errors.Join(errs...)
}
