package proc

import (
	"bytes"
	"encoding/binary"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func executable() (string, error) { return os.Executable() }

// adoptOrphans cannot: on macOS every orphan goes to launchd.
func adoptOrphans() (attr *syscall.SysProcAttr, ok bool) {
	return &syscall.SysProcAttr{Setpgid: true}, false
}

func processes() []entry {
	const zombie = 5 // SZOMB
	var all []entry
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	for _, p := range table {
		pid := int(p.Proc.P_pid)
		if session, err := unix.Getsid(pid); err == nil && p.Proc.P_stat != zombie {
			all = append(all, entry{identity{pid, p.Proc.P_starttime.Nano()}, int(p.Eproc.Ppid), session})
		}
	}
	return all
}

// environment is the variables that a process started with, each ending in NUL.
// The system gives them after the argument count, the program's path, padding and the arguments.
func environment(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	if len(data) < 4 {
		return nil
	}
	_, rest, _ := bytes.Cut(data[4:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	for range binary.NativeEndian.Uint32(data) {
		_, rest, _ = bytes.Cut(rest, []byte{0})
	}
	return rest
}
