package hooks

import (
	"encoding/json"
	"io"
	"strings"
	"unicode"

	"kedge/internal/host"
)

// A Reply is kedge's answer to one event. Each field is set only for events on
// which every host accepts it.
type Reply struct {
	Event   string
	Context string // for the model
	Message string // for the user
	Block   string // why the prompt, the tool call or the end of the turn must wait
	Ask     string // why the user must approve the tool call; only for a host that can ask

	// Why tells what was decided, for --explain.
	Why []string
	// Patterns tells which of the grammar's patterns found each rule that was noted.
	Patterns []string
}

// silent reports whether the reply has nothing for the host.
func (r Reply) silent() bool {
	return r.Context == "" && r.Message == "" && r.Block == "" && r.Ask == ""
}

// notify shows the user a line that the model does not see. It may quote a
// project's file, and a host may print it as it is.
func (r *Reply) notify(text string) {
	text = strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
	r.Message = strings.TrimLeft(r.Message+"\nkedge: "+text, "\n")
}

// Write writes the reply as the hosts read it, or nothing if there is nothing to say.
func (r Reply) Write(w io.Writer) error {
	if r.silent() {
		return nil
	}
	type specific struct {
		Event    string `json:"hookEventName"`
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
	}
	wire := struct {
		Decision string   `json:"decision,omitempty"`
		Reason   string   `json:"reason,omitempty"`
		Message  string   `json:"systemMessage,omitempty"`
		Specific specific `json:"hookSpecificOutput,omitzero"`
	}{Message: r.Message}
	switch {
	case r.Block != "" && r.Event == host.PreToolUse:
		wire.Specific = specific{Event: r.Event, Context: r.Context, Decision: "deny", Reason: r.Block}
	case r.Block != "":
		wire.Decision = "block"
		wire.Reason = r.Block
	case r.Ask != "":
		wire.Specific = specific{Event: r.Event, Context: r.Context, Decision: "ask", Reason: r.Ask}
	case r.Context != "":
		wire.Specific = specific{Event: r.Event, Context: r.Context}
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(wire)
}
