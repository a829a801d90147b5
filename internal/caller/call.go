package caller

import (
	"cmp"
	"os"

	"github.com/tidwall/gjson"

	"kedge/internal/host"
	"kedge/state"
)

// OfCall returns the model that makes an MCP call, given the call's _meta.
func OfCall(store *state.Store, meta gjson.Result) (Caller, error) {
	field := func(path string) string { return meta.Get(path).Str }
	h, _ := host.Find(func(h host.Host) bool { return field(h.Meta.Session) != "" || field(h.Meta.Call) != "" })

	seen := state.Call{Session: field(h.Meta.Session)}
	if id := field(h.Meta.Call); id != "" {
		var err error
		if seen, err = store.TakeCall(id); err != nil {
			return Caller{}, err
		}
	}
	c := Caller{Model: true}
	if seen.Session != "" {
		session, err := store.Session(seen.Session)
		if err != nil {
			return Caller{}, err
		}
		c = In(session, seen.ToolUse)
	}
	c.Host = h.Name
	c = c.ThroughServer()
	// A server that was started from another host's shell is within that host's limits too.
	if shell := InShell(store); shell.Model && shell.Host != c.Host && !shell.Typed {
		c.outer = []Caller{shell}
	}
	if thread := field(h.Meta.Thread); thread != "" && thread != c.Session {
		c.Agent = thread
	}
	c.Threads = []string{c.Session, c.Agent, field(h.Meta.Source)}

	if h.Permissions == host.SandboxProfile {
		c.sandbox = meta.Get(host.SandboxStateKey + ".permissionProfile").Raw
		c.modelName = field(h.Meta.Model)
		c.Mode = field(h.Meta.Sandbox)
		c.ReadOnly = c.ReadOnly || (c.Mode != "workspace-write" && c.Mode != host.ModeFullAccess)
		// Codex says what its model may do, so the folder in which it started
		// the server can stand for a project that no hook has told of.
		started, _ := os.Getwd()
		c.Project = cmp.Or(c.Project, started)
	}
	return c, nil
}

// ThroughServer returns the caller as it reaches kedge's MCP server, which its host has started itself.
func (c Caller) ThroughServer() Caller {
	c.process = os.Getppid()
	return c
}
