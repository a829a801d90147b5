//go:build unix

package proc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	keepersLifeline, lifeline, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer keepersLifeline.Close()
	reports, keepersReports, err := os.Pipe()
	if err != nil {
		lifeline.Close()
		return nil, nil, err
	}
	defer keepersReports.Close()

	cmd.Args = append([]string{keeperName, mark, cmd.Path}, cmd.Args[1:]...)
	cmd.Path = self
	cmd.ExtraFiles = []*os.File{keepersLifeline, keepersReports}
	if err := detach(cmd); err != nil {
		lifeline.Close()
		reports.Close()
		return nil, nil, err
	}
	stop = func() { lifeline.Close() }
	wait = func() (int, error) {
		defer lifeline.Close()
		defer reports.Close()
		return awaitKeeper(cmd, reports, mark)
	}
	return stop, wait, nil
}

// awaitKeeper waits for a keeper's report, and returns the root's exit code. If
// the keeper dies without a report, awaitKeeper ends the tree in its place.
func awaitKeeper(keeper *exec.Cmd, reports io.Reader, mark string) (int, error) {
	var r report
	if err := json.NewDecoder(reports).Decode(&r); err != nil {
		// The keeper is not reaped yet, so its id still names this session alone.
		family{session: keeper.Process.Pid, mark: mark}.end(Grace)
		_ = keeper.Wait()
		return -1, fmt.Errorf("the process that watched over it ended (%v)", keeper.ProcessState)
	}
	err := outputError(keeper.Wait())
	if r.Failure != "" {
		return -1, errors.New(r.Failure)
	}
	return r.Code, err
}

// Sweep ends what is left of the tree with that mark, after both its starter and
// its keeper were killed.
func Sweep(mark string) { family{mark: mark}.end(strayGrace) }

func hide(*exec.Cmd) {}

func endsWithHost(*exec.Cmd) bool { return false }
