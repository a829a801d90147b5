package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/internal/host"
	"kedge/internal/host/hosttest"
)

// sendEvent sends a hook event to the server as a host would, and returns what the host takes for its output.
func (c *client) sendEvent(from host.Host, event string) string {
	c.t.Helper()
	params, _ := hosttest.HookCall(from, event)
	_, reply := c.request("tools/call", params)
	response := <-reply
	if !response.Get("result").Exists() || response.Get("result.isError").Bool() {
		c.t.Errorf("the hook failed: %s", response)
	}
	return response.Get("result.content.0.text").Str
}

func (b *box) shellEvent(session, command string) string {
	return b.event(session, host.PreToolUse, fields{
		"tool_name":   "Bash",
		"tool_input":  fields{"command": command},
		"tool_use_id": command,
	})
}

func (c *client) stops(session, command string) bool {
	c.t.Helper()
	output := c.sendEvent(host.Claude, c.shellEvent(session, command))
	return gjson.Get(output, "hookSpecificOutput.permissionDecision").Str == "deny"
}

func TestCapturedToolEventsGetTheSameAnswerByEachRoute(t *testing.T) {
	for _, from := range []host.Host{host.Codex, host.Claude} {
		byProcess := newBox(t)
		byServer := newBox(t)
		for _, b := range []*box{byProcess, byServer} {
			b.env = append(b.env, "KEDGE_ANCHOR_RULES=never create new files")
		}
		server := byServer.connect()
		payloads, err := os.ReadFile("../hooks/testdata/payloads/" + from.Name + ".jsonl")
		check(t, err)
		answered := 0
		for payload := range strings.Lines(string(payloads)) {
			if name := gjson.Get(payload, "hook_event_name").Str; name != host.PreToolUse && name != host.PostToolUse {
				continue
			}
			want := byProcess.run(payload, "hook", "--host", from.Name)
			if got := server.sendEvent(from, payload); got != want {
				t.Errorf("for %s\nthe server says %q\nand a process %q", payload, got, want)
			}
			if want != "" {
				answered++
			}
		}
		if answered == 0 {
			t.Errorf("%s got no answer to compare", from.Title)
		}
	}
}

func TestAChangeMadeElsewhereCountsOnTheServersNextCall(t *testing.T) {
	b := newBox(t)
	c := b.connect()
	settings := filepath.Join(b.store, "config.toml")
	for _, step := range []struct {
		what    string
		change  func()
		stopped bool
	}{
		{"nothing", func() { b.say("one", "hello") }, false},
		{"a prompt", func() { b.say("one", "rule: never run git push") }, true},
		{"the guard switched off", func() { check(t, os.WriteFile(settings, []byte("guard.enabled = false"), 0o600)) }, false},
		{"a file of the same size", func() { check(t, os.WriteFile(settings, []byte("guard.enabled =  true"), 0o600)) }, true},
		{"the command line", func() { b.run("", "anchor", "drop", "--session", "one", "git push") }, false},
		{
			"a rule in the settings",
			func() { check(t, os.WriteFile(settings, []byte("anchor.rules = ['never run git push']"), 0o600)) },
			true,
		},
	} {
		step.change()
		if got := c.stops("one", "git push"); got != step.stopped {
			t.Errorf("after %s: stopped is %v", step.what, got)
		}
	}
}

func TestTheServerGoesByTheEventAndNotByItsEnvironment(t *testing.T) {
	b := newBox(t)
	b.say("one", "rule: never run git push")
	b.say("two", "hello")
	b.env = append(b.env, "CLAUDE_CODE_SESSION_ID=two", "CLAUDE_CODE_SESSION_ATTENDED=1")
	c := b.connect()
	if !c.stops("one", "git push") || c.stops("two", "git push") {
		t.Error("the rule did not keep to its conversation")
	}
	if c.stops("one", "git status") {
		t.Error("a call that breaks no rule was stopped")
	}

	// Only a process learns from the host that the user is there to be asked.
	b.say("one", "go on")
	b.env = append(b.env, "CLAUDE_CODE_SESSION_ATTENDED=")
	contains(t, b.connect().sendEvent(host.Claude, b.shellEvent("one", "git push -f")), `"ask"`)
}

