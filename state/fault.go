package state

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"kedge/internal/text"
)

const maxFaultLog = 64 << 10

// A Fault is a failure that a hook kept from its host, saved for `kedge doctor`.
type Fault struct {
	At    time.Time `json:"at"`
	Where string    `json:"where"`
	Cause string    `json:"cause"`
}

// Faults go to a plain file, since a database may be what failed.
func (s *Store) faultLog() LogFile { return LogFile{filepath.Join(s.Dir, "faults.log"), maxFaultLog} }

// RecordFault saves a failure if it can. There is nobody to tell if it cannot.
func (s *Store) RecordFault(where string, cause error) {
	if s.Dir == "" || os.MkdirAll(s.Dir, 0o700) != nil {
		return
	}
	const longestCause = 2000
	fault := Fault{At: time.Now(), Where: where, Cause: text.Head(text.Mask(cause.Error()), longestCause)}
	_ = json.NewEncoder(s.faultLog()).Encode(fault)
}

// Faults returns the saved failures, oldest first.
func (s *Store) Faults() []Fault {
	var faults []Fault
	for _, path := range []string{s.faultLog().previous(), s.faultLog().Path} {
		data, _ := os.ReadFile(path)
		for line := range bytes.Lines(data) {
			var f Fault
			if json.Unmarshal(line, &f) == nil {
				faults = append(faults, f)
			}
		}
	}
	return faults
}
