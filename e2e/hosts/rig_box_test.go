//go:build hosts && linux

package hosts

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience bounds each process and each wait. It is long enough for a loaded machine.
const patience = 3 * time.Minute

// A box is a user's machine: an empty home that holds one git project, with
// kedge and the hosts on PATH. Each host talks to a scripted model of its own.
// kedge is not wired into any of them yet.
type box struct {
	t       testing.TB
	Home    string
	Project string   // where commands run
	Bin     string   // first on PATH; holds links to the programs
	Env     []string // the whole environment of every command

	Codex  codex
	Claude claude
}

func newBox(t testing.TB) *box {
	t.Helper()
	// The long names that t.TempDir makes would overflow a socket's path.
	root, err := os.MkdirTemp("", "kedge-box")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(root) })

	b := &box{t: t, Home: root + "/home", Project: root + "/home/project", Bin: root + "/bin"}
	tmp := root + "/tmp" // Codex will not set up a home that is inside TMPDIR.
	for _, dir := range []string{b.Project, b.Bin, tmp} {
		check(t, os.MkdirAll(dir, 0o700))
	}
	b.Env = []string{"HOME=" + b.Home, "PATH=" + b.Bin + ":/usr/bin:/bin", "TMPDIR=" + tmp, "LANG=C.UTF-8"}
	b.Link("kedge", os.Getenv(builtVar)+"/kedge")
	b.Codex = newCodex(b)
	b.Claude = newClaude(b)
	b.Run("git", "init", "--quiet", "--initial-branch=main")
	return b
}

// Link puts the one program that matches pattern on the box's PATH.
func (b *box) Link(name, pattern string) {
	b.t.Helper()
	pattern, err := filepath.Abs(pattern)
	check(b.t, err)
	found, _ := filepath.Glob(pattern)
	if len(found) == 0 {
		b.t.Fatalf("no %s at %s: start the tests with e2e/hosts/run", name, pattern)
	}
	check(b.t, os.Symlink(found[0], filepath.Join(b.Bin, name)))
}

// Path resolves a name that is absolute, starts with ~/, or is relative to the project.
func (b *box) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(b.Home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.Project, name)
}

// Read returns a file's text, or "" if there is no such file.
func (b *box) Read(name string) string {
	b.t.Helper()
	text, err := os.ReadFile(b.Path(name))
	if !os.IsNotExist(err) {
		check(b.t, err)
	}
	return string(text)
}

// Write creates or replaces a file, and the folders above it.
func (b *box) Write(name, text string) {
	b.t.Helper()
	check(b.t, os.MkdirAll(filepath.Dir(b.Path(name)), 0o700))
	check(b.t, os.WriteFile(b.Path(name), []byte(text), 0o600))
}

// Append adds text to the end of a file.
func (b *box) Append(name, text string) {
	b.t.Helper()
	b.Write(name, b.Read(name)+text)
}

// Command prepares a program from the box's PATH. It is stopped when the test ends.
func (b *box) Command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	b.t.Cleanup(cancel)
	if link := filepath.Join(b.Bin, name); exists(link) {
		name = link
	} else if !strings.Contains(name, "/") {
		// env looks on the box's PATH, where exec would look on the developer's.
		args = append([]string{name}, args...)
		name = "/usr/bin/env"
	}
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = b.Project
	cmd.Env = b.Env
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// Run runs a program, which must succeed, and returns its stdout.
func (b *box) Run(name string, args ...string) string {
	b.t.Helper()
	var stderr bytes.Buffer
	cmd := b.Command(name, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		b.t.Fatalf("%s %q: %v\n%s%s", name, args, err, stdout, &stderr)
	}
	return string(stdout)
}
