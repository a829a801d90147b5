//go:build hosts && linux

package hosts

import (
	"fmt"

	"github.com/tidwall/gjson"

	"kedge/e2e/internal/model"
)

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
experimental_bearer_token = "dummy-key"
`

// codex is the Codex CLI of a box. Its default model calls tools through [model.Exec].
type codex struct {
	box   *box
	Model *model.Server
}

// newCodex puts Codex in the box, pointed at a scripted model.
func newCodex(b *box) codex {
	c := codex{box: b, Model: model.New(b.t)}
	b.Link("codex", "node_modules/@openai/codex-linux-*/vendor/*/bin/codex")
	b.Write("~/.codex/config.toml", fmt.Sprintf(codexConfig, c.Model.URL))
	return c
}

// Exec runs `codex exec` with args, which end in a prompt, and returns the thread's id.
// Exec("resume", id, prompt) and Exec("fork", id, prompt) go on from there.
func (c codex) Exec(args ...string) (thread string) {
	c.box.t.Helper()
	events := c.box.Run("codex", append([]string{"exec", "--json"}, args...)...)
	return gjson.Get(events, `..#(type=="thread.started").thread_id`).Str
}

// TrustHooks approves every hook that Codex finds, as a user does on its review screen.
func (c codex) TrustHooks() {
	c.box.t.Helper()
	server := c.serve()
	defer server.Close()
	listed := server.call("hooks/list", object{"cwds": []string{c.box.Project}})
	trust := object{}
	for _, hook := range listed.Get("data.0.hooks").Array() {
		trust[hook.Get("key").Str] = object{"trusted_hash": hook.Get("currentHash").Str}
	}
	edit := object{"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": trust}
	server.call("config/batchWrite", object{"edits": []object{edit}})
}

// An appServer is `codex app-server`, the engine behind Codex's terminal interface.
type appServer struct{ *peer }

// serve starts an app server and greets it.
func (c codex) serve() appServer {
	c.box.t.Helper()
	s := appServer{c.box.startPeer("codex", "app-server")}
	s.call("initialize", object{
		"clientInfo":   object{"name": "test", "version": "1"},
		"capabilities": object{"experimentalApi": true},
	})
	s.send(object{"method": "initialized"})
	return s
}

// call makes a request, which must succeed, and returns its result.
func (s appServer) call(method string, params object) gjson.Result {
	s.t.Helper()
	s.send(object{"id": method, "method": method, "params": params})
	reply := s.await("id", method)
	if failure := reply.Get("error"); failure.Exists() {
		s.t.Fatalf("%s: %s", method, failure)
	}
	return reply.Get("result")
}

// A codexChat is a conversation of many turns in one Codex process.
type codexChat struct {
	appServer
	Thread string
	model  string
}

// Chat starts a conversation that may write in the project and never asks for approval.
func (c codex) Chat() *codexChat {
	c.box.t.Helper()
	chat := &codexChat{appServer: c.serve()}
	chat.start("startup")
	return chat
}

// start opens a new thread. source is what its SessionStart event will say.
func (c *codexChat) start(source string) {
	c.t.Helper()
	started := c.call("thread/start", object{"sandbox": "workspace-write", "approvalPolicy": "never", "sessionStartSource": source})
	c.Thread = started.Get("thread.id").Str
	c.model = started.Get("model").Str
}

// Say sends a prompt and waits for the end of its turn.
func (c *codexChat) Say(prompt string) {
	c.t.Helper()
	c.SayIn("default", prompt)
}

// SayIn is Say in a collaboration mode: "default" or "plan".
func (c *codexChat) SayIn(mode, prompt string) {
	c.t.Helper()
	c.turn("turn/start", object{
		"input":             []object{{"type": "text", "text": prompt}},
		"collaborationMode": object{"mode": mode, "settings": object{"model": c.model}},
	})
}

// Compact does what /compact does.
func (c *codexChat) Compact() {
	c.t.Helper()
	c.turn("thread/compact/start", object{})
}

// Clear does what /clear does.
func (c *codexChat) Clear() {
	c.t.Helper()
	c.start("clear")
}

// Fork does what /fork does.
func (c *codexChat) Fork() {
	c.t.Helper()
	c.Thread = c.call("thread/fork", object{"threadId": c.Thread}).Get("thread.id").Str
}

// turn makes a request that starts a turn, and waits until that turn has completed.
func (c *codexChat) turn(method string, params object) {
	c.t.Helper()
	params["threadId"] = c.Thread
	c.call(method, params)
	for {
		end := c.await("method", "turn/completed").Get("params")
		if end.Get("threadId").Str != c.Thread {
			continue // A subagent's turn has ended.
		}
		if end.Get("turn.status").Str != "completed" {
			c.t.Fatalf("the turn did not complete: %s", end)
		}
		return
	}
}
