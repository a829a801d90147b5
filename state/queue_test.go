package state

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"
)

func TestReaderDoesNotWaitForAWriter(t *testing.T) {
	s := newStore(t)
	must(t, pin(s, "one", "use tabs"))
	must(t, s.UpdateSession("one", func(*Session) error {
		if rules := rulesOf(t, s, "one"); len(rules) != 1 {
			t.Errorf("rules = %v", rules)
		}
		return nil
	}))
}

func TestCopyOfABusyDatabaseIsWhole(t *testing.T) {
	s := newStore(t)
	must(t, pin(s, "one", "first"))
	var writer sync.WaitGroup
	writer.Go(func() {
		for i := range 90 {
			if err := pin(s, "one", fmt.Sprint("rule ", i)); err != nil {
				t.Error(err)
			}
		}
	})
	for range 200 {
		c := new(Session)
		err := viewCopy(s.file(sessionsFolder, "one"), c.load)
		if err != nil && !errors.Is(err, errNoCopy) {
			t.Error(err)
		}
		if err == nil && len(c.Anchor.Rules) == 0 {
			t.Error("a copy has lost the rules")
		}
	}
	writer.Wait()
}

func TestWriterWaitsOutAQueueThatMoves(t *testing.T) {
	s := newStore(t)
	must(t, pin(s, "one", "first"))
	path := s.file(sessionsFolder, "one")
	release, err := Lock{path + ".lock"}.Take(t.Context())
	must(t, err)

	s.Patience = 300 * time.Millisecond
	saved := make(chan error)
	go func() { saved <- pin(s, "one", "second") }()
	for end := time.Now().Add(3 * s.Patience); time.Now().Before(end); {
		must(t, os.Chtimes(path, time.Time{}, time.Now()))
		time.Sleep(time.Millisecond)
	}
	release()
	must(t, <-saved)
}
