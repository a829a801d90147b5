package host

import (
	"slices"
	"time"
)

// The hook events that kedge handles.
const (
	SessionStart     = "SessionStart"
	UserPromptSubmit = "UserPromptSubmit"
	PreToolUse       = "PreToolUse"
	PostToolUse      = "PostToolUse"
	Stop             = "Stop"
	PreCompact       = "PreCompact"
	SubagentStart    = "SubagentStart"
	SubagentStop     = "SubagentStop"
	TeammateIdle     = "TeammateIdle"
	TaskCompleted    = "TaskCompleted"
	SessionEnd       = "SessionEnd"
)

// ReviewTimeout is how long a host waits for a hook that may run a review.
const ReviewTimeout = 15 * time.Minute

// A Wire subscribes kedge to one event.
type Wire struct {
	Event   string
	Matcher string // "": every tool
	Timeout time.Duration
}

// Wiring lists the host's subscriptions. Codex asks for trust again when an
// entry changes, so a change here costs every user a review.
func (h Host) Wiring() []Wire {
	const usual, brief = 10 * time.Second, 3 * time.Second
	return slices.DeleteFunc([]Wire{
		{SessionStart, "", usual},
		{UserPromptSubmit, "", usual},
		{PreToolUse, "", ReviewTimeout},
		{PostToolUse, h.ProgressTools, usual},
		{Stop, "", ReviewTimeout},
		{PreCompact, "", usual},
		{SubagentStart, "", brief},
		{SubagentStop, "", brief},
		{TeammateIdle, "", brief},
		{TaskCompleted, "", brief},
		{SessionEnd, "", brief},
	}, func(w Wire) bool { return slices.Contains(h.Lacks, w.Event) })
}
