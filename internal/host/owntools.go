package host

import "strings"

// The tools that kedge's MCP server lists.
const (
	DelegateTool = "wsl_codex"
	ReviewTool   = "codex_review"
	JobTool      = "codex_job"
	AnchorTool   = "anchor"
	RecallTool   = "recall"
)

// A host calls a server's tool MCPPrefix + SERVER + MCPSeparator + TOOL.
const (
	MCPPrefix    = "mcp__"
	MCPSeparator = "__"
)

// OwnTool returns which of kedge's tools a host means by name, or "" for any
// other tool. The server's name does not count, since users choose it.
func OwnTool(name string) string {
	if !strings.HasPrefix(name, MCPPrefix) {
		return ""
	}
	tool := name[strings.LastIndex(name, MCPSeparator)+len(MCPSeparator):]
	switch tool {
	case DelegateTool, ReviewTool, JobTool, AnchorTool, RecallTool:
		return tool
	}
	return ""
}
