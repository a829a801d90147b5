package proc

import (
	"bytes"
	"encoding/binary"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func executable() (string, error) { return os.Executable() }

// adoptOrphans reports false, since on macOS every orphan goes to launchd.
func adoptOrphans() (attr *syscall.SysProcAttr, ok bool) {
	return &syscall.SysProcAttr{Setpgid: true}, false
}

// processes lists this user's live processes.
func processes() []entry {
	const zombie = 5 // SZOMB
	var all []entry
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	for _, p := range table {
		pid := int(p.Proc.P_pid)
		session, err := unix.Getsid(pid)
		if err != nil || p.Proc.P_stat == zombie {
			continue
		}
		all = append(all, entry{
			identity: identity{pid: pid, started: p.Proc.P_starttime.Nano()},
			parent:   int(p.Eproc.Ppid),
			session:  session,
		})
	}
	return all
}

// Args returns the command line of one of the user's processes, or nil.
func Args(pid int) []string {
	args, _ := startedWith(pid)
	return args
}

// environment returns the variables that a process started with, each ending in NUL.
func environment(pid int) []byte {
	_, variables := startedWith(pid)
	return variables
}

// startedWith reads what the system keeps of a process's start: the argument
// count, the program's path, padding, the arguments and the variables.
func startedWith(pid int) (args []string, variables []byte) {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	if len(data) < 4 {
		return nil, nil
	}
	_, rest, _ := bytes.Cut(data[4:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	for range binary.NativeEndian.Uint32(data) {
		var arg []byte
		arg, rest, _ = bytes.Cut(rest, []byte{0})
		args = append(args, string(arg))
	}
	return args, rest
}
