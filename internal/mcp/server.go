// Package mcp is kedge's MCP server: the tools through which a model reaches
// Codex, its jobs and the anchor.
//
// One server outlives many conversations, so each call is tied to its own by
// what the host sends with it, and never by the folder.
package mcp

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kedge/codex"
	"kedge/state"
)

const instructions = `kedge keeps this conversation's task, rules and decisions through compaction, and runs Codex.
wsl_codex hands a task to a separate Codex run, with the rules attached, when the user wants Codex to do something.
codex_review has Codex review changes or a plan. codex_job fetches, waits for or cancels a run.
anchor records a standing rule, a decision, a new task or progress that the anchor lacks.
recall returns the whole text behind a "[kedge cut ...; recall ID]" mark in the history.`

// A Server answers one host on stdin and stdout.
type Server struct {
	Store   *state.Store
	Version string
	// Runner returns the Codex runner, with its settings, for a project folder.
	Runner func(project string) codex.Runner
}

// Serve runs until the host closes stdin.
func (s Server) Serve(ctx context.Context) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "kedge", Version: s.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	add(server, s, delegateTool(), (*call).delegate)
	add(server, s, jobTool(), (*call).job)
	add(server, s, reviewTool(), (*call).review)
	add(server, s, anchorTool(), (*call).anchor)
	add(server, s, recallTool(), (*call).recall)
	return server.Run(ctx, &mcp.StdioTransport{})
}

// add registers a tool. Results are plain text: beside structured content,
// hosts would drop it.
func add[In any](server *mcp.Server, s Server, tool *mcp.Tool, run func(*call, context.Context, In) (string, error)) {
	mcp.AddTool(server, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, _ any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("kedge failed: %v", cause)
				s.Store.RecordFault(tool.Name, err)
			}
		}()
		c, err := s.begin(request)
		if err != nil {
			return nil, nil, err
		}
		text, err := run(c, ctx, in)
		if err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	})
}

// visible asks Claude Code to show a tool to the model without a search for it.
func visible() mcp.Meta { return mcp.Meta{"anthropic/alwaysLoad": true} }

var errNoConversation = errors.New("kedge cannot tell which conversation this call belongs to, because its hooks did not see it; `kedge doctor` checks them")
