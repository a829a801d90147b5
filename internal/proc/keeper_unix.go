//go:build unix

package proc

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// A keeper's arguments are keeperName MARK PROGRAM [ARG]..., and it inherits two pipes.
const (
	keeperName = "kedge-keeper"
	lifelineFD = 3 // The keeper ends the tree when this pipe closes.
	reportFD   = 4 // The keeper writes its report to this pipe.
)

// A report is how the root ended. The keeper sends it once the tree is gone.
type report struct {
	Code    int
	Failure string
}

// RunIfKeeper does a keeper's work and exits, if Start ran this process as one.
// A program that uses Start calls it first thing.
func RunIfKeeper() {
	if len(os.Args) < 3 || os.Args[0] != keeperName {
		return
	}
	// Linux takes the end of the thread that started a child for the death of its parent.
	runtime.LockOSThread()
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(reportFD)
	r := keep(os.Args[1], os.Args[2:])
	_ = json.NewEncoder(os.NewFile(reportFD, "report")).Encode(r)
	os.Exit(0)
}

// keep runs the root, and ends its tree when the root exits or the keeper is told to stop.
func keep(mark string, argv []string) report {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		stop <- syscall.SIGHUP
	}()

	attr, adopts := adoptOrphans()
	root, err := syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: attr})
	if err != nil {
		return report{Failure: fmt.Sprintf("cannot start %s: %v", argv[0], err)}
	}
	ended := make(chan syscall.WaitStatus, 1)
	go reap(root, ended)

	tree := family{session: os.Getpid(), mark: mark}
	var status syscall.WaitStatus
	select {
	case <-stop:
		tree.end(Grace)
		status = <-ended
	case status = <-ended:
		if !adopts || hasChildren() {
			tree.end(strayGrace)
		}
	}
	if status.Signaled() {
		return report{Failure: fmt.Sprintf("ended by signal %d (%[1]v)", status.Signal())}
	}
	return report{Code: status.ExitStatus()}
}

// reap collects every child, adopted ones too, and passes on the root's status.
func reap(root int, ended chan<- syscall.WaitStatus) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if err == syscall.ECHILD {
			return
		}
		if pid == root {
			ended <- status
		}
	}
}

func hasChildren() bool {
	_, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
	return err != syscall.ECHILD
}
