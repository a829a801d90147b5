package mcp

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"kedge/hooks"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
)

// A hookRoute answers the hook events that a host sends to the server, which spares
// the host a process for each tool call. It looks at the store and the settings for
// each event, so a change made elsewhere counts at once.
type hookRoute struct {
	store *state.Store
	// program is the path of this executable, and started its file when the server started.
	program string
	started os.FileInfo

	mu      sync.Mutex
	session string // the conversation whose server lock is held
	release func()
}

func newHookRoute(store *state.Store) *hookRoute {
	route := &hookRoute{store: store.Remembering()}
	// Without these, the route only misses an upgrade.
	route.program, _ = os.Executable()
	route.started, _ = os.Stat(route.program)
	if route.started != nil {
		os.SameFile(route.started, route.started) // Windows reads a file's identity on first use.
	}
	return route
}

// answer returns what `kedge hook` would print for the event in a call.
func (r *hookRoute) answer(ctx context.Context, call gjson.Result) (string, error) {
	event, from, err := hooks.EventFromCall(call)
	if err != nil {
		r.store.RecordFault(host.HookTool, err)
		return "", err
	}
	r.attend(ctx, event)
	switch {
	case event.Name == host.UserPromptSubmit:
		return "", nil // A process handles the prompt. The server only shows that it is up.
	case r.upgraded() || event.MayReview():
		return r.answerInProcess(ctx, event, from)
	}

	handler := hooks.Handler{Store: r.store, Host: from, Settings: config.Load}
	reply, err := handler.Handle(event)
	if err != nil {
		r.store.RecordFault(host.HookTool, fmt.Errorf("%s: %w", event.Name, err))
	}
	var out strings.Builder
	err = reply.Write(&out)
	return out.String(), err
}

// attend holds the server lock of the event's conversation, and lets go of the
// last one's. A server has one conversation at a time.
func (r *hookRoute) attend(ctx context.Context, event hooks.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The lock is taken anew at each prompt, in case its file has been removed.
	if event.Session == r.session && event.Name != host.UserPromptSubmit {
		return
	}
	release, err := r.store.ServerLock(event.Session).Share(ctx)
	if err != nil {
		return // The store's failure is reported by the handler.
	}
	if r.release != nil {
		r.release()
	}
	r.session = strings.Clone(event.Session) // The id is a part of the whole message.
	r.release = release
}

// upgraded reports whether another kedge has taken this one's place on disk.
func (r *hookRoute) upgraded() bool {
	now, err := os.Stat(r.program)
	return err == nil && r.started != nil && !os.SameFile(now, r.started)
}

// answerInProcess runs `kedge hook` as the host would have. After an upgrade, only
// the new kedge can read what it has stored. And a review must end if the host cancels it.
func (r *hookRoute) answerInProcess(ctx context.Context, event hooks.Event, from host.Host) (string, error) {
	cmd := exec.CommandContext(ctx, r.program, "hook", "--host", from.Name)
	cmd.Stdin = strings.NewReader(event.JSON())
	out, err := cmd.Output()
	return string(out), err
}
