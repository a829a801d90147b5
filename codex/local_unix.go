//go:build unix

package codex

import "os/exec"

func localCommand(path string, args []string) (*exec.Cmd, error) { //nolint:unparam // fails on Windows
	return exec.Command(path, args...), nil
}
