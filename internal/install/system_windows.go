package install

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

func hardLinked(path string, _ fs.FileInfo) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info)
	return err == nil && info.NumberOfLinks > 1
}

// copyOwner has nothing to do: a new file takes its folder's access rights.
func copyOwner(*os.File, fs.FileInfo) {}

// shells returns the ways in which Codex may run a line: in each PowerShell
// that there is, and in cmd. Single quotes are for PowerShell alone.
func shells(line string) (runs []*exec.Cmd) {
	for _, name := range []string{"pwsh", "powershell"} {
		if cmd := exec.Command(name, "-NoProfile", "-Command", line); cmd.Err == nil {
			runs = append(runs, cmd)
		}
	}
	if len(runs) > 0 && strings.Contains(line, "/'") {
		return runs
	}
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /C "` + line + `"`}
	return append(runs, cmd)
}
