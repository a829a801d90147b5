package mcp

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/internal/host"
	"kedge/state"
)

// A call is one use of a tool, tied to whoever made it.
type call struct {
	store  *state.Store
	conn   *conn
	token  gjson.Result // for progress, if the host wants any
	host   host.Host
	caller caller.Caller // Session is "" if the conversation cannot be known
	runner codex.Runner
}

var errNoConversation = errors.New("kedge cannot tell which conversation this call belongs to, " +
	"because its hooks did not see it; `kedge doctor` checks them")

// begin works out from a call's _meta who makes it.
func (s Server) begin(conn *conn, meta gjson.Result) (*call, error) {
	who, err := caller.OfCall(s.Store, meta)
	if err != nil {
		return nil, err
	}
	from, _ := host.Named(who.Host)
	started, _ := os.Getwd() // Hosts start the server in the project.
	return &call{
		store:  s.Store,
		conn:   conn,
		token:  meta.Get("progressToken"),
		host:   from,
		caller: who,
		runner: s.Runner(cmp.Or(who.Project, started)),
	}, nil
}

// limit is how long the call may take before the host would drop its result.
func (c *call) limit() time.Duration {
	if ms, err := strconv.Atoi(os.Getenv(c.host.CallLimitVariable)); err == nil && ms > 0 {
		return min(c.host.CallLimit, time.Duration(ms)*time.Millisecond*8/10)
	}
	return c.host.CallLimit
}
