package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// A client talks to `kedge mcp` line by line, as the hosts do.
type client struct {
	*box
	server   *exec.Cmd
	stdin    io.WriteCloser
	hello    gjson.Result // the result of initialize
	lastID   atomic.Int64
	pending  sync.Map // request id to chan gjson.Result
	progress chan string
}

func (b *box) connect() *client { return b.connectTo(b.command("", "mcp")) }

func (b *box) connectTo(server *exec.Cmd) *client {
	c := &client{box: b, server: server, progress: make(chan string, 1000)}
	c.server.Stdin = nil
	stdout, err := c.server.StdoutPipe()
	check(b.t, err)
	c.stdin, err = c.server.StdinPipe()
	check(b.t, err)
	check(b.t, c.server.Start())
	b.t.Cleanup(func() {
		c.stdin.Close()
		_ = c.server.Wait() // a test may have killed it
	})
	go c.listen(stdout)
	_, reply := c.request("initialize", fields{
		"protocolVersion": "2025-06-18",
		"capabilities":    fields{},
		"clientInfo":      fields{"name": "test", "version": "1"},
	})
	c.hello = (<-reply).Get("result")
	c.send(fields{"method": "notifications/initialized"})
	return c
}

func (c *client) listen(stdout io.Reader) {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		message := gjson.Parse(lines.Text())
		if reply, ok := c.pending.LoadAndDelete(message.Get("id").Int()); ok {
			reply.(chan gjson.Result) <- message
		} else if len(c.progress) < cap(c.progress) {
			c.progress <- message.Get("params.message").Str
		}
	}
	for _, reply := range c.pending.Range {
		close(reply.(chan gjson.Result))
	}
}

func (c *client) send(message fields) {
	message["jsonrpc"] = "2.0"
	if err := json.NewEncoder(c.stdin).Encode(message); err != nil {
		c.t.Error(err)
	}
}

func (c *client) request(method string, params fields) (id int64, reply <-chan gjson.Result) {
	id = c.lastID.Add(1)
	result := make(chan gjson.Result, 1)
	c.pending.Store(id, result)
	c.send(fields{"id": id, "method": method, "params": params})
	return id, result
}

func (c *client) begin(meta fields, tool string, args fields) (id int64, reply <-chan gjson.Result) {
	return c.request("tools/call", fields{"name": tool, "arguments": args, "_meta": meta})
}

// call returns a tool's text, after "error: " if it failed.
func (c *client) call(meta fields, tool string, args fields) string {
	_, reply := c.begin(meta, tool, args)
	message := <-reply
	if text := message.Get("result.content.0.text").Str; !message.Get("result.isError").Bool() && text != "" {
		return text
	}
	return "error: " + message.Get("result.content.0.text").Str + message.Get("error.message").Str
}

// asClaude plays Claude Code's PreToolUse for one call, and returns that call's _meta.
func (c *client) asClaude(session, mode string) fields {
	id := fmt.Sprint("toolu_", c.lastID.Add(1))
	c.hook(session, "PreToolUse", fields{
		"tool_name":       "mcp__plugin_kedge_kedge__wsl_codex",
		"tool_use_id":     id,
		"permission_mode": mode,
	})
	return fields{"claudecode/toolUseId": id, "progressToken": id}
}

func asCodex(session, sandbox string) fields {
	return fields{"sessionId": session, "threadId": session, "x-codex-turn-metadata": fields{"sandbox_mode": sandbox}}
}
