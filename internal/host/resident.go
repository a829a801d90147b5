package host

// HookTool is the tool of kedge's MCP server that takes hook events. The server
// does not list it, and hosts let a model call only tools that are listed.
const HookTool = "hook"

// Resident says how a host sends a hook event to a running MCP server.
type Resident struct {
	// Since is the oldest version of the host in which that is known to work.
	Since string
	// Fields are the host's own fields of a tool event. Codex fails a hook
	// that names a field which the event lacks.
	Fields []string
	// QuotesObjects is set if a field that is an object arrives as a string of JSON.
	QuotesObjects bool
}

// HookInput returns the arguments of [HookTool] for an event. The host fills in
// each placeholder, and the server sees no other field of the event.
func (h Host) HookInput(event string) map[string]string {
	fields := []string{"session_id"}
	if event == PreToolUse || event == PostToolUse {
		fields = append(fields, "cwd", "transcript_path", "permission_mode", "tool_name", "tool_input", "tool_use_id")
		fields = append(fields, h.Resident.Fields...)
	}
	if event == PostToolUse {
		fields = append(fields, "tool_response")
	}
	input := map[string]string{"host": h.Name, "hook_event_name": event}
	for _, field := range fields {
		input[field] = "${" + field + "}"
	}
	return input
}
