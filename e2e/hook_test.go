package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestRacingHooksRemindOnceAndLoseNothing(t *testing.T) {
	b := newBox(t)
	replies := make([]string, 32)
	var hooks sync.WaitGroup
	for i := range replies {
		hooks.Go(func() { replies[i] = b.say("one", fmt.Sprintf("ask codex\nrule: number %d holds", i)) })
	}
	hooks.Wait()
	if n := strings.Count(strings.Join(replies, ""), "<kedge-reminder>"); n != 1 {
		t.Errorf("%d reminders", n)
	}
	if anchor := b.run("", "anchor"); strings.Count(anchor, "holds") != len(replies) {
		t.Errorf("rules were lost:\n%s", anchor)
	}
}

func TestHookDoesNotWaitForStdinToClose(t *testing.T) {
	b := newBox(t)
	whole := b.event("one", "UserPromptSubmit", fields{"prompt": "ask codex"})
	for input, want := range map[string]string{whole: "wsl_codex", whole[:30]: "no whole event"} {
		cmd := b.command("", "hook")
		cmd.Stdin = nil
		stdin, err := cmd.StdinPipe()
		check(t, err)
		_, err = stdin.Write([]byte(input))
		check(t, err)
		out, err := cmd.CombinedOutput()
		check(t, err)
		contains(t, string(out), want)
	}
}

func TestHookSurvivesAClosedStdout(t *testing.T) {
	b := newBox(t)
	r, w, err := os.Pipe()
	check(t, err)
	defer w.Close()
	check(t, r.Close())
	cmd := b.command(b.event("one", "UserPromptSubmit", fields{"prompt": "ask codex"}), "hook")
	cmd.Stdout = w
	check(t, cmd.Run())
}

func TestPromptsAndCredentialsAreNotStored(t *testing.T) {
	b := newBox(t)
	key := "sk-proj-" + strings.Repeat("a1B2c3D4", 6)
	b.say("one", "Fix the login page.\nrule: deploy with "+key+"\n```\nprivate paste\n```")
	b.hook("one", "Stop", fields{"last_assistant_message": "I used " + key})
	files, _ := filepath.Glob(filepath.Join(b.store, "sessions", "*.db"))
	data, err := os.ReadFile(files[0])
	check(t, err)
	if stored := string(data); !strings.Contains(stored, "deploy with") || strings.Contains(stored, key) ||
		strings.Contains(stored, "private paste") {
		t.Error("the store lacks the rule, or holds the key or the paste")
	}
}

func TestHookLeavesClaudesEnvFileAlone(t *testing.T) {
	b := newBox(t)
	file := filepath.Join(b.dir, "env.sh")
	check(t, os.WriteFile(file, []byte("export OTHER=1\n"), 0o600))
	b.env = append(b.env, "CLAUDE_ENV_FILE="+file)
	for range 100 {
		b.hook("one", "SessionStart", fields{"source": "compact"})
	}
	if data, _ := os.ReadFile(file); string(data) != "export OTHER=1\n" {
		t.Errorf("the file now holds %q", data)
	}
}
