package state

import (
	"encoding/json"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	threadsFolder = "threads"
	threadBucket  = "thread"
	threadKey     = "state"
)

// keepThread is how long a thread is kept after its last request. It is short,
// since the originals may hold secrets.
const keepThread = day

// A Thread is one history that passes through the proxy. A conversation has
// one for itself and one for each subagent.
type Thread struct {
	ID      string          `json:"id"`
	Session string          `json:"session,omitempty"` // its conversation, if the client says
	Updated time.Time       `json:"updated"`
	Memory  json.RawMessage `json:"memory,omitempty"` // the proxy's own

	originals []original
}

// AddOriginal saves the text that a stub replaces, with the update that it is part of.
func (t *Thread) AddOriginal(id, text string) { t.originals = append(t.originals, original{id, text}) }

// UpdateThread records a request as one atomic step. change may run twice.
func (s *Store) UpdateThread(id string, change func(*Thread) error) error {
	path := s.file(threadsFolder, id)
	cutoff := time.Now().Add(-keepThread)
	s.pruneFile(path, cutoff)
	s.pruneFile(path+originalsSuffix, cutoff)
	return s.update(path, func(tx *bolt.Tx) error {
		t := &Thread{ID: id}
		if _, err := get(tx, threadBucket, threadKey, t); err != nil {
			return err
		}
		if err := change(t); err != nil {
			return err
		}
		if err := saveOriginals(tx, t.originals); err != nil {
			return err
		}
		t.Updated = time.Now()
		return put(tx, threadBucket, threadKey, t)
	})
}

// Threads returns the threads with a request in the last day, newest first.
// Files that cannot be read are reported beside the rest.
func (s *Store) Threads() ([]Thread, error) {
	s.PruneThreads(time.Now())
	return newest(s, threadsFolder, 0, func(path string) (t Thread, live bool, err error) {
		err = s.view(path, func(tx *bolt.Tx) error {
			_, err := get(tx, threadBucket, threadKey, &t)
			return err
		})
		return t, time.Since(t.Updated) < keepThread, err
	})
}

// PruneThreads removes the threads that have been silent for a day.
func (s *Store) PruneThreads(now time.Time) { s.prune(threadsFolder, now.Add(-keepThread)) }
