package state

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"kedge/internal/anchor"
)

const maxFaultLog = 64 << 10

// A Fault is a failure that a hook kept from its host, saved for `kedge doctor`.
type Fault struct {
	At    time.Time `json:"at"`
	Where string    `json:"where"`
	Cause string    `json:"cause"`
}

// Faults go to a plain file, since a database may be what failed.
func (s *Store) faultLog() string { return filepath.Join(s.Dir, "faults.log") }

// RecordFault saves a failure if it can. There is nobody to tell if it cannot.
func (s *Store) RecordFault(where string, cause error) {
	if s.Dir == "" || os.MkdirAll(s.Dir, 0o700) != nil {
		return
	}
	path := s.faultLog()
	if info, err := os.Stat(path); err == nil && info.Size() > maxFaultLog {
		_ = os.Rename(path, path+".1")
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer f.Close()
	text := cause.Error()
	_ = json.NewEncoder(f).Encode(Fault{time.Now(), where, anchor.Mask(text[:min(len(text), 2000)])})
}

// Faults returns the saved failures, oldest first.
func (s *Store) Faults() []Fault {
	var faults []Fault
	for _, path := range []string{s.faultLog() + ".1", s.faultLog()} {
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
