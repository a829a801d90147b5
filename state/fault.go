package state

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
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

// faultLog returns the log of faults. It is a plain file, since a database may be what failed.
func (s *Store) faultLog() LogFile { return LogFile{filepath.Join(s.Dir, "faults.log"), maxFaultLog} }

// RecordFault saves a failure if it can. There is nobody to tell if it cannot.
func (s *Store) RecordFault(where string, cause error) {
	if os.MkdirAll(s.Dir, 0o700) != nil {
		return
	}
	const longestCause = 2000
	fault := Fault{At: time.Now(), Where: where, Cause: text.Head(text.Mask(cause.Error()), longestCause)}
	_ = json.NewEncoder(s.faultLog()).Encode(fault)
}

// crashFile is where the Go runtime writes why it had to end a process.
func (s *Store) crashFile() string { return filepath.Join(s.Dir, "crash.log") }

// RecordCrashes has the runtime save a failure that no code can catch, such as
// a lack of memory. It does nothing until the store has its folder.
func (s *Store) RecordCrashes() {
	// A later crash writes over an earlier one, which keeps the file small.
	file, err := os.OpenFile(s.crashFile(), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_ = debug.SetCrashOutput(file, debug.CrashOptions{})
}

// lastCrash returns the crash that RecordCrashes saved last, if there was one.
func (s *Store) lastCrash() (Fault, bool) {
	info, err := os.Stat(s.crashFile())
	if err != nil || info.Size() == 0 {
		return Fault{}, false
	}
	report, _ := os.ReadFile(s.crashFile())
	cause, _, _ := strings.Cut(string(report), "\n")
	return Fault{At: info.ModTime(), Where: "hook", Cause: "it crashed (" + text.Tidy(cause) + "); see " + s.crashFile()}, true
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
	if crash, crashed := s.lastCrash(); crashed {
		faults = append(faults, crash)
		slices.SortStableFunc(faults, func(a, b Fault) int { return a.At.Compare(b.At) })
	}
	return faults
}