func TestAModelCanNeitherSeeNorCallTheHookTool(t *testing.T) {
	b := newBox(t)
	c := b.connect()
	_, reply := c.request("tools/list", fields{})
	for _, tool := range (<-reply).Get("result.tools").Array() {
		if tool.Get("name").Str == host.HookTool || tool.Get("annotations.title").Str == "" {
			t.Errorf("listed: %s", tool)
		}
	}
	event := fields{"host": "claude", "hook_event_name": host.PostToolUse, "session_id": "one"}
	for _, meta := range []fields{asCodex("one", "read-only"), {"claudecode/toolUseId": "toolu_1"}, {"dsh/callId": "1"}} {
		contains(t, c.call(meta, host.HookTool, event), "error: ", "there is no tool")
	}
}

func TestAJobDoesNotDelayAHook(t *testing.T) {
	b := newBox(t)
	b.say("one", "rule: never run git push")
	c := b.connect()
	gate := filepath.Join(b.dir, "gate")
	_, answer := c.begin(asCodex("one", "read-only"), "wsl_codex", fields{"task": "fake: await " + gate})
	b.job("running")
	if !c.stops("one", "git push") {
		t.Error("the call was not stopped")
	}
	check(t, os.WriteFile(gate, nil, 0o600))
	<-answer
}

func TestAnUpgradeCountsUnderARunningServer(t *testing.T) {
	b := newBox(t)
	b.run("", "install", "claude", "--yes")
	installed := filepath.Join(b.dir, "home", ".local", "bin", "kedge")
	server := b.command("", "mcp")
	server.Path = installed
	c := b.connectTo(server)
	b.say("one", "rule: never run git push")

	// The newer kedge is this one behind a script, which shows that it ran.
	ran := filepath.Join(b.dir, "ran")
	check(t, os.WriteFile(installed+".new", []byte("#!/bin/sh\n: >'"+ran+"'\nexec '"+kedge+"' \"$@\"\n"), 0o700))
	check(t, os.Rename(installed+".new", installed))
	if !c.stops("one", "git push") {
		t.Error("the call was not stopped")
	}
	_, err := os.Stat(ran)
	check(t, err)
}

func TestAServerThatIsDownIsReported(t *testing.T) {
	b := newBox(t)
	prompt := b.event("one", host.UserPromptSubmit, fields{"prompt": "rule: never run git push"})
	watch := func(event string) string { return b.run(event, "hook", "--host", "codex", "--resident") }
	c := b.connect()
	c.sendEvent(host.Codex, prompt)
	if output := watch(prompt); strings.Contains(output, "not running") {
		t.Errorf("the server is up, but: %s", output)
	}

	check(t, c.server.Process.Kill())
	_ = c.server.Wait()
	contains(t, watch(b.event("one", host.Stop, nil)), "your rules are not being enforced")
	output := watch(b.event("one", host.UserPromptSubmit, fields{"prompt": "go on"}))
	contains(t, gjson.Get(output, "systemMessage").Str, "your rules are not being enforced")
	contains(t, gjson.Get(output, "hookSpecificOutput.additionalContext").Str, "cannot check tool calls")
	report, _, _ := b.try("", "doctor")
	contains(t, report, "tool calls went unchecked")
}

func TestTheServerAnswersAMessageThatIsTooLongAndGoesOn(t *testing.T) {
	long := strings.Repeat("x", 33<<20)
	lines := `{"id":1,"method":"ping","params":"` + long + `"}` + "\n" +
		`{"method":"ping","params":"` + long + `","id":2}` + "\n" +
		`{"id":3,"method":"ping"}`
	out, _, _ := newBox(t).try(lines, "mcp")
	contains(t, out, `32 MiB"},"id":1,`, `32 MiB"},"id":2,`, `{"id":3,"jsonrpc":"2.0","result":{}}`)
}
