package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// executable returns a path to this program, even if an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes this process the parent of its orphaned descendants, and
// returns the attributes for a child that is to end when this process does.
func adoptOrphans() (attr *syscall.SysProcAttr, ok bool) {
	err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}, err == nil
}

// processes lists the live processes.
func processes() []entry {
	var all []entry
	dirs, _ := os.ReadDir("/proc")
	for _, dir := range dirs {
		pid, err := strconv.Atoi(dir.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + dir.Name() + "/stat")
		if p, alive := parseStat(pid, stat); alive {
			all = append(all, p)
		}
	}
	return all
}

// parseStat reads /proc/PID/stat. Its fields are counted from the last bracket,
// which closes a name that may hold anything.
func parseStat(pid int, stat []byte) (p entry, alive bool) {
	const (
		state   = 0
		parent  = 1
		session = 3
		threads = 17
		started = 19
	)
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started {
		return p, false
	}
	p.pid = pid
	p.parent, _ = strconv.Atoi(fields[parent])
	p.session, _ = strconv.Atoi(fields[session])
	p.started, _ = strconv.ParseInt(fields[started], 10, 64)
	// A process whose first thread has ended shows as a zombie while the others run.
	return p, fields[state] != "Z" || fields[threads] != "1"
}

// environment returns the variables that a process started with, each ending in NUL.
func environment(pid int) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return data
}
