package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"time"

	"kedge/state"
)

// openStore opens the store and checks it. It returns nil if the store cannot be opened.
func (e *exam) openStore() *state.Store {
	store, err := state.Open(e.StateDir)
	if err != nil {
		e.storeProblem(err)
		return nil
	}
	problems := store.Check()
	for _, problem := range problems {
		e.storeProblem(problem)
	}
	if len(problems) == 0 {
		e.ok("store", "%s", store.Dir)
	}
	return store
}

func (e *exam) storeProblem(problem error) {
	status, fix := remedy(problem)
	e.add(status, "store", fix, "%v", problem)
}

// remedy says how bad a fault of the store is, and what helps.
func remedy(err error) (Status, string) {
	switch {
	case errors.Is(err, state.ErrNoHome):
		return Fail, "set HOME or KEDGE_HOME, for the hosts too"
	case errors.Is(err, state.ErrOwner):
		return Fail, "give it back to yourself with `sudo chown -R`, and run kedge without sudo"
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
func (e *exam) faults(store *state.Store) {
	const window = 3 * 24 * time.Hour
	const shown = 3
	recent := slices.DeleteFunc(store.Faults(), func(f state.Fault) bool { return time.Since(f.At) > window })
	if len(recent) == 0 {
		e.ok("failures", "no hook has failed in the last 3 days")
		return
	}
	var latest []string
	for _, f := range recent[max(0, len(recent)-shown):] {
		cause, _, _ := strings.Cut(f.Cause, "\n")
		latest = append(latest, fmt.Sprintf("%s, %s: %s", e.Ago(f.At), f.Where, cause))
	}
	e.warn("failures", "remove the cause, then delete faults.log in "+store.Dir+", which has them all",
		"%d in the last 3 days; the latest:\n%s", len(recent), strings.Join(latest, "\n"))
}
