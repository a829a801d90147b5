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
	StopFailure      = "StopFailure"

	// PostToolUseFailure is handled but not wired: see [Transcript.Ran].
	PostToolUseFailure = "PostToolUseFailure"
)

// How long a host waits for a hook.
const (
	usualTimeout = 10 * time.Second
	// ReviewTimeout is for a hook that may run a review.
	ReviewTimeout = 15 * time.Minute
	// wakeTimeout is for the hook that waits in the background for a job to end.
	wakeTimeout = 24 * time.Hour
)

// A Route is how an event reaches kedge.
type Route int

const (
	// Process starts `kedge hook`.
	Process Route = iota
	// WatchingProcess starts `kedge hook --resident`, which also checks that the server is up.
	WatchingProcess
	// Server calls the hook tool of the running `kedge mcp`.
	Server
	// Waker starts `kedge wake` in the background.
	Waker
)

// A Wire subscribes kedge to one event.
type Wire struct {
	Event   string
	Matcher string // "": every tool
	Timeout time.Duration
	Route   Route
}

// Wiring lists the host's subscriptions when each event starts a process. Codex
// asks for trust again when an entry changes, so a change here costs every user a review.
func (h Host) Wiring() []Wire {
	endTimeout := usualTimeout
	if h.EndTimeout != 0 {
		endTimeout = h.EndTimeout
	}
	all := []Wire{
		{Event: SessionStart, Timeout: usualTimeout},
		{Event: UserPromptSubmit, Timeout: usualTimeout},
		{Event: PreToolUse, Timeout: ReviewTimeout},
		{Event: PostToolUse, Timeout: usualTimeout, Matcher: h.ProgressTools},
		{Event: Stop, Timeout: ReviewTimeout},
		{Event: PreCompact, Timeout: usualTimeout},
		{Event: SubagentStart, Timeout: usualTimeout},
		{Event: SubagentStop, Timeout: usualTimeout},
		{Event: TeammateIdle, Timeout: usualTimeout},
		{Event: TaskCompleted, Timeout: usualTimeout},
		{Event: SessionEnd, Timeout: endTimeout},
		{Event: StopFailure, Timeout: usualTimeout},
	}
	return slices.DeleteFunc(all, func(w Wire) bool { return slices.Contains(h.Lacks, w.Event) })
}

// ResidentWiring is Wiring with the tool events sent to the server.
//
// A host runs a tool even if the server is down. So the server also hears of each
// prompt, and the processes at the start and end of a turn check that it did.
func (h Host) ResidentWiring() []Wire {
	wires := h.Wiring()
	for i, w := range wires {
		switch w.Event {
		case PreToolUse, PostToolUse:
			wires[i].Route = Server
		case UserPromptSubmit, Stop:
			wires[i].Route = WatchingProcess
		}
	}
	return append(wires, Wire{Event: UserPromptSubmit, Timeout: usualTimeout, Route: Server})
}

// WakeWiring lists the subscription that wakes an idle host when a job ends, if it can be woken.
func (h Host) WakeWiring() []Wire {
	if !h.Wakes {
		return nil
	}
	return []Wire{{Event: Stop, Timeout: wakeTimeout, Route: Waker}}
}
