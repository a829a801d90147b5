package hooks

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
	"kedge/state/statetest"
)

type fields = map[string]any

// A chat drives one conversation through the real handlers and a real store.
type chat struct {
	Handler
	t        *testing.T
	id       string
	settings config.Settings
}

func newChat(t *testing.T, from host.Host) *chat {
	t.Setenv(host.Claude.ProjectVariable, "")
	c := &chat{t: t, id: "one", settings: config.Defaults()}
	c.Handler = Handler{Store: statetest.New(t), Host: from, Settings: func(string) config.Settings { return c.settings }}
	if throughServer {
		c.Store = c.Store.Remembering()
	}
	return c
}

// send handles one event and returns the reply.
func (c *chat) send(name string, more fields) Reply {
	c.t.Helper()
	all := fields{"hook_event_name": name, "session_id": c.id, "cwd": "/work/app"}
	maps.Copy(all, more)
	payload, _ := json.Marshal(all)
	event, err := c.arrive(name, payload)
	if err != nil {
		c.t.Fatal(err)
	}
	reply, err := c.Handle(event)
	if err != nil {
		c.t.Fatal(err)
	}
	return reply
}

func (c *chat) say(prompt string) string {
	c.t.Helper()
	return c.send(host.UserPromptSubmit, fields{"prompt": prompt}).Context
}

func (c *chat) start(source string) string {
	c.t.Helper()
	return c.send(host.SessionStart, fields{"source": source}).Context
}

func (c *chat) tool() string {
	c.t.Helper()
	return c.send(host.PreToolUse, fields{"tool_name": "Bash", "tool_input": fields{"command": "ls"}}).Context
}

func (c *chat) session() *state.Session {
	c.t.Helper()
	session, err := c.Store.Session(c.id)
	if err != nil {
		c.t.Fatal(err)
	}
	return session
}

func (c *chat) has(text string, wanted ...string) {
	c.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			c.t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func (c *chat) lacks(text string, unwanted ...string) {
	c.t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			c.t.Errorf("do not want %q in:\n%s", bad, text)
		}
	}
}

func (c *chat) silent(text string) {
	c.t.Helper()
	if text != "" {
		c.t.Errorf("want silence, got:\n%s", text)
	}
}
