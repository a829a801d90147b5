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
//
//easyjson:json
type Injection struct {
	At     time.Time `json:"at"`
	Event  string    `json:"event"`
	To     string    `json:"to,omitempty"` // a subagent or job; "" for the main thread
	Kind   string    `json:"kind"`         // such as anchor, reminder, jobs or stop
	Reason string    `json:"reason"`
	Text   string    `json:"text"`
}

// Log records an injection. It is saved with the update that it is part of.
func (c *Session) Log(in Injection) { c.newLog = append(c.newLog, in) }

// appendLog adds entries to a file's log, and removes those before the last LogLimit.
func appendLog[T any](tx *bolt.Tx, entries []T) error {
	for _, entry := range entries {
		n, err := add(tx, logBucket, entry)
		if err != nil {
			return err
		}
		if n > LogLimit {
			if err := tx.Bucket([]byte(logBucket)).Delete([]byte(numberKey(n - LogLimit))); err != nil {
				return err
			}
		}
	}
	return nil
}

// add stores v after all other records of a bucket, and returns its number.
func add(tx *bolt.Tx, bucket string, v any) (uint64, error) {
	b, err := tx.CreateBucketIfNotExists([]byte(bucket))
	if err != nil {
		return 0, err
	}
	b.FillPercent = 1 // Records are added only at the end, so a page need keep no room.
	n, err := b.NextSequence()
	if err != nil {
		return 0, err
	}
	return n, put(tx, bucket, numberKey(n), v)
}

// numberKey writes a number so that keys sort as numbers do.
func numberKey(n uint64) string { return fmt.Sprintf("%016x", n) }

// Log returns what a conversation's models were told, oldest first.
func (s *Store) Log(id string) ([]Injection, error) {
	log := []Injection{}
	err := s.view(s.file(sessionsFolder, id), func(tx *bolt.Tx) error {
		return each(tx, logBucket, func(_ string, in Injection) { log = append(log, in) })
	})
	return log, err
}
