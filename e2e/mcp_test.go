package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

func TestMCPShowsItsTools(t *testing.T) {
	c := newBox(t).connect()
	contains(t, c.hello.Get("instructions").Str, "wsl_codex")
	_, reply := c.request("tools/list", fields{})
	tools := (<-reply).Get("result.tools")
	contains(t, tools.Get("#.name").Raw, "wsl_codex", "codex_job", "codex_review", "anchor")
	contains(t, tools.Get(`#(_meta.anthropic/alwaysLoad==true)#.name`).Raw, "wsl_codex", "anchor")

	contains(t, c.call(nil, "wsl_codex", fields{"task": "x", "sandbox": "danger-full-access"}), "error: ", "sandbox")
	contains(t, c.call(nil, "wsl_codex", fields{"task": "x", "write": "yes"}), "error: ", "write")
	contains(t, c.call(nil, "wsl_codex", fields{}), "error: ", "empty")
}

func TestMCPSuitsTheOfficialClient(t *testing.T) {
	b := newBox(t)
	server := b.command("", "mcp")
	server.Stdin = nil
	steps := make(chan string, 100)
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
		steps <- r.Params.Message
	}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(),
		&mcp.CommandTransport{Command: server}, nil)
	check(t, err)
	defer session.Close()
	check(t, session.Ping(t.Context(), nil))
	if listed, err := session.ListTools(t.Context(), nil); err != nil || listed.Tools[0].Name != "wsl_codex" {
		t.Fatal(listed, err)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "wsl_codex", Arguments: fields{"task": "你好"}})
	check(t, err)
	contains(t, result.Content[0].(*mcp.TextContent).Text, "answer: 你好")
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "nothing"}); err == nil {
		t.Error("an unknown tool was found")
	}

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		contains(t, <-steps, "job ")
		b.job("running")
		cancel()
	}()
	_, _ = session.CallTool(ctx,
		&mcp.CallToolParams{Meta: mcp.Meta{"progressToken": 7}, Name: "wsl_codex", Arguments: fields{"task": "fake: sleep 2m"}})
	b.job("cancelled")
}

func TestMCPOutlivesBadLines(t *testing.T) {
	out := newBox(t).run("nonsense\r\n\r\n[1]\n"+`{"jsonrpc":"2.0","id":0,"method":"server/discover"}`+"\r\n"+
		`{"jsonrpc":"2.0","id":"a","method":"ping"}`,
		"mcp")
	contains(t, out, "-32700", "-32600", "-32601", `{"id":"a","jsonrpc":"2.0","result":{}}`)
}

func TestMCPCallLandsInItsOwnConversation(t *testing.T) {
	b := newBox(t)
	b.env = append(b.env, "CLAUDE_CODE_SESSION_ID=A") // stale after /clear
	for _, session := range []string{"A", "B", "C"} {
		b.say(session, "rule: belongs to "+session)
	}
	c := b.connect()
	told := c.call(c.asClaude("B", "default"), "anchor", fields{"rule": "use tabs", "progress": "half way"})
	contains(t, told, "belongs to B", "use tabs", "half way")
	contains(t, b.run("", "anchor", "--session", "B", "--json"), `"source": "model"`)
	if again := b.hook("B", "PreToolUse", nil); again != "" {
		t.Errorf("the model was told twice: %s", again)
	}
	contains(t, c.call(asCodex("C", "read-only"), "anchor", fields{}), "belongs to C")
	contains(t, c.call(asCodex("C", "read-only"), "anchor", fields{"drop": "belongs"}), "error: ", "pinned")

	for _, unknown := range []fields{nil, {"claudecode/toolUseId": "unseen"}} {
		contains(t, c.call(unknown, "anchor", fields{"rule": "lost"}), "error: ", "cannot tell which conversation")
		contains(t, c.call(unknown, "wsl_codex", fields{"task": "look"}), "answer: look", "not attached")
	}

	record := filepath.Join(b.dir, "record")
	c.call(c.asClaude("B", "default"), "wsl_codex", fields{"task": "fake: record " + record})
	if task, _ := os.ReadFile(record + ".stdin"); strings.Count(string(task), "belongs to") != 1 ||
		!strings.Contains(string(task), "belongs to B") {
		t.Errorf("Codex got:\n%s", task)
	}
	job := gjson.Get(b.run("", "jobs", "--json", "--session", "B"), "0.id").Str
	contains(t, c.call(asCodex("C", "read-only"), "codex_job", fields{"id": job}), "error: ", "not started by this conversation")
}

