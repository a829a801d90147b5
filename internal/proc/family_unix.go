//go:build unix

package proc

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// strayGrace is how long the processes that a root left running have to stop.
// It is short, since whoever waits for the root also waits for them.
const strayGrace = 500 * time.Millisecond

// An identity names one process for good: ids are reused, but not with the same start time.
type identity struct {
	pid     int
	started int64
}

// An entry is a live process, as the system lists it.
type entry struct {
	identity
	parent  int
	session int
}

// A family is the processes in a session or with a mark, and their descendants.
type family struct {
	session int    // 0: none
	mark    string // "": none
}

// end sends SIGTERM to the family, and SIGKILL to whatever is in it after grace.
// A process that a member starts in between, such as a hook that tidies up, may
// also run until then.
func (f family) end(grace time.Duration) {
	known := map[identity]bool{}
	left := f.members(known)
	send(left, syscall.SIGTERM)
	send(left, syscall.SIGCONT) // A stopped process acts on no signal until it continues.

	killAt := time.Now().Add(grace)
	giveUpAt := killAt.Add(Grace) // A process of another user cannot be killed.
	pause := 2 * time.Millisecond
	for len(left) > 0 && time.Now().Before(giveUpAt) {
		time.Sleep(pause)
		pause = min(2*pause, 100*time.Millisecond)
		left = f.members(known)
		if !time.Now().Before(killAt) {
			send(left, syscall.SIGKILL)
		}
	}
}

// members lists the family, without this process. It adds them to known, so that
// one whose parent has died since the last look still counts.
func (f family) members(known map[identity]bool) []int {
	var found []entry
	children := map[int][]entry{}
	for _, p := range processes() {
		if known[p.identity] || f.inSession(p) || f.hasMark(p) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	var pids []int
	for i := 0; i < len(found); i++ { // The list grows by each member's children.
		p := found[i]
		found = append(found, children[p.pid]...)
		known[p.identity] = true
		if p.pid != os.Getpid() {
			pids = append(pids, p.pid)
		}
	}
	return pids
}

func (f family) inSession(p entry) bool { return f.session != 0 && p.session == f.session }

func (f family) hasMark(p entry) bool {
	if f.mark == "" {
		return false
	}
	variables := strings.Split(string(environment(p.pid)), "\x00")
	return slices.Contains(variables, f.mark)
}

func send(pids []int, sig syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig)
	}
}
