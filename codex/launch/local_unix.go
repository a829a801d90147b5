//go:build unix

package launch

import "os/exec"

func localCommand(path string, args []string) (*exec.Cmd, error) {
	return exec.Command(path, args...), nil
}
