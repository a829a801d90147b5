package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// ErrClock marks state that is dated in the future.
var ErrClock = errors.New("dated in the future; the clock has jumped")

// checkedSessions is how many of the latest conversations Check opens.
const checkedSessions = 50

// Check tries the store as a hook would use it, and returns what is wrong.
func (s *Store) Check() []error {
	quick := &Store{Dir: s.Dir, Patience: 2 * time.Second}
	problems := []error{quick.checkWriting(), quick.checkOwners()}
	problems = append(problems, quick.checkSessions()...) // This sets damaged files aside.
	problems = append(problems, quick.checkSetAside()...)
	return slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

// checkWriting makes a database and removes it again.
func (s *Store) checkWriting() error {
	probe := filepath.Join(s.Dir, sessionsFolder, "probe")
	defer os.Remove(probe)
	defer os.Remove(probe + ".lock")
	return s.update(probe, func(*bolt.Tx) error { return nil })
}

// checkSessions finds the recent conversations that are locked, newer than this
// kedge or dated in the future.
func (s *Store) checkSessions() []error {
	files, err := s.list(sessionsFolder, isDatabase)
	problems := []error{err}
	var future error
	for _, f := range files[:min(len(files), checkedSessions)] {
		if f.size == 0 { // Its first writer has not begun.
			continue
		}
		c := new(Session)
		problems = append(problems, s.viewLocked(f.path, c.load))
		if time.Until(c.Updated) > time.Hour {
			future = fmt.Errorf("conversation %s is %w", c.ID, ErrClock)
		}
	}
	return append(problems, future)
}

// checkSetAside finds the files that were set aside as damaged.
func (s *Store) checkSetAside() []error {
	var problems []error
	folders := []string{"", sessionsFolder}
	projects, _ := os.ReadDir(filepath.Join(s.Dir, projectsFolder))
	for _, project := range projects {
		folders = append(folders, filepath.Join(projectsFolder, project.Name()))
	}
	for _, folder := range folders {
		aside, _ := s.list(folder, func(name string) bool { return strings.Contains(name, damagedMark) })
		for _, f := range aside {
			problems = append(problems,
				fmt.Errorf("%s was %w and set aside; work went on without it, and it can be deleted", f.path, ErrDamaged))
		}
	}
	return problems
}