func TestMCPNeverWidensAccess(t *testing.T) {
	b := newBox(t)
	planning := filepath.Join(b.dir, "rollout.jsonl")
	check(t, os.WriteFile(planning, []byte(`{"type":"turn_context","payload":{"collaboration_mode":{"mode":"plan"}}}`), 0o600))
	b.run(b.event("planner", "UserPromptSubmit", fields{"prompt": "plan it", "transcript_path": planning}), "hook",
		"--host", "codex")
	b.hook("at home", "UserPromptSubmit", fields{"prompt": "hello", "cwd": filepath.Join(b.dir, "home")})
	c := b.connect()
	write := func(meta fields, cwd string) string {
		return c.call(meta, "wsl_codex", fields{"task": "edit", "write": true, "cwd": cwd})
	}
	contains(t, c.call(c.asClaude("one", "default"), "wsl_codex", fields{"task": "look"}), "done, read-only")
	contains(t, write(c.asClaude("one", "default"), ""), "done, workspace-write")
	contains(t, write(asCodex("unhooked", "danger-full-access"), ""), "done, workspace-write")

	contains(t, write(c.asClaude("one", "default"), b.dir), "error: ", "this conversation's project")
	contains(t, write(c.asClaude("one", "plan"), ""), "error: ", "plan mode")
	contains(t, write(asCodex("two", "read-only"), ""), "error: ", "read-only")
	contains(t, write(asCodex("planner", "workspace-write"), ""), "error: ", "plan mode")
	contains(t, write(c.asClaude("at home", "default"), ""), "error: ", "not a project")
	contains(t, write(nil, ""), "error: ", "not known")
}

func TestShellOfAHostNeverWidensAccess(t *testing.T) {
	b := newBox(t)
	b.env = append(b.env, "CLAUDE_CODE_SESSION_ID=one")
	try := func(event fields, args ...string) string {
		event["tool_input"] = fields{"command": "kedge delegate --write edit"}
		b.hook("one", "PreToolUse", event)
		stdout, stderr, _ := b.try("", append([]string{"delegate", "--write", "edit"}, args...)...)
		return stdout + stderr
	}
	contains(t, try(fields{"permission_mode": "default"}), "answer: edit")
	contains(t, try(fields{"permission_mode": "default", "cwd": b.dir}, "--cwd", b.dir), "this conversation's project")
	contains(t, try(fields{"permission_mode": "plan", "agent_id": "a1"}), "plan mode")
	contains(t, try(fields{"permission_mode": "plan"}), "plan mode")
	contains(t, try(fields{"permission_mode": "plan"}, "--session", "two"), "only its own conversation")
}

// job returns the one job in the box, once it is as wanted.
func (b *box) job(status string) (job gjson.Result) {
	b.t.Helper()
	eventually(b.t, "the job is "+status, func() bool {
		job = gjson.Get(b.run("", "jobs", "--json"), "0")
		return job.Get("status").Str == status && job.Get("thread").Str != ""
	})
	return job
}

func TestMCPReturnsTheJobBeforeTheHostGivesUp(t *testing.T) {
	b := newBox(t)
	b.env = append(b.env, "MCP_TOOL_TIMEOUT=500")
	gate := filepath.Join(b.dir, "gate")
	c := b.connect()
	told := c.call(c.asClaude("one", "default"), "wsl_codex", fields{"task": "fake: await " + gate + "; long 100000"})
	job := b.job("running")
	id := job.Get("id").Str
	contains(t, told, id, "codex_job")
	contains(t, <-c.progress, id)

	// That Codex is known by its thread, and cannot delegate again.
	contains(t, c.call(asCodex(job.Get("thread").Str, "read-only"), "wsl_codex", fields{"task": "again"}), "error: ",
		"cannot delegate again")

	check(t, c.server.Process.Kill())
	check(t, os.WriteFile(gate, nil, 0o600))
	b.job("done")
	c = b.connect()
	contains(t, c.call(asCodex("one", "read-only"), "codex_job", fields{}), id+"  done")
	page := c.call(asCodex("one", "read-only"), "codex_job", fields{"id": id, "action": "wait"})
	contains(t, page, "第0行", "[Cut at byte")
	if len(page) > 36_000 {
		t.Errorf("%d bytes are too many for Codex", len(page))
	}
	contains(t, c.call(asCodex("one", "read-only"), "codex_job", fields{"id": id, "offset": 90_000}), "the end")
}

func TestMCPCancel(t *testing.T) {
	b := newBox(t)
	meta := asCodex("one", "read-only")
	forever := fields{"task": "fake: sleep 2m"}
	cancel := func(c *client, request int64) {
		c.send(fields{"method": "notifications/cancelled", "params": fields{"requestId": request}})
	}

	// Neither a host that goes away nor a cancelled wait ends the job.
	c := b.connect()
	c.begin(meta, "wsl_codex", forever)
	id := b.job("running").Get("id").Str
	check(t, c.stdin.Close())
	check(t, c.server.Wait())
	c = b.connect()
	wait, reply := c.begin(meta, "codex_job", fields{"id": id, "action": "wait"})
	_, pong := c.request("ping", fields{})
	<-pong
	cancel(c, wait)
	contains(t, c.call(meta, "codex_job", fields{"id": id}), "running")
	for range 2 {
		contains(t, c.call(meta, "codex_job", fields{"id": id, "action": "cancel"}), "cancelled")
	}

	// Cancelling the call that started a job does.
	start, _ := c.begin(meta, "wsl_codex", forever)
	b.job("running")
	cancel(c, start)
	b.job("cancelled")

	check(t, c.stdin.Close())
	if response, sent := <-reply; sent {
		t.Errorf("a cancelled request was answered: %s", response)
	}
}
