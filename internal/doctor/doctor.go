// Package doctor finds out why kedge does not work, and says what to do.
//
// Hooks hide their failures from the host, and hosts skip hooks without a word,
// so "installed" proves little. The checks run the written commands, ask Codex
// what it trusts, and look for traces of real use. They edit no host's files.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"time"

	"kedge/internal/config"
	"kedge/internal/install"
	"kedge/state"
)

// Status is the outcome of a check.
type Status string

// With Warn kedge may still work; with Fail some part of it does not.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// A Check is one finding. Unless it is OK it has a Fix.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// A Report is all findings on one side of a machine.
type Report struct {
	Version string  `json:"version"`
	Side    string  `json:"side"`
	OK      bool    `json:"ok"` // nothing failed
	Checks  []Check `json:"checks"`
}

// A Doctor examines the set-up as it is seen from Dir.
type Doctor struct {
	Version  string
	Dir      string
	Settings config.Settings
	Store    *state.Store
	// Ago words a time in the past.
	Ago func(time.Time) string
}

// An exam is one run of the checks.
type exam struct {
	Doctor
	machine install.Machine
	checks  []Check
}

func (e *exam) ok(name, format string, a ...any) { e.add(OK, name, "", format, a...) }

func (e *exam) add(status Status, name, fix, format string, a ...any) {
	e.checks = append(e.checks, Check{name, status, fmt.Sprintf(format, a...), fix})
}

// Run makes every check.
func (d Doctor) Run(ctx context.Context) Report {
	machine, err := install.Here()
	e := &exam{Doctor: d, machine: machine}
	e.settings()
	e.store()
	if err != nil {
		e.add(Fail, "hosts", "run kedge from your usual login", "%v", err)
	} else {
		e.hosts(ctx)
		e.proxy(ctx)
	}
	e.faults()
	e.route(ctx)
	failed := slices.ContainsFunc(e.checks, func(c Check) bool { return c.Status == Fail })
	return Report{d.Version, machine.Side, !failed, e.checks}
}

func (e *exam) settings() {
	for _, p := range e.Settings.Problems {
		e.add(Fail, "settings", fmt.Sprintf("correct it; until then the whole %s layer is left out", p.Layer), "%v", p)
	}
	if len(e.Settings.Problems) == 0 {
		e.ok("settings", "no mistakes; `kedge config` lists them")
	}
}

func (e *exam) store() {
	problems := e.Store.Check()
	for _, err := range problems {
		status, fix := remedy(err)
		e.add(status, "store", fix, "%v", err)
	}
	if len(problems) == 0 {
		e.ok("store", "%s", e.Store.Dir)
	}
}

// remedy says how bad a fault of the store is, and what helps.
func remedy(err error) (Status, string) {
	switch {
	case errors.Is(err, state.ErrNoHome):
		return Fail, "set HOME or KEDGE_HOME, for the hosts too"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return Fail, "the disk is full; free some space"
	case errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission):
		return Fail, "the folder is read-only; make it writable, or set KEDGE_HOME to one that is"
	case errors.Is(err, state.ErrLocked):
		return Fail, "end the stuck kedge process; its lock goes with it"
	case errors.Is(err, state.ErrNewer):
		return Fail, "run `kedge install` from the newest kedge"
	case errors.Is(err, state.ErrDamaged):
		return Warn, "delete the file, and pin again any rule that it held; if it recurs, check the disk"
	case errors.Is(err, state.ErrClock):
		return Warn, "set the clock right; if it is right now, nothing is lost"
	}
	return Fail, "check the folder and its disk, or set KEDGE_HOME to another"
}

// faults shows the last of what hooks kept from their hosts.
func (e *exam) faults() {
	const window, shown = 3 * 24 * time.Hour, 3
	recent := slices.DeleteFunc(e.Store.Faults(), func(f state.Fault) bool { return time.Since(f.At) > window })
	if len(recent) == 0 {
		e.ok("failures", "no hook has failed in the last 3 days")
		return
	}
	var latest []string
	for _, f := range recent[max(0, len(recent)-shown):] {
		cause, _, _ := strings.Cut(f.Cause, "\n")
		latest = append(latest, fmt.Sprintf("%s, %s: %s", e.Ago(f.At), f.Where, cause))
	}
	e.add(Warn, "failures", "remove the cause, then delete faults.log in "+e.Store.Dir+", which has them all",
		"%d in the last 3 days; the latest:\n%s", len(recent), strings.Join(latest, "\n"))
}
