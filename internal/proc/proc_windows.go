package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// noWindow gives a process a console of its own that has no window. DETACHED_PROCESS
// would give it none, and each of its children would then open one.
const noWindow = windows.CREATE_NO_WINDOW

func detach(cmd *exec.Cmd) error {
	// A Cmd starts only once, so the attempt that may be refused uses a copy.
	fresh := *cmd
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: noWindow | windows.CREATE_BREAKAWAY_FROM_JOB}
	err := cmd.Start()
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		*cmd = fresh
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: noWindow}
		err = cmd.Start()
	}
	return err
}

func hide(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: noWindow} }

func endsWithHost(cmd *exec.Cmd) bool {
	return cmd.SysProcAttr.CreationFlags&windows.CREATE_BREAKAWAY_FROM_JOB == 0
}

// start runs cmd in a job object. It starts suspended, so that it cannot start a
// child before it is in the job.
func start(cmd *exec.Cmd, _ string) (stop func(), wait func() (int, error), err error) {
	job, err := newJob()
	if err != nil {
		return nil, nil, err
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= noWindow | windows.CREATE_SUSPENDED
	stop = sync.OnceFunc(func() { endJob(job) })
	if err := cmd.Start(); err != nil {
		stop()
		return nil, nil, err
	}
	if err := enrol(job, cmd.Process); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		stop()
		return nil, nil, fmt.Errorf("putting %s in a job object: %w", cmd.Path, err)
	}
	wait = func() (int, error) {
		// Cmd.Wait also waits for the output, which descendants may hold open. So they are ended first.
		_ = cmd.Process.WithHandle(func(root uintptr) {
			_, _ = windows.WaitForSingleObject(windows.Handle(root), windows.INFINITE)
		})
		stop()
		err := outputError(cmd.Wait())
		return cmd.ProcessState.ExitCode(), err
	}
	return stop, wait, nil
}

// newJob makes a job object whose processes end when its last handle closes.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return job, err
}

// enrol puts a suspended process in the job and lets it run.
func enrol(job windows.Handle, process *os.Process) error {
	var err error
	handleErr := process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(job, windows.Handle(handle))
		if err == nil {
			err = resume(handle)
		}
	})
	return errors.Join(handleErr, err)
}

// resume lets a suspended process run. ResumeThread would need the handle of its
// thread, which Go has closed.
func resume(process uintptr) error {
	status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(process)
	if status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// endJob kills the job's processes, waits for them to go, and closes the job.
func endJob(job windows.Handle) {
	defer windows.CloseHandle(job) //nolint:errcheck // nothing to be done
	_ = windows.TerminateJobObject(job, 1)
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_         [4]int64  // times
		_         [2]uint32 // page faults, and all processes so far
		processes uint32    // those that still run
		_         uint32
	}
	for began := time.Now(); time.Since(began) < Grace; time.Sleep(5 * time.Millisecond) {
		err := windows.QueryInformationJobObject(job, windows.JobObjectBasicAccountingInformation,
			uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil)
		if err != nil || accounts.processes == 0 {
			return
		}
	}
}

// RunIfKeeper has nothing to do on Windows, where a job object keeps each tree.
func RunIfKeeper() {}

// Sweep has nothing to do on Windows, which ends a tree together with its starter.
func Sweep(string) {}
