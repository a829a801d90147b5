package hooks

import (
	"os"
	"path/filepath"
	"testing"

	"kedge/internal/host"
)

func TestTextWaitsWhereItWouldSplitACallFromItsOutput(t *testing.T) {
	for _, test := range []struct {
		provider, model string
		waits           bool
	}{
		{"openai", "gpt-6.3-astra", false},
		{"relay", "gpt-6.3-astra", true},
		{"openai", "deepseek-chat", true},
	} {
		rollout := filepath.Join(t.TempDir(), "rollout-1.jsonl")
		firstRow := `{"type":"session_meta","payload":{"model_provider":"` + test.provider + `"}}`
		if err := os.WriteFile(rollout, []byte(firstRow+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		c := newChat(t, host.Codex)
		c.say("rule: use tabs")
		c.settings.Anchor.Rules = []string{"be brief"}

		told := c.send(host.PreToolUse, fields{"tool_name": "Bash", "transcript_path": rollout, "model": test.model}).Context
		if test.waits {
			c.silent(told)
			told = c.say("go on")
		}
		c.has(told, "be brief")
	}
}
