package host

// Permissions is the way in which a host limits its model.
type Permissions int

// The ways of limiting a model.
const (
	// ModeOnly hosts tell nothing but the permission_mode of a hook event.
	ModeOnly Permissions = iota
	// RuleLists are Claude Code's allow, ask and deny lists, in its settings and flags.
	RuleLists
	// SandboxProfile is Codex's permission profile, which it sends with a call and keeps in its transcript.
	SandboxProfile
)

// SandboxStateKey is the capability that has Codex send its permission profile,
// and the key in a call's _meta that then holds it.
const SandboxStateKey = "codex/sandbox-state-meta"

// The values of permission_mode that kedge tells apart. Its adapter for dsh sends the last two.
const (
	ModePlan        = "plan"
	ModeAcceptEdits = "acceptEdits"
	ModeAuto        = "auto"
	ModeBypass      = "bypassPermissions"
	ModeReadOnly    = "read-only"
	ModeFullAccess  = "danger-full-access"
)

// WebSearchTool is Claude Code's name for a search of the web.
const WebSearchTool = "WebSearch"

// IsReadOnlyAgent reports whether one of Claude Code's built-in subagents has no tool that writes.
func IsReadOnlyAgent(agentType string) bool {
	return agentType == "Explore" || agentType == "Plan" || agentType == "claude-code-guide"
}

// IsMainTool reports whether a tool is the host's usual way to run a command or to read a file.
func (h Host) IsMainTool(name string) bool {
	return name == h.ToolNames(Shell)[0] || name == h.ToolNames(Read)[0]
}
