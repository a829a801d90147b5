package host

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRanTellsAYesFromARefusal(t *testing.T) {
	const rows = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"yes","content":"pushed"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"failed","is_error":true,"content":"Exit code 128\nfatal"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"no","is_error":true,"content":"The user doesn't want to proceed with this tool use."}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"unanswered"}]}}
`
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "chat", "subagents"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"main.jsonl", "chat/subagents/agent-a1.jsonl"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for call, want := range map[string]bool{"yes": true, "failed": true, "no": false, "unanswered": false} {
		if got := Transcript(filepath.Join(dir, "main.jsonl")).Ran("", call); got != want {
			t.Errorf("%s: got %v", call, got)
		}
	}
	if !Transcript(filepath.Join(dir, "chat.jsonl")).Ran("a1", "yes") {
		t.Error("a subagent's call was not found")
	}
}
