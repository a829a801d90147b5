package host

import "github.com/tidwall/gjson"

// Profile returns the permission profile of Codex's latest turn, as JSON, or "".
func (t Transcript) Profile() (profile string) {
	for row := range t.rows("turn_context") {
		if row.Get("type").Str == "turn_context" {
			profile = row.Get("payload.permission_profile").Raw
		}
	}
	return profile
}

// Interrupted reports whether the user broke off the latest turn, and the model
// has called no tool since. No Stop event tells of that.
func (t Transcript) Interrupted() (interrupted bool) {
	const claudeMark = "[Request interrupted by user"
	for row := range t.rows(claudeMark, `"tool_use"`, "turn_aborted", "task_started") {
		switch row.Get("type").Str {
		case "assistant":
			interrupted = false
		case "user":
			interrupted = interrupted || row.Get(`message.content.#(text%"`+claudeMark+`*")`).Exists()
		case "event_msg":
			interrupted = abortedAfter(row, interrupted)
		}
	}
	return interrupted
}

func abortedAfter(event gjson.Result, aborted bool) bool {
	switch event.Get("payload.type").Str {
	case "turn_aborted":
		return true
	case "task_started":
		return false
	}
	return aborted
}
