package state

import (
	"fmt"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	logBucket = "log"
	// LogLimit is how many injections a conversation keeps.
	LogLimit = 2000
)

// An Injection is one piece of text that kedge put in front of a model.
type Injection struct {
	At     time.Time `json:"at"`
	Event  string    `json:"event"`
	To     string    `json:"to,omitempty"` // a subagent or job; "" for the main thread
	Kind   string    `json:"kind"`         // anchor, reminder, jobs or review
	Reason string    `json:"reason"`
	Text   string    `json:"text"`
}

// Log records an injection. It is saved with the update that it is part of.
func (c *Session) Log(in Injection) { c.told = append(c.told, in) }

func appendLog[T any](tx *bolt.Tx, told []T) error {
	key := func(n uint64) string { return fmt.Sprintf("%016x", n) }
	for _, in := range told {
		b, err := tx.CreateBucketIfNotExists([]byte(logBucket))
		if err != nil {
			return err
		}
		n, err := b.NextSequence()
		if err != nil {
			return err
		}
		if n > LogLimit {
			if err := b.Delete([]byte(key(n - LogLimit))); err != nil {
				return err
			}
		}
		if err := put(tx, logBucket, key(n), in); err != nil {
			return err
		}
	}
	return nil
}

// Log returns what a conversation's models were told, oldest first.
func (s *Store) Log(id string) ([]Injection, error) {
	log := []Injection{}
	err := s.view(s.file(sessionsFolder, id), func(tx *bolt.Tx) error {
		return each(tx, logBucket, func(_ string, in Injection) { log = append(log, in) })
	})
	return log, err
}
