package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

type fields = map[string]any

// A box is a scratch home and project in which to run kedge.
type box struct {
	t       testing.TB
	dir     string
	project string
	store   string
	env     []string // append to it for more variables
}

func newBox(t testing.TB) *box {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	b := &box{t: t, dir: dir, project: filepath.Join(dir, "project"), store: filepath.Join(dir, "home", "kedge"), env: environ(dir)}
	check(t, errors.Join(os.Mkdir(b.project, 0o700), os.Mkdir(filepath.Join(dir, "home"), 0o700)))
	return b
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command prepares a run of kedge in the project.
func (b *box) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.Command(kedge, args...)
	cmd.Dir = b.project
	cmd.Env = b.env
	cmd.Stdin = strings.NewReader(stdin)
	return cmd
}

// try runs kedge and returns what it printed, and its exit code.
func (b *box) try(stdin string, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	cmd := b.command(stdin, args...)
	cmd.Stdout = &out
	cmd.Stderr = &errs
	// A hook gives up on input that is late, as a pipe's is while a test starts hundreds of processes.
	input, err := b.inputFile(stdin)
	if err != nil {
		return "", err.Error(), -1
	}
	defer os.Remove(input.Name())
	defer input.Close()
	cmd.Stdin = input
	if err := cmd.Run(); cmd.ProcessState == nil {
		b.t.Error(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// inputFile returns a temporary file that holds text, open at its start.
func (b *box) inputFile(text string) (*os.File, error) {
	file, err := os.CreateTemp(b.dir, "stdin-")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteAt([]byte(text), 0)
	return file, err
}

// run is try for a command that must succeed. Any goroutine may call it.
func (b *box) run(stdin string, args ...string) string {
	b.t.Helper()
	stdout, stderr, code := b.try(stdin, args...)
	if code != 0 {
		b.t.Errorf("kedge %.200s: exit %d\n%s%s", strings.Join(args, " "), code, stdout, stderr)
	}
	return stdout
}

// event is a hook's input.
func (b *box) event(session, name string, more fields) string {
	all := fields{"session_id": session, "hook_event_name": name, "cwd": b.project}
	maps.Copy(all, more)
	data, _ := json.Marshal(all)
	return string(data)
}

// hook sends an event as Claude Code, and returns the reply.
func (b *box) hook(session, name string, more fields) string {
	b.t.Helper()
	return b.run(b.event(session, name, more), "hook", "--host", "claude")
}

func (b *box) say(session, prompt string) string {
	b.t.Helper()
	return b.hook(session, "UserPromptSubmit", fields{"prompt": prompt})
}

// eventually waits for something that another process does.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%.3000s", want, text)
		}
	}
}
