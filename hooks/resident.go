package hooks

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/internal/host"
)

// serverField marks an event that came through the server. The environment there
// is the server's own, so it says nothing of the conversation.
const serverField = "kedge_server"

// EventFromCall returns the event that a host has sent as a call of [host.HookTool],
// in the form that a process would have read, and the host that sent it.
func EventFromCall(call gjson.Result) (Event, host.Host, error) {
	arguments := call.Get("arguments")
	from, known := host.Named(arguments.Get("host").Str)
	if !known {
		return Event{}, from, errors.New("the call names no host; `kedge install` writes the hook")
	}

	var raw strings.Builder
	raw.Grow(len(arguments.Raw))
	raw.WriteString(`{"` + serverField + `":true`)
	for key, value := range arguments.ForEach {
		if value.Raw == `""` { // Claude Code's way to say that the event lacks the field.
			continue
		}
		field := value.Raw
		if from.Resident.QuotesObjects && holdsJSON(value) {
			field = value.Str
		}
		raw.WriteString("," + key.Raw + ":" + field)
	}
	// Codex cannot be asked for agent_id, which only some events have. It is the subagent's thread.
	if from.Meta.Thread != "" {
		thread := call.Get("_meta." + from.Meta.Thread)
		if thread.Str != "" && thread.Str != arguments.Get("session_id").Str {
			raw.WriteString(`,"agent_id":` + thread.Raw)
		}
	}
	raw.WriteString("}")

	event, err := parseEventFields(raw.String())
	if err != nil {
		return Event{}, from, fmt.Errorf("the hook's input: %w", err)
	}
	return event, from, nil
}

// holdsJSON reports whether a value is a string that spells an object or an array.
func holdsJSON(value gjson.Result) bool {
	opens := strings.HasPrefix(value.Str, "{") || strings.HasPrefix(value.Str, "[")
	return opens && gjson.Valid(value.Str)
}

// JSON returns the event as `kedge hook` reads it.
func (e Event) JSON() string { return e.raw }

// MayReview reports whether a tool event can start a review, which takes minutes.
func (e Event) MayReview() bool {
	return e.Name == host.PreToolUse && host.ToolNamed(e.text("tool_name")).Role == host.ProposePlan
}

func (e Event) cameThroughServer() bool { return e.fields[serverField].Bool() }
