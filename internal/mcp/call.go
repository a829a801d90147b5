package mcp

import (
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"kedge/codex"
	"kedge/internal/host"
	"kedge/state"
)

// A call is one use of a tool, tied to whoever made it.
type call struct {
	store  *state.Store
	conn   *conn
	token  gjson.Result // for progress, if the host wants any
	host   host.Host
	caller codex.Caller // Session is "" if the conversation cannot be known
	agent  string       // the subagent that calls, if one does
	runner codex.Runner
}

var errNoConversation = errors.New("kedge cannot tell which conversation this call belongs to, because its hooks did not see it; `kedge doctor` checks them")

// begin works out from a call's _meta who makes it.
func (s Server) begin(conn *conn, fields gjson.Result) (c *call, err error) {
	meta := func(path string) string { return fields.Get(path).Str }
	c = &call{store: s.Store, conn: conn, token: fields.Get("progressToken"), caller: codex.Caller{Model: true}}
	c.host, _ = host.Find(func(h host.Host) bool { return meta(h.Meta.Session)+meta(h.Meta.Call) != "" })

	seen := state.Call{Session: meta(c.host.Meta.Session)}
	if id := meta(c.host.Meta.Call); id != "" {
		if seen, err = s.Store.TakeCall(id); err != nil {
			return nil, err
		}
	}
	if seen.Session != "" {
		session, err := s.Store.Session(seen.Session)
		if err != nil {
			return nil, err
		}
		c.caller, c.agent = codex.CallerIn(session), seen.Agent
		c.caller.ReadOnly = c.caller.ReadOnly || seen.ReadOnly
	}
	if thread := meta(c.host.Meta.Thread); thread != "" && thread != seen.Session {
		c.agent = thread
	}
	c.caller.Threads = append(c.caller.Threads, seen.Session, c.agent, meta(c.host.Meta.Source))

	// Hosts start the server in the project. That is enough to go by for settings,
	// and for writing too if the host itself says what the model may do.
	folder, _ := os.Getwd()
	if c.host.Meta.Sandbox != "" {
		mode := meta(c.host.Meta.Sandbox)
		c.caller.ReadOnly = c.caller.ReadOnly || mode != "workspace-write" && mode != "danger-full-access"
		if c.caller.Project == "" {
			c.caller.Project = folder
		}
	}
	if c.caller.Project != "" {
		folder = c.caller.Project
	}
	c.runner = s.Runner(folder)
	return c, nil
}

// limit is how long the call may take before the host would drop its result.
func (c *call) limit() time.Duration {
	if ms, err := strconv.Atoi(os.Getenv(c.host.CallLimitVariable)); err == nil && ms > 0 {
		return min(c.host.CallLimit, time.Duration(ms)*time.Millisecond*8/10)
	}
	return c.host.CallLimit
}
