//go:build unix

package install

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

func hardLinked(_ string, info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

func copyOwner(f *os.File, from fs.FileInfo) {
	owner := from.Sys().(*syscall.Stat_t)
	_ = f.Chown(int(owner.Uid), int(owner.Gid))
}

// shells returns the ways in which a host may run a line.
func shells(line string) []*exec.Cmd { return []*exec.Cmd{exec.Command("/bin/sh", "-c", line)} }
