//go:build unix

package proc

import (
	"os"
	"os/signal"
	"syscall"
)

// VacateGroupOnExit makes this process leave its process group as it ends: on
// SIGTERM, or when the returned function is called.
//
// Codex ends an MCP server and then waits up to two seconds for the server's group
// to empty, without reaping the server. A zombie left in the group would add
// those two seconds to every run.
func VacateGroupOnExit() (vacate func()) {
	vacate = func() {
		if group, err := syscall.Getpgid(os.Getppid()); err == nil {
			_ = syscall.Setpgid(0, group) // If it fails, the parent only waits longer.
		}
	}
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		<-terminated
		vacate()
		os.Exit(0)
	}()
	return vacate
}
