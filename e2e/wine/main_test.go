//go:build wine && windows

// Package wine tests the Windows build. The script `run` prepares what it needs:
// kedge.exe and a fake codex.exe beside this binary, and a stand-in wsl.exe.
package wine

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// built is the folder of the programs under test, and self this one.
var built, self string

func TestMain(m *testing.M) {
	self, _ = os.Executable()
	built = filepath.Dir(self)
	if play, ok := roles[filepath.Base(self)]; ok {
		play(os.Args[1:])
		return
	}
	os.Exit(m.Run())
}

// A box is a scratch profile and project, both with a space and Chinese in their paths.
type box struct {
	t                    *testing.T
	home, project, store string
	kedge                string
	env                  []string // append to it for more variables
}

func newBox(t *testing.T) *box {
	home := filepath.Join(t.TempDir(), "A B (x)", "工具")
	b := &box{
		t:       t,
		home:    home,
		project: filepath.Join(home, "项目 1"),
		store:   filepath.Join(home, `AppData\Local\kedge`),
		kedge:   filepath.Join(built, "kedge.exe"),
	}
	check(t, os.MkdirAll(b.project, 0o700))
	b.env = []string{
		"USERPROFILE=" + home,
		"APPDATA=" + home + `\AppData\Roaming`,
		"LOCALAPPDATA=" + home + `\AppData\Local`,
		`PATH=C:\windows\system32`,
	}
	for _, pair := range os.Environ() {
		if strings.HasPrefix(pair, "FAKEWSL_") {
			b.env = append(b.env, pair)
		}
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the jobs:", b.run("", "jobs", "--json"))
		}
	})
	return b
}

// install copies a program into the profile, and returns its new path.
func (b *box) install(program, as string) string {
	data, err := os.ReadFile(program)
	check(b.t, err)
	return b.write(as, string(data))
}

func (b *box) write(name, text string) string {
	path := filepath.Join(b.home, name)
	check(b.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
	return path
}

// read waits for a file to appear in the project.
func (b *box) read(name string) (text string) {
	b.t.Helper()
	eventually(b.t, name+" exists", func() bool {
		data, err := os.ReadFile(filepath.Join(b.project, name))
		text = string(data)
		return err == nil
	})
	return text
}

func (b *box) command(stdin, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = b.project
	cmd.Env = b.env
	cmd.Stdin = strings.NewReader(stdin)
	return cmd
}

// expect runs cmd, which must exit with code, and returns its stdout followed by its stderr.
func (b *box) expect(code int, cmd *exec.Cmd) string {
	b.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		b.t.Errorf("%.200s: %v, want exit %d\n%s%s", cmd, err, code, &stdout, &stderr)
	}
	return stdout.String() + stderr.String()
}

func (b *box) run(stdin string, args ...string) string {
	b.t.Helper()
	return b.expect(0, b.command(stdin, b.kedge, args...))
}

// background starts a job and returns its id.
func (b *box) background(task string) string {
	id, _, _ := strings.Cut(b.run("", "delegate", "--background", task), "\n")
	return id
}

func (b *box) prompt(text string) string {
	data, _ := json.Marshal(map[string]string{
		"session_id":      "one",
		"hook_event_name": "UserPromptSubmit",
		"cwd":             b.project,
		"prompt":          text,
	})
	return string(data)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%.3000s", want, text)
		}
	}
}
