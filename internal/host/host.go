// Package host is the table of what differs between the coding agents that run
// kedge. The rest of kedge asks the table and never compares host names.
package host

import (
	"os"
	"slices"
	"strings"
	"time"
)

// ContextLimit is the most text, in bytes, that every host takes whole from one
// hook. Codex counts 2,500 tokens of four bytes, Claude Code 10,000 UTF-16 units.
const ContextLimit = 10000

// A Host is one coding agent.
type Host struct {
	Name  string // as given to --host
	Title string

	// Lacks lists the events that the host does not have.
	Lacks []string
	// EndTimeout, if set, is the longest that the host waits for SessionEnd.
	EndTimeout time.Duration
	// Resident says how the host sends events to a running server. It is zero if the host cannot.
	Resident Resident
	// ReviewsHooks is set if the host runs only hooks that the user has trusted.
	ReviewsHooks bool
	// Wakes is set if a hook in the background can wake the host when it is idle.
	Wakes bool
	// StreamFlag is how an unattended host is told to stay for more prompts. Without it,
	// such a host is never idle: it waits for its background hooks, and exits.
	StreamFlag string
	// KeptPrompts is how many bytes of the user's latest prompts surely outlast a compaction.
	KeptPrompts int
	// ToolContext is the tool event whose context reaches the model.
	ToolContext string
	// SplitsCalls is set if that context goes between a call and its output.
	SplitsCalls bool
	// ProgressTools are the edit, plan, to-do and question tools, as a hook matcher.
	ProgressTools string
	// Tools lists the host's own tools that kedge knows.
	Tools []Tool
	// PowerShellOnWindows is set where the Shell tool runs PowerShell on Windows.
	PowerShellOnWindows bool
	// AttendedVariable is "1" for a hook whose question the user would see.
	// It is empty for a host whose hooks cannot ask.
	AttendedVariable string

	// Permissions is how the host limits its model.
	Permissions Permissions
	// NamesSubagentToShell is set if SessionVariable is a subagent's own id in its shell.
	NamesSubagentToShell bool

	// SessionVariable names the conversation, or one of its subagents, to commands that the model runs.
	SessionVariable string
	// ProcessVariable names the host's process to hooks, in a host that has one conversation to a process.
	ProcessVariable string
	// ProjectVariable names the project to hooks, whose cwd may have wandered.
	ProjectVariable string
	// ShellStartsCodex is false where the model's shell is too confined for `kedge delegate`.
	ShellStartsCodex bool
	// Proxied is true for a host whose requests `kedge install --proxy` can send through the proxy.
	Proxied bool

	// Meta holds paths into the _meta of an MCP call.
	Meta Meta
	// CallLimit is how long an MCP call may take, safely short of when the host gives up.
	CallLimit time.Duration
	// CallLimitVariable is how users lower that limit, in milliseconds.
	CallLimitVariable string
	// ResultLimit is the most text, in bytes, that the host takes whole from a tool.
	ResultLimit int
}

// Meta says where a host puts what it knows of an MCP call. It names either the
// conversation, or the call as PreToolUse saw it.
type Meta struct {
	Session, Thread, Source, Sandbox, Model, Call string
}

// The hosts, and Any for one that is not known.
var (
	Codex = Host{
		Name: "codex", Title: "Codex",
		Tools:                codexTools,
		PowerShellOnWindows:  true,
		Lacks:                []string{TeammateIdle, TaskCompleted, StopFailure},
		ReviewsHooks:         true,
		EndTimeout:           3 * time.Second,
		Resident:             Resident{Since: "0.177.4", Fields: []string{"turn_id", "model"}},
		ToolContext:          PreToolUse,
		KeptPrompts:          64_000, // It keeps 80,000, but counts messages that no hook sees.
		SplitsCalls:          true,
		ProgressTools:        "apply_patch|update_plan|create_goal|request_user_input",
		Permissions:          SandboxProfile,
		NamesSubagentToShell: true,
		SessionVariable:      "CODEX_THREAD_ID",
		Meta: Meta{
			Session: "sessionId",
			Thread:  "threadId",
			Source:  "x-codex-turn-metadata.thread_source",
			Sandbox: "x-codex-turn-metadata.sandbox_mode",
			Model:   "x-codex-turn-metadata.model",
		},
		CallLimit:   270 * time.Second,
		ResultLimit: 36_000,
		Proxied:     true,
	}
	Claude = Host{
		Name: "claude", Title: "Claude Code",
		Tools:             claudeTools,
		Resident:          Resident{Since: "2.1.358", Fields: []string{"agent_id", "agent_type", "prompt_id"}, QuotesObjects: true},
		Wakes:             true,
		StreamFlag:        "--input-format stream-json",
		AttendedVariable:  "CLAUDE_CODE_SESSION_ATTENDED",
		ToolContext:       PreToolUse,
		ProgressTools:     "Edit|Write|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate|ExitPlanMode|AskUserQuestion",
		Permissions:       RuleLists,
		SessionVariable:   "CLAUDE_CODE_SESSION_ID",
		ProcessVariable:   "CLAUDE_PID",
		ProjectVariable:   "CLAUDE_PROJECT_DIR",
		ShellStartsCodex:  true,
		Meta:              Meta{Call: "claudecode/toolUseId"},
		CallLimit:         25 * time.Minute,
		CallLimitVariable: "MCP_TOOL_TIMEOUT",
		ResultLimit:       45_000,
	}
	DSH = Host{
		Name: "dsh", Title: "DeepSeek Harness",
		Tools:                dshTools,
		Lacks:                []string{TeammateIdle, TaskCompleted, PreCompact, SessionEnd, StopFailure},
		ToolContext:          PostToolUse,
		NamesSubagentToShell: true,
		SessionVariable:      "DSH_SESSION_ID",
		Meta:                 Meta{Call: "dsh/callId"},
		CallLimit:            25 * time.Minute, // kedge's adapter sets no limit of its own
		ResultLimit:          45_000,
	}
	Any = Host{
		Title:       "an unknown host",
		Permissions: RuleLists, // Other hosts copy Claude Code's hooks and settings.
		ToolContext: PreToolUse,
		CallLimit:   50 * time.Second,
		ResultLimit: 36_000,
	}
)

// Is reports whether name, as it is stored or given to --host, is the host's.
func (h Host) Is(name string) bool { return h.Name == name }

// All lists the known hosts.
func All() []Host { return []Host{Codex, Claude, DSH} }

// Find returns the first host that matches, or else Any and false.
func Find(match func(Host) bool) (Host, bool) {
	all := All()
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i], true
	}
	return Any, false
}

// Named returns the host of that name, or else Any and false.
func Named(name string) (Host, bool) {
	return Find(func(h Host) bool { return h.Name == name })
}

// Sender tells from an event's fields which host sent it, as the shared plugin
// must. The environment alone proves nothing, since one host may run inside another.
func Sender(session, turnID, transcriptPath string) Host {
	switch {
	case session == os.Getenv(Claude.SessionVariable):
		return Claude
	case turnID != "", strings.Contains(transcriptPath, "rollout-"):
		return Codex
	}
	return Any
}
