package hooks

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/internal/host"
	"kedge/internal/host/hosttest"
)

// throughServer sends each chat's tool events by the resident route.
var throughServer bool

// TestMain runs all tests over each route.
func TestMain(m *testing.M) {
	code := m.Run()
	onlyTests := flag.Lookup("test.fuzz").Value.String() == "" && flag.Lookup("test.bench").Value.String() == ""
	if code != 0 || !onlyTests {
		os.Exit(code)
	}
	throughServer = true
	code = m.Run()
	if code != 0 {
		fmt.Println("These tests fail only when tool events go through the server. Does host.HookInput lack a field?")
	}
	os.Exit(code)
}

// arrive returns an event as the handler gets it by the route under test.
func (c *chat) arrive(name string, payload []byte) (Event, error) {
	isToolEvent := name == host.PreToolUse || name == host.PostToolUse
	if !throughServer || !isToolEvent || c.Host.Resident.Since == "" {
		return ReadEvent(bytes.NewReader(payload))
	}
	params, _ := hosttest.HookCall(c.Host, string(payload))
	call, _ := json.Marshal(params)
	event, _, err := EventFromCall(gjson.ParseBytes(call))
	return event, err
}

func TestCodexHasEveryFieldThatItIsAskedFor(t *testing.T) {
	for _, payload := range captured(t, host.Codex) {
		if _, missing := hosttest.HookCall(host.Codex, payload); len(missing) > 0 {
			t.Errorf("Codex would fail the hook for %v in %s", missing, payload)
		}
	}
}

func FuzzEventFromCall(f *testing.F) {
	f.Add(`{"arguments":{"host":"claude","hook_event_name":"PreToolUse","session_id":"s","agent_id":"","tool_input":"{\"a\":1}"}}`)
	f.Add(`{"_meta":{"threadId":"t"},"arguments":{"host":"codex","hook_event_name":"PostToolUse","session_id":"s","tool_response":"{"}}`)
	f.Fuzz(func(t *testing.T, call string) {
		if !json.Valid([]byte(call)) {
			return
		}
		event, _, err := EventFromCall(gjson.Parse(call))
		if err == nil && !gjson.Valid(event.JSON()) {
			t.Errorf("a process could not read %s", event.JSON())
		}
	})
}

func TestATurnSaysSoIfItsRulesGoUnchecked(t *testing.T) {
	c := newChat(t, host.Codex)
	watch := func(name string) (Reply, error) {
		event, err := ReadEvent(strings.NewReader(`{"hook_event_name":"` + name + `","session_id":"one","prompt":"go on"}`))
		if err != nil {
			t.Fatal(err)
		}
		return c.HandleAndWatch(event)
	}

	c.say("rule: keep answers short")
	if reply, err := watch(host.Stop); err != nil || reply.Message != "" {
		t.Errorf("no rule is enforced, but got %q, %v", reply.Message, err)
	}

	c.say("rule: never run git push")
	release, err := c.Store.ServerLock(c.id).Share(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if reply, err := watch(host.UserPromptSubmit); err != nil || reply.Message != "" {
		t.Errorf("the server is up, but got %q, %v", reply.Message, err)
	}

	release()
	reply, err := watch(host.Stop)
	c.has(reply.Message, "not being enforced", "Restart Codex")
	c.has(fmt.Sprint(err), "went unchecked")
}
