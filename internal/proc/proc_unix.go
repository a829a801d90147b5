//go:build unix

package proc

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

func detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// start runs cmd under a keeper.
func start(cmd *exec.Cmd, mark string) (stop func(), wait func() (int, error), err error) {
	self, err := executable()
	if err != nil {
		return nil, nil, err
	}
	theirLifeline, lifeline, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirLifeline.Close()
	stop = func() { lifeline.Close() }
	reports, theirReports, err := os.Pipe()
	if err != nil {
		stop()
		return nil, nil, err
	}
	defer theirReports.Close()

	cmd.Path, cmd.Args = self, append([]string{keeperName, mark, cmd.Path}, cmd.Args[1:]...)
	cmd.ExtraFiles = []*os.File{theirLifeline, theirReports}
	if err := detach(cmd); err != nil {
		stop()
		reports.Close()
		return nil, nil, err
	}
	return stop, func() (int, error) {
		defer stop()
		defer reports.Close()
		var r report
		if json.NewDecoder(reports).Decode(&r) != nil {
			// The keeper is not reaped yet, so its id still names this session alone.
			family{session: cmd.Process.Pid, mark: mark}.end(Grace)
			_ = cmd.Wait()
			return -1, fmt.Errorf("the process that watched over it ended (%v)", cmd.ProcessState)
		}
		err := outputError(cmd.Wait())
		if r.Failure != "" {
			return -1, errors.New(r.Failure)
		}
		return r.Code, err
	}, nil
}

// Sweep ends what is left of the tree with that mark, after both its starter and
// its keeper were killed.
func Sweep(mark string) { family{mark: mark}.end(strayGrace) }

func hide(*exec.Cmd) {}

func endsWithHost() bool { return false }
