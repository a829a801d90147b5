//go:build wine && windows

package wine

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// roles are the programs that a copy of this binary plays, by its name.
var roles = map[string]func(args []string){"host.exe": playHost, "node.exe": playNode, "console.exe": playConsole}

// playHost runs a command in a job object that ends with the host, once the host's
// stdin does. The first argument says whether processes may leave that job.
func playHost(args []string) {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if args[0] == "open" {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	}
	job := must(windows.CreateJobObject(nil, nil))
	must(windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))))
	must(0, windows.AssignProcessToJobObject(job, windows.CurrentProcess()))
	os.Stdout.Write(must(exec.Command(args[1], args[2:]...).Output()))
	_, _ = os.Stdin.Read(make([]byte, 1))
}

// playNode does what npm's codex.js does: it starts the codex.exe that came with it.
func playNode(args []string) {
	cmd := exec.Command(filepath.Join(filepath.Dir(args[0]), "codex.exe"), args[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	_ = cmd.Run()
	os.Exit(cmd.ProcessState.ExitCode())
}

// playConsole tells how many processes share its console, and whether that has a window.
func playConsole([]string) {
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	var pids [8]uint32
	sharing, _, _ := kernel.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&pids)), uintptr(len(pids)))
	window, _, _ := kernel.NewProc("GetConsoleWindow").Call()
	fmt.Printf("processes: %d, window: %t", sharing, window != 0)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
