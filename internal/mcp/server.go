// Package mcp is kedge's MCP server: the tools through which a model reaches
// Codex, its jobs and the anchor.
//
// One server outlives many conversations, so each call is tied to its own by
// what the host sends with it, and never by the folder.
//
// The little of the protocol that a tool server needs is written here, since
// every hook would pay for the official SDK's start-up. The tests hold it to
// that SDK's client.
package mcp

import (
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

// Serve runs until the host closes in.
func (s Server) Serve(in io.Reader, out io.Writer) error {
	c, tools := &conn{out: out}, tools()
	return c.serve(in, func(ctx context.Context, method string, params gjson.Result) (any, *rpcError) {
		switch method {
		case "initialize":
			return s.greeting(params.Get("protocolVersion").Str), nil
		case "ping":
			return object{}, nil
		case "tools/list":
			return object{"tools": tools}, nil
		case "tools/call":
			name := params.Get("name").Str
			i := slices.IndexFunc(tools, func(t tool) bool { return t.Name == name })
			if i < 0 {
				return nil, &rpcError{invalidParams, fmt.Sprintf("there is no tool %q", name)}
			}
			text, err := s.run(ctx, c, tools[i], params)
			if err != nil {
				text = err.Error()
			}
			return object{"content": []object{{"type": "text", "text": text}}, "isError": err != nil}, nil
		}
		// This is also what sends a host from server/discover on to initialize.
		return nil, &rpcError{noSuchMethod, fmt.Sprintf("there is no method %q", method)}
	})
}

func (s Server) greeting(protocol string) object {
	if known := []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}; !slices.Contains(known, protocol) {
		protocol = known[0]
	}
	return object{
		"protocolVersion": protocol,
		"serverInfo":      object{"name": "kedge", "version": s.Version},
		"capabilities":    object{"tools": object{}, "experimental": object{host.SandboxStateKey: object{}}},
		"instructions":    instructions,
	}
}

func (s Server) run(ctx context.Context, conn *conn, t tool, params gjson.Result) (_ string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kedge failed: %v", cause)
			s.Store.RecordFault(t.Name, err)
		}
	}()
	c, err := s.begin(conn, params.Get("_meta"))
	if err != nil {
		return "", err
	}
	return t.run(c, ctx, params.Get("arguments").Raw)
}
