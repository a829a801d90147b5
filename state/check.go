package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// ErrClock marks state that is dated in the future.
var ErrClock = errors.New("dated in the future; the clock has jumped")

// Check tries the store as a hook would use it, and returns what is wrong: it
// cannot be written, or among the files in recent use one is locked, damaged,
// newer than this kedge or dated in the future.
func (s *Store) Check() []error {
	const recent = 50
	var problems []error
	report := func(err error) {
		if err != nil {
			problems = append(problems, err)
		}
	}
	quick := &Store{Dir: s.Dir, Patience: 2 * time.Second}
	probe := filepath.Join(s.Dir, sessionsFolder, "probe")
	report(quick.update(probe, func(*bolt.Tx) error { return nil }))
	if s.Dir == "" {
		return problems
	}
	_, _ = os.Remove(probe), os.Remove(probe+".lock")

	// Reading them sets aside those that are damaged.
	sessions, err := quick.Sessions(recent)
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		problems = append(problems, joined.Unwrap()...)
	}
	for _, c := range sessions {
		if time.Until(c.Updated) > time.Hour {
			report(fmt.Errorf("conversation %s is %w", c.ID, ErrClock))
			break
		}
	}
	for _, folder := range []string{"", sessionsFolder} {
		aside, _ := s.list(folder, func(name string) bool { return strings.Contains(name, damagedMark) })
		for _, f := range aside {
			report(fmt.Errorf("%s was %w and set aside; work went on without it, and it can be deleted", f.path, ErrDamaged))
		}
	}
	return problems
}
