package state

import (
	"os"
	"testing"
	"time"
)

func TestShellUseLastsUntilTheModelLeavesTheShell(t *testing.T) {
	s := newStore(t)
	began := time.Now().Add(-time.Minute)
	c := &Session{ID: "one", Shell: Shell{LeftAt: began}}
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

	c.Shell.LeftAt = began.Add(time.Second)
	want("after the turn", ToolUse{}, false)
	c.Shell.LeftAt = began.Add(-time.Hour)
	want("after a turn in which the clock was set back", ToolUse{}, false)
	c.Shell = Shell{}
	want("while the conversation is unreadable", short, true)

	c.Shell.LeftAt = began
	must(t, os.WriteFile(s.shellFile(c), []byte(`{"asked":true`), 0o600))
	want("while the record is half written", ToolUse{}, true)
	c.Shell.LeftAt = time.Now().Add(time.Minute)
	want("after the turn in which its write was cut off", ToolUse{}, false)
}

func TestOldShellRecordsArePruned(t *testing.T) {
	s := newStore(t)
	c := &Session{ID: "one"}
	must(t, s.NoteShell(c, ToolUse{}))
	keptAfter := func(days time.Duration) bool {
		s.Prune(time.Now().Add(days * day))
		_, found := s.ShellUse(c)
		return found
	}
	if !keptAfter(0) || !keptAfter(2) {
		t.Error("the record went before it was a day old at the previous run")
	}
	if keptAfter(4) {
		t.Error("the record is still there")
	}
}
