package doctor

import (
	"context"
	"slices"
	"strings"

	"kedge/internal/host"
	"kedge/internal/install"
	"kedge/state"
)

func (e *exam) hosts(ctx context.Context) {
	const recent = 200
	sessions, _ := e.machine.Store.Sessions(recent) // The store's check reports failures.
	anyWired := false
	for _, s := range e.machine.Inspect() {
		e.files(s)
		if s.Plugin == "" && !s.Wired() {
			continue
		}
		anyWired = true
		rejection := s.Rejection(ctx)
		if rejection != nil {
			e.fail(s.Host.Name, rejection.Fix, "%s", rejection.What)
		}
		e.programs(ctx, s)
		if rejection != nil {
			continue // It explains whatever the other checks would find.
		}
		if s.Host.ReviewsHooks {
			e.trust(ctx, s)
		}
		e.lastSeen(s.Host, sessions)
	}
	if !anyWired {
		e.fail("hosts", "run `kedge install`", "kedge is not installed in any host on this side")
	}
}

// files reports what a host's files say.
func (e *exam) files(s install.Status) {
	name := s.Host.Name
	switch {
	case s.Plugin != "":
		e.ok(name, "wired by the plugin %s", s.Plugin)
	case s.Wired():
		e.ok(name, "wired in the user's files")
	default:
		e.warn(name, "run `kedge install "+name+"`", "%s is here, but kedge is not installed in it", s.Host.Title)
	}
	for _, p := range s.Problems {
		e.fail(name, p.Fix, "%s", p.What)
	}
}

// programs runs what the host would run.
func (e *exam) programs(ctx context.Context, s install.Status) {
	fix := "run `kedge install " + s.Host.Name + "` from the kedge that you want to keep"
	if s.Plugin != "" && len(s.Hooks) == 0 {
		fix = "the plugin runs kedge by name: run `kedge install`, and add the folder that it names to PATH"
		s.Hooks = []install.Command{{Program: "kedge", Word: "kedge"}}
		if s.Server == nil {
			s.Server = []string{"kedge", "mcp"}
		}
	}
	for _, hook := range s.Hooks {
		e.hookProgram(ctx, s.Host.Name, hook, fix)
	}
	if s.Server != nil {
		e.server(ctx, s, fix)
	}
}

func (e *exam) hookProgram(ctx context.Context, name string, hook install.Command, fix string) {
	version, err := hook.Version(ctx)
	switch {
	case err != nil:
		e.fail(name, fix, "the hooks' program %s does not run; was it moved or deleted?\n%v", hook.Program, err)
	case version != e.Version:
		e.warn(name, fix, "the hooks run kedge %s at %s, but this is %s", version, hook.Program, e.Version)
	default:
		e.ok(name, "the hooks' program runs: %s", hook.Program)
	}
}

// server checks the MCP server, and the route by which tool events reach it.
func (e *exam) server(ctx context.Context, s install.Status, fix string) {
	name := s.Host.Name
	tools, err := install.ServerTools(ctx, s.Server)
	if err != nil {
		e.fail(name, fix, "the MCP handshake with %s failed: %v", s.Server[0], err)
	} else {
		e.ok(name, "the MCP server answers: %s", strings.Join(tools, ", "))
	}

	if !s.Resident {
		e.ok(name, "each tool call starts a process")
		return
	}
	if err := install.TryHookTool(ctx, s.Server, s.Host); err != nil {
		e.fail(name, fix, "tool calls go to the MCP server, which does not take them, so the guard is off: %v", err)
		return
	}
	e.ok(name, "tool calls go to the MCP server, which takes them")
}

func (e *exam) lastSeen(h host.Host, newestFirst []*state.Session) {
	i := slices.IndexFunc(newestFirst, func(c *state.Session) bool { return h.Is(c.Host) })
	if i < 0 {
		e.warn(h.Name, "send a prompt in a new "+h.Title+" conversation, then check again", "the hooks have not been seen to run")
		return
	}
	e.ok(h.Name, "the hooks last ran %s", e.Ago(newestFirst[i].Updated))
}
