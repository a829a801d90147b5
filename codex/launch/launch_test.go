//go:build unix

package launch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kedge/internal/config"
	"kedge/internal/proc"
)

func TestMain(m *testing.M) {
	proc.RunIfKeeper()
	m.Run()
}

// onPath makes a shell script the first program of that name.
func onPath(t *testing.T, name, script string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(path)+":"+os.Getenv("PATH"))
	return path
}

func TestCodexGetsTheUsersEnvironmentButNotTheConversations(t *testing.T) {
	path := onPath(t, "codex",
		`echo "$CODEX_HOME|$CLAUDE_CODE_SESSION_ID|$CODEX_THREAD_ID|$CLAUDE_PROJECT_DIR|${KEDGE_JOB:+job}"; echo "$@" >&2; exit 3`)
	for _, name := range []string{"CODEX_HOME", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CLAUDE_PROJECT_DIR"} {
		t.Setenv(name, "set")
	}
	route, output, err := Probe(t.Context(), config.Defaults().Codex, "", "login", "status")
	if route != path || output != "set||||job\nlogin status" || err == nil || !strings.Contains(err.Error(), "code 3") {
		t.Errorf("got %q, %q, %v", route, output, err)
	}
}

func TestProbeGivesUpWithItsContext(t *testing.T) {
	onPath(t, "codex", "sleep 600")
	onPath(t, "wsl.exe", "sleep 600")
	for _, backend := range []string{"local", "wsl"} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		_, _, err := Probe(ctx, config.Codex{Backend: backend, Bin: "codex"}, "", "--version")
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", backend, err)
		}
	}
}
