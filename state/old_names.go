package state

import "time"

// Open is OpenChecked without its checks, for the tests that still call it.
func Open(dir string) *Store { return &Store{Dir: dir, Patience: 10 * time.Second} }

// Turn is the old name of NamedLock.
func (s *Store) Turn(name string) Lock { return s.NamedLock(name) }
