package install

import (
	"slices"
	"strings"
	"time"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

// Codex and Claude Code list hooks alike: hooks.<event>[group].hooks[handler].
type (
	group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}
	handler struct {
		Type string `json:"type"`

		Command string   `json:"command,omitempty"`
		Args    []string `json:"args,omitempty"` // If set, there is no shell.
		Wakes   bool     `json:"asyncRewake,omitempty"`

		Server string            `json:"server,omitempty"`
		Tool   string            `json:"tool,omitempty"`
		Input  map[string]string `json:"input,omitempty"`

		Timeout int `json:"timeout"`
	}
)

// The types of handler that kedge writes.
const (
	commandHandler = "command"
	toolHandler    = "mcp_tool"
)

// The words after the program that tell the routes apart.
const (
	wakeCommand  = "wake"
	residentFlag = "--resident"
)

// A spelling is how one file names kedge's program and server.
type spelling struct {
	host    host.Host
	command Command
	server  string
}

// handler returns what the file says for one wire.
func (s spelling) handler(w host.Wire) handler {
	timeout := int(w.Timeout / time.Second)
	if w.Route == host.Server {
		return handler{Type: toolHandler, Server: s.server, Tool: host.HookTool, Input: s.host.HookInput(w.Event), Timeout: timeout}
	}

	args := []string{"hook", "--host", s.host.Name}
	switch w.Route {
	case host.WatchingProcess:
		args = append(args, residentFlag)
	case host.Waker:
		args = []string{wakeCommand}
	}
	h := handler{Type: commandHandler, Wakes: w.Route == host.Waker, Timeout: timeout}
	if s.command.Word == "" {
		h.Command = s.command.Program
		h.Args = args
	} else {
		h.Command = s.command.Word + " " + strings.Join(args, " ")
	}
	return h
}

// String returns the handler in short, for the preview.
func (h handler) String() string {
	if h.Type == toolHandler {
		return "a call to the MCP server " + h.Server
	}
	return strings.Join(append([]string{h.Command}, h.Args...), " ")
}

// readHandler reports whether a handler is kedge's, whoever wrote it. If so, it
// returns its route, and its command unless that route is the server.
func readHandler(tree any) (command Command, route host.Route, ours bool) {
	if confedit.Find[string](tree, "type") == toolHandler {
		ours = isKedgeServer(confedit.Find[string](tree, "server")) && confedit.Find[string](tree, "tool") == host.HookTool
		return Command{}, host.Server, ours
	}

	line := confedit.Find[string](tree, "command")
	command, args, plain := parseCommand(line)
	if list := confedit.Find[confedit.List](tree, "args"); list != nil {
		command = Command{Program: line}
		args = confedit.Strings(list)
		plain = true
	}
	switch {
	case !plain || !isKedge(command.Program):
		return Command{}, host.Process, false
	case len(args) == 0: // A bare kedge on a pipe is a hook too.
		return command, host.Process, true
	case args[0] == wakeCommand:
		return command, host.Waker, true
	case slices.Contains(args, residentFlag):
		return command, host.WatchingProcess, args[0] == "hook"
	}
	return command, host.Process, args[0] == "hook"
}
