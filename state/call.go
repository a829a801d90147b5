package state

import (
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"
)

const callsBucket = "calls"

// A Call is a use of one of kedge's tools as PreToolUse saw it. It is how the
// MCP server learns the conversation from a host that gives only the call's id.
type Call struct {
	Session  string    `json:"session"` // "": two conversations used this id at once
	Agent    string    `json:"agent,omitempty"`
	ReadOnly bool      `json:"read_only,omitempty"`
	At       time.Time `json:"at"`
}

func (s *Store) callsFile() string { return filepath.Join(s.Dir, "calls.db") }

// AnnounceCall records a call that is about to reach the MCP server.
func (s *Store) AnnounceCall(id string, call Call) error {
	return s.update(s.callsFile(), func(tx *bolt.Tx) error {
		var stale []string
		err := each(tx, callsBucket, func(key string, other Call) {
			age := call.At.Sub(other.At).Abs()
			if age > day {
				stale = append(stale, key) // it was denied, so nobody took it
			}
			// Some model relays number their calls, so ids do repeat.
			if key == Hash(id) && other.Session != call.Session && age < 10*time.Minute {
				call.Session = ""
			}
		})
		if err != nil {
			return err
		}
		for _, key := range stale {
			if err := tx.Bucket([]byte(callsBucket)).Delete([]byte(key)); err != nil {
				return err
			}
		}
		return put(tx, callsBucket, Hash(id), call)
	})
}

// TakeCall returns an announced call and forgets it. Its Session is empty if
// the conversation cannot be known.
func (s *Store) TakeCall(id string) (call Call, err error) {
	err = s.update(s.callsFile(), func(tx *bolt.Tx) error {
		if _, err := get(tx, callsBucket, Hash(id), &call); err != nil {
			return err
		}
		if call.Session == "" { // a clash stays, for the other of the two calls
			return ErrUnchanged
		}
		return tx.Bucket([]byte(callsBucket)).Delete([]byte(Hash(id)))
	})
	return call, err
}
