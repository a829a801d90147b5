package host

import (
	"path/filepath"
	"strings"
	"time"
)

// Ran reports whether Claude Code ran the tool call with this id, which is how
// the user's Yes to a question shows. agent is the subagent that made the call,
// or "". In doubt it says no.
//
// An event after each command would tell the same, at twice the cost for every call.
func (t Transcript) Ran(agent, call string) bool {
	const lag = 500 * time.Millisecond // The file is written behind the hooks.
	const pause = 25 * time.Millisecond
	if t == "" || call == "" {
		return false
	}
	if agent != "" {
		folder := strings.TrimSuffix(string(t), ".jsonl")
		t = Transcript(filepath.Join(folder, "subagents", filepath.Base("agent-"+agent+".jsonl")))
	}
	for deadline := time.Now().Add(lag); ; time.Sleep(pause) {
		ran, found := t.outcome(call)
		if found || time.Now().After(deadline) {
			return ran
		}
	}
}

// outcome looks for the result of a call. A refusal is an error, and so is a command that failed.
func (t Transcript) outcome(call string) (ran, found bool) {
	for row := range t.rows(call) {
		for _, block := range row.Get("message.content").Array() {
			if block.Get("tool_use_id").Str == call {
				failed := block.Get("is_error").Bool()
				return !failed || strings.HasPrefix(block.Get("content").Str, "Exit code"), true
			}
		}
	}
	return false, false
}
