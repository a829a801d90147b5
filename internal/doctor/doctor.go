// Package doctor finds out why kedge does not work, and says what to do.
//
// Hooks hide their failures from the host, and hosts skip hooks without a word,
// so "installed" proves little. The checks run the written commands, ask the hosts
// what they load and trust, and look for traces of real use. They edit no host's files.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kedge/internal/config"
	"kedge/internal/install"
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
	StateDir string // the store's folder, or "" if there is no home
	Settings config.Settings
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

func (e *exam) warn(name, fix, format string, a ...any) { e.add(Warn, name, fix, format, a...) }

func (e *exam) fail(name, fix, format string, a ...any) { e.add(Fail, name, fix, format, a...) }

func (e *exam) add(status Status, name, fix, format string, a ...any) {
	e.checks = append(e.checks, Check{Name: name, Status: status, Detail: fmt.Sprintf(format, a...), Fix: fix})
}

// Run makes every check.
func (d Doctor) Run(ctx context.Context) Report {
	machine, err := install.Here()
	e := &exam{Doctor: d, machine: machine}
	e.settings()
	store := e.openStore()
	if err != nil {
		e.fail("hosts", "run kedge from your usual login", "%v", err)
	} else {
		e.hosts(ctx)
		e.proxy(ctx)
	}
	if store != nil {
		e.faults(store)
	}
	e.delegation(ctx)
	failed := slices.ContainsFunc(e.checks, func(c Check) bool { return c.Status == Fail })
	return Report{Version: d.Version, Side: machine.Side, OK: !failed, Checks: e.checks}
}

func (e *exam) settings() {
	for _, p := range e.Settings.Problems {
		e.fail("settings", fmt.Sprintf("correct it; until then the whole %s layer is left out", p.Layer), "%v", p)
	}
	if len(e.Settings.Problems) == 0 {
		e.ok("settings", "no mistakes; `kedge config` lists them")
	}
}
