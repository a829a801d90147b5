// Package hosttest plays a host's part in tests.
package hosttest

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/internal/host"
)

// HookCall returns the parameters of the MCP call that a host makes for an event
// which it would otherwise write to a process. missing lists the fields that the
// wiring asks for and the event lacks, for any of which Codex would fail the hook.
func HookCall(from host.Host, event string) (params map[string]any, missing []string) {
	arguments := map[string]any{}
	for name, template := range from.HookInput(gjson.Get(event, "hook_event_name").Str) {
		field := gjson.Get(event, name)
		switch {
		case !strings.HasPrefix(template, "${"):
			arguments[name] = template
		case !field.Exists():
			arguments[name] = ""
			missing = append(missing, name)
		case from.Resident.QuotesObjects:
			arguments[name] = field.String()
		default:
			arguments[name] = field.Value()
		}
	}
	params = map[string]any{"name": host.HookTool, "arguments": arguments}
	if from.Meta.Thread != "" {
		thread := cmp.Or(gjson.Get(event, "agent_id").Str, gjson.Get(event, "session_id").Str)
		params["_meta"] = map[string]any{from.Meta.Thread: thread}
	}
	return params, missing
}
