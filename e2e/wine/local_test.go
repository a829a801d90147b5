//go:build wine && windows

package wine

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"kedge/internal/proc"
)

// newLocalBox has no distro. Its PATH is one folder with what npm installs there.
func newLocalBox(t *testing.T) *box {
	b := newBox(t)
	b.install(self, `npm\node.exe`)
	b.install(filepath.Join(built, "codex.exe"), `npm\node_modules\@openai\codex\bin\codex.exe`)
	b.write(`npm\node_modules\@openai\codex\bin\codex.js`, "")
	b.write(`npm\codex`, "#!/bin/sh\nexit 9\n")
	b.write(`npm\codex.ps1`, "exit 9\r\n")
	shim := b.write(`npm\codex.cmd`, "@exit /b 9\r\n")
	b.env = append(b.env, "FAKEWSL_DISTROS=none", "PATH="+filepath.Dir(shim))
	return b
}

func alive(pid string) bool {
	id, _ := strconv.Atoi(pid)
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(id))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing to be done
	state, _ := windows.WaitForSingleObject(process, 0)
	return state != windows.WAIT_OBJECT_0
}

func TestCodexFromNpm(t *testing.T) {
	b := newLocalBox(t)
	task := "fake: record seen\r\n%PATH% ^ & \"C:\\a b\\\" 中文"
	b.run(task, "delegate", "--model", "org/model:1", "-")
	contains(t, b.read("seen"), "exec --json", "-m org/model:1 -\n", "dir: "+b.project+"\n")
	if got := b.read("seen.stdin"); got != task {
		t.Errorf("Codex got %q", got)
	}
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "--cwd", "gone", "hi")), "no such folder")
}

func TestCodexBehindAnyBatchFile(t *testing.T) {
	b := newLocalBox(t)
	shim := b.write(`my tools\codex.cmd`, `@"%~dp0..\npm\node_modules\@openai\codex\bin\codex.exe" %*`+"\r\n")
	b.env = append(b.env, "KEDGE_CODEX_BIN="+shim)
	contains(t, b.run("", "delegate", "fake: record seen; say 好"), "好")
	contains(t, b.read("seen"), "-c approval_policy=never -c")
}

func TestNoCodexAnywhere(t *testing.T) {
	b := newBox(t)
	b.env = append(b.env, "KEDGE_CODEX_BIN=absent")
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "hi")), "not found in WSL", "npm install", "Windows has no Codex")
}

func TestNothingOutlivesALocalJob(t *testing.T) {
	b := newLocalBox(t)
	b.run("", "delegate", "fake: child left")
	id := b.background("fake: mark codex; child child; sleep 2m")
	child := b.read("child")
	if !alive(child) {
		t.Fatal("the child is not running")
	}
	contains(t, b.run("", "jobs", "cancel", id), "cancelled")
	for _, name := range []string{"left", "codex", "child"} {
		if alive(b.read(name)) {
			t.Errorf("%s is still running", name)
		}
	}
}

// underHost starts a job from within a host's job object, and ends the host once the file appears.
func (b *box) underHost(kind, task, file string) (id string) {
	host := b.command("", b.install(self, "host.exe"), kind, b.kedge, "delegate", "--background", task)
	host.Stdin = nil
	stdin, err := host.StdinPipe()
	check(b.t, err)
	var out bytes.Buffer
	host.Stdout = &out
	check(b.t, host.Start())
	b.read(file)
	stdin.Close()
	check(b.t, host.Wait())
	_, _ = fmt.Fscan(&out, &id)
	return id
}

func TestWorkerOutlivesAHostThatLetsIt(t *testing.T) {
	b := newLocalBox(t)
	id := b.underHost("open", "fake: mark codex; await go; say survived", "codex")
	b.write(`项目 1\go`, "")
	contains(t, b.run("", "jobs", "wait", id, "--json"), "survived")
	if job := b.run("", "jobs", "show", id, "--json"); strings.Contains(job, "ends_with_host") {
		t.Errorf("it was said to end with its host: %s", job)
	}
}

func TestWorkerThatMayNotBreakAway(t *testing.T) {
	b := newLocalBox(t)
	id := b.underHost("closed", "fake: child child; sleep 2m", "child")
	eventually(t, "Codex's child is gone", func() bool { return !alive(b.read("child")) })
	contains(t, b.expect(1, b.command("", b.kedge, "jobs", "wait", id)), "went down with its host", "--resume")
	contains(t, b.run("", "jobs", "show", id, "--json"), `"ends_with_host": true`)
}

// A process with no console at all would give each of its children a window.
func TestProcessesHaveAConsoleOfTheirOwnAndNoWindow(t *testing.T) {
	program := newBox(t).install(self, "console.exe")
	var detached, rooted bytes.Buffer
	cmd := exec.Command(program)
	cmd.Stdout = &detached
	check(t, proc.Detach(cmd))
	check(t, cmd.Wait())

	cmd = exec.Command(program)
	cmd.Stdout = &rooted
	tree, err := proc.Start(cmd, "")
	check(t, err)
	<-tree.Done()
	contains(t, detached.String(), "processes: 1, window: false")
	contains(t, rooted.String(), "processes: 1, window: false")
}
