package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"kedge/state/statetest"
)

// pid waits for the fake Codex to save a process id in a file.
func (b *box) pid(file string) (pid int) {
	b.t.Helper()
	eventually(b.t, file+" is written", func() bool {
		text, _ := os.ReadFile(filepath.Join(b.project, file))
		pid, _ = strconv.Atoi(string(text))
		return pid > 0
	})
	return pid
}

// procStatus is the first word of a field of /proc/PID/status, or "" if the process is gone.
func procStatus(pid int, field string) (value string) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(text), "\n"+field+":")
	_, _ = fmt.Sscan(rest, &value)
	return value
}

// workerOf climbs from a fake Codex to the worker that runs it.
func workerOf(t testing.TB, pid int) int {
	t.Helper()
	for pid > 1 {
		if args, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); string(args) == kedge+"\x00worker\x00" {
			return pid
		}
		pid, _ = strconv.Atoi(procStatus(pid, "PPid"))
	}
	t.Fatal("Codex has no worker above it")
	return 0
}

func isGone(pid int) bool {
	status := procStatus(pid, "State")
	return status == "" || status == "Z"
}

func TestJobLeavesNoProcessHoweverItEnds(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		end           func(b *box, id string, codex int)
		status, cause string
	}{
		"success": {func(b *box, _ string, _ int) { b.openGate() }, "done", ""},
		"cancel":  {func(b *box, id string, _ int) { b.run("", "jobs", "cancel", id) }, "cancelled", "cancelled"},
		"killed Codex": {func(b *box, _ string, codex int) {
			check(b.t, syscall.Kill(codex, syscall.SIGKILL))
		}, "failed", "signal 9"},
		"killed worker": {func(b *box, _ string, codex int) {
			check(b.t, syscall.Kill(workerOf(b.t, codex), syscall.SIGKILL))
		}, "failed", "worker ended early"},
		"terminated worker": {func(b *box, _ string, codex int) {
			check(b.t, syscall.Kill(workerOf(b.t, codex), syscall.SIGTERM))
		}, "failed", "told to stop"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBox(t)
			b.env = append(b.env, "KEDGE_CODEX_MAX_JOBS=1")
			bystander := exec.CommandContext(t.Context(), "sleep", "600")
			bystander.Env = []string{"KEDGE_JOB=another"}
			check(t, bystander.Start())
			t.Cleanup(func() { _ = bystander.Wait() })

			id := b.start("fake: child child; mark codex; say ready; await gate")
			b.awaitStep(id, "ready")
			c.end(b, id, b.pid("codex"))
			b.try("", "jobs", "wait", id)

			if !isGone(b.pid("codex")) || !isGone(b.pid("child")) {
				t.Error("a process has outlived its job")
			}
			if isGone(bystander.Process.Pid) {
				t.Error("an unrelated process was ended")
			}
			job := b.show(id)
			contains(t, job.Get("status").Str, c.status)
			contains(t, job.Get("error").Str, c.cause)
			// Its slot is free, and its thread can go on.
			contains(t, b.run("", "delegate", "--resume", id, "--json", "more"), `"thread": "`+job.Get("thread").Str)
		})
	}
}

func TestTimeoutEndsACodexThatWillNotStop(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	_, stderr, _ := b.try("", "delegate", "--timeout", "3s", "fake: stubborn; mark codex; child child; sleep 1m")
	contains(t, stderr, "timed out")
	if !isGone(b.pid("codex")) || !isGone(b.pid("child")) {
		t.Error("a process has outlived its job")
	}
}

func TestNextWriterWaitsForAKilledWorkersCodex(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.start("--write", "fake: stubborn; mark first; sleep 1m")
	first := b.pid("first")
	b.awaitStep(b.start("--write", "fake: mark second"), "waiting for another job")
	check(t, syscall.Kill(workerOf(t, first), syscall.SIGKILL))
	b.pid("second")
	if !isGone(first) {
		t.Error("two Codexes were writing at once")
	}
}

func TestCtrlCEndsAForegroundJob(t *testing.T) {
	b := newBox(t)
	cmd := b.command("", "delegate", "fake: mark codex; sleep 1m")
	check(t, cmd.Start())
	codex := b.pid("codex")
	check(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != 1 || !isGone(codex) {
		t.Errorf("kedge ended with %v, and Codex is gone: %v", cmd.ProcessState, isGone(codex))
	}
	contains(t, b.run("", "jobs"), "cancelled")
}

func TestJobOutlivesAKilledCallerAndIsAnnounced(t *testing.T) {
	b := newBox(t)
	b.say("one", "ok")
	cmd := b.command("", "delegate", "--session", "one", "fake: await gate")
	check(t, cmd.Start())
	eventually(t, "the conversation has the job", func() bool {
		session, _ := statetest.Open(b.t, b.store).Session("one")
		return len(session.Jobs) == 1
	})
	check(t, cmd.Process.Kill())
	_ = cmd.Wait()
	b.openGate()
	b.job("done")
	contains(t, b.say("one", "go on"), "kedge-jobs", ": done")
}

func TestWorkerIsSmallWhateverCodexPrints(t *testing.T) {
	for name, orders := range map[string]string{
		"short lines":    "flood 100 2000",
		"long lines":     "flood 100 1000000",
		"one line":       "flood 100 104857600",
		"giant messages": strings.Repeat("long 5000000; sleep 300ms;", 3),
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			id := b.start("fake: mark codex; " + orders + "; say printed; await gate")
			b.awaitStep(id, "printed")
			peak, err := strconv.Atoi(procStatus(workerOf(t, b.pid("codex")), "VmHWM"))
			check(t, err)
			b.openGate()
			contains(t, b.run("", "jobs", "wait", id), "printed")

			var disk int64
			files, _ := filepath.Glob(filepath.Join(b.store, "jobs", "*"))
			for _, file := range files {
				info, err := os.Stat(file)
				check(t, err)
				disk += info.Size()
			}
			t.Logf("peak memory %d KB, on disk %d KB", peak, disk>>10)
			if peak > 30_000 || disk > 20<<20 {
				t.Error("that is over 30 MB of memory or 20 MB of disk")
			}
		})
	}
}
