package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// onSlowDisk runs a hook for which each sync of the disk takes 150 ms.
func (b *box) onSlowDisk(event string) string {
	cmd := exec.Command("strace", "-f", "--seccomp-bpf", "-o", os.DevNull,
		"-e", "trace=fsync,fdatasync", "-e", "inject=fsync,fdatasync:delay_enter=150ms", kedge, "hook", "--host", "claude")
	cmd.Env = b.env
	cmd.Stdin = strings.NewReader(event)
	reply, err := cmd.Output()
	if err != nil {
		b.t.Error(err)
	}
	return string(reply)
}

func TestRulesAndToDosSurviveASlowDisk(t *testing.T) {
	if err := exec.Command("strace", "-o", os.DevNull, "true").Run(); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs strace:", err)
	}
	b := newBox(t)
	b.say("one", "rule: use tabs")
	const atOnce = 8
	var hooks sync.WaitGroup
	for i := range atOnce {
		start := b.event("one", "SubagentStart", fields{"agent_id": fmt.Sprint("agent", i)})
		toDo := b.event("one", "PostToolUse", fields{
			"tool_name":     "TaskCreate",
			"tool_input":    fields{"subject": fmt.Sprint("step ", i)},
			"tool_response": fields{"task": fields{"id": fmt.Sprint(i)}},
		})
		hooks.Go(func() { contains(t, b.onSlowDisk(start), "use tabs") })
		hooks.Go(func() { b.onSlowDisk(toDo) })
	}
	hooks.Wait()
	anchor := b.run("", "anchor", "--session", "one")
	for i := range atOnce {
		contains(t, anchor, fmt.Sprint("step ", i))
	}
}

func TestCrashedHookDoesNotExit2(t *testing.T) {
	b := newBox(t)
	b.say("one", "rule: use tabs")
	cmd := b.command("", "hook")
	cmd.Stdin = nil
	stdin, err := cmd.StdinPipe()
	check(t, err)
	check(t, cmd.Start())
	// A pipe holds less than this, so the hook is reading when the write returns.
	_, err = stdin.Write([]byte(strings.Repeat(" ", 1<<17)))
	check(t, err)
	check(t, cmd.Process.Signal(syscall.SIGSEGV))

	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() == 2 {
		t.Error("the hook exited 2")
	}
	report, _ := b.command("", "doctor").Output()
	contains(t, string(report), "crashed")
}

const otherUser = 65534

func TestRootLeavesAnotherUsersStoreAlone(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	b := newBox(t)
	home := filepath.Dir(b.store)
	check(t, os.MkdirAll(home, 0o700))
	check(t, os.Chown(home, otherUser, otherUser))

	said, err := b.command("", "delegate", "say hello").CombinedOutput()
	if err == nil {
		t.Error("the job ran")
	}
	contains(t, string(said), "without sudo")
	check(t, b.command(b.event("one", "UserPromptSubmit", fields{"prompt": "rule: use tabs"}), "hook").Run())
	if _, err := os.Stat(b.store); err == nil {
		t.Error("root made the store")
	}
}
