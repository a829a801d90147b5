package hooks

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"kedge/internal/caller"
	"kedge/internal/host"
	"kedge/internal/text"
)

const (
	maxInput = 64 << 20
	maxID    = 1024
	maxDir   = 32 << 10
)

// An Event is one hook input. Hosts add and drop fields freely, so the few that
// most handlers need are taken out and the rest are looked up as needed.
type Event struct {
	Name    string
	Session string
	Agent   string // set inside a subagent
	Dir     string

	raw    string
	fields map[string]gjson.Result
}

// ReadEvent reads one event. It does not wait for the input to end, since a
// host may keep the pipe open.
func ReadEvent(r io.Reader) (Event, error) {
	var raw json.RawMessage
	limited := &io.LimitedReader{R: r, N: maxInput}
	// PowerShell puts a byte order mark on what it pipes.
	decoded := text.NewReader(bufio.NewReader(limited))
	switch err := json.NewDecoder(decoded).Decode(&raw); {
	case err == nil:
		return parseEvent(string(raw))
	case limited.N == 0:
		return Event{}, fmt.Errorf("the event is over the limit of %d MiB", maxInput>>20)
	case errors.Is(err, io.EOF):
		return Event{}, errors.New("there is no event on stdin")
	default:
		return Event{}, fmt.Errorf("the event is not JSON: %w", err)
	}
}

func parseEvent(raw string) (Event, error) {
	e, err := parseEventFields(raw)
	if err == nil && e.Name == host.UserPromptSubmit && e.fields["prompt"].Type != gjson.String {
		return e, errors.New("the event has no prompt")
	}
	return e, err
}

// parseEventFields reads and checks the fields that every event has.
func parseEventFields(raw string) (Event, error) {
	e := Event{raw: raw, fields: gjson.Parse(raw).Map()}
	e.Name = e.text("hook_event_name")
	e.Session = e.text("session_id")
	e.Agent = e.text("agent_id")
	e.Dir = e.text("cwd")
	switch {
	case e.Name == "":
		return e, errors.New("the event has no hook_event_name")
	case e.Session == "":
		return e, errors.New("the event has no session_id")
	case len(e.Session) > maxID || len(e.Agent) > maxID || len(e.Dir) > maxDir:
		return e, errors.New("the event has an id or a folder too long to be real")
	}
	return e, nil
}

// text returns a field that is a string, or "".
func (e Event) text(field string) string { return e.fields[field].Str }

// readOnly reports whether the host lets the model change nothing right now.
func (e Event) readOnly() bool {
	return caller.IsReadOnlyMode(e.text("permission_mode"))
}

// sender returns the host that sent the event, where no flag names it.
func (e Event) sender() host.Host {
	return host.Sender(e.Session, e.text("turn_id"), e.text("transcript_path"))
}
