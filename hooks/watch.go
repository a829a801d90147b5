package hooks

import (
	"errors"
	"fmt"
	"os"
	"time"

	"kedge/codex/launch"
	"kedge/internal/host"
	"kedge/state"
)

const (
	// serverWait is how long a prompt waits for the server, which hears of it at the same moment.
	serverWait = 3 * time.Second
	serverPoll = 2 * time.Millisecond
)

const unguardedNotice = "<kedge-guard>kedge cannot check tool calls now, because its MCP server is not running. " +
	"The user's rules still hold. The user may not know this.</kedge-guard>"

var errServerDown = errors.New("the MCP server was not running, so tool calls went unchecked; " +
	"if the host must run without it, use `kedge install --process-hooks`")

// HandleAndWatch is Handle for a host that sends its tool events to the server.
// If rules are to be enforced and the server is down, the reply says so. A host
// then runs each call unchecked, and Codex does not start the server again.
func (h Handler) HandleAndWatch(e Event) (Reply, error) {
	reply, err := h.Handle(e)
	lock := h.Store.ServerLock(e.Session)
	if err != nil || reply.Block != "" || os.Getenv(launch.JobVariable) != "" || lock.InUse() {
		return reply, err
	}
	c, err := h.Store.Session(e.Session)
	if err != nil {
		return reply, err
	}
	s := h.newStep(e, c)
	if len(s.policy().Rules) == 0 {
		return reply, nil
	}
	atPrompt := e.Name == host.UserPromptSubmit
	if atPrompt && awaitHolder(lock) {
		return reply, nil
	}

	reply.notify(s.localize(
		fmt.Sprintf("your rules are not being enforced, because kedge's MCP server is not running. "+
			"Restart %s, or run `kedge doctor`.", h.Host.Title),
		fmt.Sprintf("kedge 的 MCP 服务未运行，你的规则目前不会被强制执行。请重启 %s，或运行 `kedge doctor`。", h.Host.Title)))
	if atPrompt {
		err = h.tellUnguarded(e, &reply)
	}
	return reply, errors.Join(errServerDown, err)
}

// awaitHolder waits a moment for someone to take a lock, and reports whether anyone did.
func awaitHolder(lock state.Lock) bool {
	for deadline := time.Now().Add(serverWait); time.Now().Before(deadline); time.Sleep(serverPoll) {
		if lock.InUse() {
			return true
		}
	}
	return false
}

// tellUnguarded tells the model too, since a host without a terminal shows the user only its answer.
func (h Handler) tellUnguarded(e Event, reply *Reply) error {
	if len(reply.Context)+len(unguardedNotice) >= host.ContextLimit {
		return nil
	}
	s := &step{event: e, now: time.Now()}
	err := h.Store.UpdateSession(e.Session, func(c *state.Session) error {
		s.session = c
		s.reply = *reply
		s.inject("guard", "the MCP server is not running", unguardedNotice)
		return nil
	})
	if err == nil {
		*reply = s.reply
	}
	return err
}
