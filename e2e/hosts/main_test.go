//go:build hosts && linux

// Package hosts tests kedge inside the real Codex, Claude Code and dsh, against
// scripted models, and asserts on what those models received. Start it with
// ./run, which installs the hosts.
//
// The tests run in a network namespace that has only loopback. Each has its own
// [box], so no host sees the developer's environment, home or keys.
package hosts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"kedge/e2e/internal/build"
)

// builtVar names the folder of built programs. It is set only inside the namespace.
const builtVar = "HOSTS_TEST_BUILT"

func TestMain(m *testing.M) {
	if os.Getenv(builtVar) == "" {
		exitOn(isolate())
		return
	}
	exitOn(raiseLoopback())
	m.Run()
}

// isolate builds kedge while there is still a network to fetch modules from,
// and then runs this test binary again without one.
func isolate() error {
	dir, err := os.MkdirTemp("", "kedge-built")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if _, err := build.Kedge(dir); err != nil {
		return err
	}
	if _, err := build.Program(dir, "kedge/e2e/internal/fakewsl", "wsl.exe"); err != nil {
		return err
	}

	release := holdProtectedFolders("/tmp", dir)
	defer release()

	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env = append(os.Environ(), builtVar+"="+dir)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot make a network namespace; allow user namespaces, or run as root: %w", err)
	}
	return cmd.Wait()
}

// holdProtectedFolders makes the folders that Codex's sandbox protects, in places
// that the boxes share. Codex makes a missing one for each command and removes it
// again. Boxes know nothing of each other, so one would remove what another is mounting.
func holdProtectedFolders(places ...string) (release func()) {
	var made []string
	for _, place := range places {
		for _, name := range []string{".git", ".codex", ".agents", ".aws"} {
			path := filepath.Join(place, name)
			if os.Mkdir(path, 0o755) == nil {
				made = append(made, path)
			}
		}
	}
	return func() {
		for _, path := range made {
			_ = os.Remove(path)
		}
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, lo)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
