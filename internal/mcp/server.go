// Package mcp is kedge's MCP server: the tools through which a model reaches
// Codex, its jobs and the anchor, and the route by which a host sends tool events.
//
// One server outlives many conversations, so each call is tied to its own by
// what the host sends with it, and never by the folder.
//
// The little of the protocol that a tool server needs is written here, since
// every hook would pay for the official SDK's start-up. The tests hold it to
// that SDK's client.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"kedge/codex"
	"kedge/internal/host"
	"kedge/state"
)

const instructions = `kedge keeps this conversation's task, rules and decisions through compaction, and runs Codex.
wsl_codex hands a task to a separate Codex run, with the rules attached, when the user wants Codex to do something.
codex_review has Codex review changes or a plan. codex_job fetches, waits for or cancels a run.
anchor records a standing rule, a decision, a new task or progress that the anchor lacks.`

// A Server answers one host.
type Server struct {
	Store   *state.Store
	Version string
	// Runner returns the Codex runner, with its settings, for a project folder.
	Runner func(project string) codex.Runner
}

func tools() []tool {
	return []tool{delegateTool(), jobTool(), reviewTool(), anchorTool(), recallTool()}
}

// A session is the server at work for one host.
type session struct {
	Server
	conn  *conn
	tools []tool
	hooks *hookRoute
}

// Serve runs until the host closes in.
func (s Server) Serve(in io.Reader, out io.Writer) error {
	c := &conn{out: out}
	c.handle = session{Server: s, conn: c, tools: tools(), hooks: newHookRoute(s.Store)}.handle
	return c.serve(in)
}

func (s session) handle(ctx context.Context, method string, params gjson.Result) (any, *rpcError) {
	switch method {
	case "initialize":
		return s.greeting(params.Get("protocolVersion").Str), nil
	case "ping":
		return object{}, nil
	case "tools/list":
		return object{"tools": s.tools}, nil
	case "tools/call":
		return s.callTool(ctx, params)
	}
	// This is also what sends a host from server/discover on to initialize.
	return nil, &rpcError{noSuchMethod, fmt.Sprintf("there is no method %q", method)}
}

func (s Server) greeting(protocol string) object {
	known := []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
	if !slices.Contains(known, protocol) {
		protocol = known[0]
	}
	return object{
		"protocolVersion": protocol,
		"serverInfo":      object{"name": "kedge", "version": s.Version},
		"capabilities":    object{"tools": object{}, "experimental": object{host.SandboxStateKey: object{}}},
		"instructions":    instructions,
	}
}

func (s session) callTool(ctx context.Context, params gjson.Result) (any, *rpcError) {
	name := params.Get("name").Str
	if name == host.HookTool && !madeByModel(params) {
		return s.resultOf(name, func() (string, error) { return s.hooks.answer(ctx, params) }), nil
	}
	i := slices.IndexFunc(s.tools, func(t tool) bool { return t.Name == name })
	if i < 0 {
		return nil, &rpcError{invalidParams, fmt.Sprintf("there is no tool %q", name)}
	}
	return s.resultOf(name, func() (string, error) {
		c, err := s.begin(s.conn, params.Get("_meta"))
		if err != nil {
			return "", err
		}
		return s.tools[i].run(c, ctx, params.Get("arguments").Raw)
	}), nil
}

// madeByModel reports whether a call has the marks that a host puts on its model's calls, and not on a hook's.
func madeByModel(params gjson.Result) bool {
	meta := params.Get("_meta")
	_, marked := host.Find(func(h host.Host) bool {
		return meta.Get(cmp.Or(h.Meta.Call, h.Meta.Session)).Exists()
	})
	return marked
}

// resultOf runs a tool and returns its result. A panic fails the one call, and not the server.
func (s Server) resultOf(name string, run func() (string, error)) (result object) {
	defer func() {
		if cause := recover(); cause != nil {
			err := fmt.Errorf("kedge failed: %v", cause)
			s.Store.RecordFault(name, err)
			result = textResult(err.Error(), true)
		}
	}()
	text, err := run()
	if err != nil {
		return textResult(err.Error(), true)
	}
	return textResult(text, false)
}

func textResult(text string, failed bool) object {
	return object{"content": []object{{"type": "text", "text": text}}, "isError": failed}
}
