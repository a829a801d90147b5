package state

import (
	"os"
	"testing"
)

func TestShellUseLastsUntilTheModelLeavesTheShell(t *testing.T) {
	s := newStore(t)
	must(t, pin(s, "one", "a rule"))
	c := &Session{ID: "one", Shell: Shell{Left: 7}}
	want := func(when string, wantUse ToolUse, wantFound bool) {
		t.Helper()
		if use, found := s.ShellUse(c); use != wantUse || found != wantFound {
			t.Errorf("%s: got %+v, %v", when, use, found)
		}
	}
	want("before any command", ToolUse{}, false)

	must(t, s.NoteShell(c, ToolUse{Agent: "a subagent with a long id", Asked: true}))
	short := ToolUse{Mode: "plan"}
	must(t, s.NoteShell(c, short))
	want("after a shorter record", short, true)

	c.Shell.Left++
	want("after the turn", ToolUse{}, false)

	c.Shell = Shell{}
	want("once the conversation is unreadable", short, true)
	c.Shell.Left++
	want("after its next turn", ToolUse{}, false)

	must(t, os.WriteFile(s.shellFile(c), []byte(`{"use":{"asked":true`), 0o600))
	want("while the record is half written", ToolUse{}, true)
}
