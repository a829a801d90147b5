//go:build unix

package proc

import (
	"bytes"
	"os"
	"syscall"
	"time"
)

// strayGrace is the grace of what a root left running, which nobody should have to wait for.
const strayGrace = 500 * time.Millisecond

// An identity names one process for good: ids are reused, but not with the same start time.
type identity struct {
	pid     int
	started int64
}

// An entry is a live process, as the system lists it.
type entry struct {
	identity
	parent, session int
}

// A family is the processes in a session or with a mark, and their descendants.
type family struct {
	session int    // 0: none
	mark    string // "": none
}

// end sends SIGTERM to the family, and SIGKILL to whatever is in it after grace.
// What a member starts in between, such as a hook that tidies up, has until then.
func (f family) end(grace time.Duration) {
	known := map[identity]bool{}
	left := f.members(known)
	send(left, syscall.SIGTERM)
	send(left, syscall.SIGCONT)
	began := time.Now()
	// Waiting stops in the end, since a process of another user cannot be killed.
	for pause := 2 * time.Millisecond; len(left) > 0 && time.Since(began) < grace+Grace; pause = min(2*pause, 100*time.Millisecond) {
		time.Sleep(pause)
		if left = f.members(known); time.Since(began) >= grace {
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
		if known[p.identity] || f.session != 0 && p.session == f.session || f.marks(p.pid) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	var pids []int
	for i := 0; i < len(found); i++ {
		p := found[i]
		found = append(found, children[p.pid]...)
		if known[p.identity] = true; p.pid != os.Getpid() {
			pids = append(pids, p.pid)
		}
	}
	return pids
}

func (f family) marks(pid int) bool {
	return f.mark != "" && bytes.Contains(append([]byte{0}, environment(pid)...), []byte("\x00"+f.mark+"\x00"))
}

func send(pids []int, sig syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig)
	}
}
