package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// newWSLBox is a box whose Codex is the given shell script, inside a stand-in
// WSL that runs under a broker. Only the wrapper can end what runs there.
func newWSLBox(t *testing.T, script string) *box {
	b := newBox(t)
	codex := filepath.Join(b.dir, "codex")
	check(t, os.WriteFile(codex, []byte("#!/bin/sh\n"+script), 0o700))

	broker := exec.Command(filepath.Join(bin, "wsl.exe"), "broker")
	lifeline, err := broker.StdinPipe()
	check(t, err)
	out, err := broker.StdoutPipe()
	check(t, err)
	check(t, broker.Start())
	t.Cleanup(func() { lifeline.Close(); _ = broker.Wait() })
	var address string
	_, err = fmt.Fscanln(out, &address)
	check(t, err)
	b.env = append(b.env, "KEDGE_CODEX_BACKEND=wsl", "KEDGE_CODEX_BIN="+codex, "FAKEWSL_BROKER="+address)
	return b
}

func TestWSLTaskArrivesByteForByte(t *testing.T) {
	t.Parallel()
	b := newWSLBox(t, "exec "+filepath.Join(bin, "codex")+` "$@"`)
	task := "fake: record seen\n" + strings.Repeat("--write -m x C:\\a\\b 'q' \"%PATH%\" $(x) `y` 中文\x00\r\n", 25_000) + "end"
	contains(t, b.run(task, "delegate", "-"), "answer: end")
	if got, err := os.ReadFile(filepath.Join(b.project, "seen.stdin")); string(got) != task {
		t.Errorf("Codex got %d bytes of %d (%v)", len(got), len(task), err)
	}
}

// Each of these processes holds the pipe `held`, whose end therefore is theirs.
const wslBrood = `
exec 7>held
sleep 600 &
(nohup sleep 600 >/dev/null 2>&1 &)
(setsid sleep 600 &)
(env -i sleep 600 &)
setsid env -i sh -c 'trap "" TERM; echo >&7; exec sleep 600' &
until [ -e go ]; do sleep 0.1; done
kill -9 $!
`

func TestNothingOutlivesAJobInWSL(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		then string // Codex's last act
		end  func(b *box, id string)
		want string
	}{
		"success":       {then: "exec " + filepath.Join(bin, "codex") + ` "$@"`, want: "done"},
		"killed Codex":  {then: "kill -9 $$", want: "signal 9"},
		"cancel":        {end: func(b *box, id string) { b.run("", "jobs", "cancel", id) }, want: "cancelled"},
		"killed worker": {end: func(b *box, _ string) { killWorker(b) }, want: "worker ended early"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newWSLBox(t, wslBrood+c.then)
			path := filepath.Join(b.project, "held")
			check(t, syscall.Mkfifo(path, 0o600))
			both, err := os.OpenFile(path, os.O_RDWR, 0) // so that opening does not block
			check(t, err)
			held, err := os.Open(path)
			check(t, err)
			defer held.Close()
			check(t, held.SetDeadline(time.Now().Add(time.Minute)))

			id := strings.TrimSpace(b.run("", "delegate", "--background", "hi"))
			_, err = held.Read(make([]byte, 1))
			check(t, err)
			both.Close()
			if c.end != nil {
				c.end(b, id)
			} else {
				check(t, os.WriteFile(filepath.Join(b.project, "go"), nil, 0o600))
			}
			if _, err := io.ReadAll(held); err != nil {
				t.Errorf("processes are left: %v", err)
			}
			stdout, _, _ := b.try("", "jobs", "wait", "--json", id)
			contains(t, stdout, c.want)
		})
	}
}

// killWorker kills the one worker that has this box's store.
func killWorker(b *box) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		command, _ := os.ReadFile(dir + "/cmdline")
		if string(command) != kedge+"\x00worker\x00" {
			continue
		}
		if env, _ := os.ReadFile(dir + "/environ"); strings.Contains(string(env), "KEDGE_HOME="+b.store+"\x00") {
			var pid int
			_, _ = fmt.Sscanf(dir, "/proc/%d", &pid)
			check(b.t, syscall.Kill(pid, syscall.SIGKILL))
			return
		}
	}
	b.t.Fatal("found no worker")
}
