// Package hooks answers a host's hook events: an [Event] in, a [Reply] out.
//
// Each event has one handler, which changes the conversation and says what the
// model should be told. Both happen in one transaction, so of many hooks racing
// exactly one speaks. A reply is sent only after it is saved. Start events are
// the exception, since the model has no other way to get its rules.
//
// A handler may run twice, so it must change nothing but its step.
package hooks

import (
	"errors"
	"os"
	"time"

	"kedge/codex/launch"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/internal/proxy/daemon"
	"kedge/state"
)

// A Handler answers events for one host.
type Handler struct {
	Store *state.Store
	Host  host.Host // host.Any: tell from the event
	// Settings returns the settings for a project folder.
	Settings func(project string) config.Settings
}

// handlerFor returns the handler of an event, or nil if kedge has no use for the event.
func handlerFor(event string) func(*step) {
	switch event {
	case host.SessionStart:
		return (*step).sessionStart
	case host.UserPromptSubmit:
		return (*step).prompt
	case host.PreToolUse:
		return (*step).beforeTool
	case host.PostToolUse:
		return (*step).afterTool
	case host.Stop:
		return (*step).stop
	case host.StopFailure:
		return (*step).stopFailure
	case host.PreCompact:
		return (*step).beforeCompaction
	case host.SubagentStart:
		return (*step).agentStart
	case host.SubagentStop:
		return (*step).agentStop
	case host.TeammateIdle:
		return (*step).agentIdle
	case host.TaskCompleted:
		return (*step).taskCompleted
	case host.SessionEnd:
		return (*step).sessionEnd
	}
	return nil
}

// Handle answers one event. It ends within seconds, unless the settings ask
// for a review. The reply is fit to send even beside an error.
func (h Handler) Handle(e Event) (Reply, error) {
	handle := handlerFor(e.Name)
	if handle == nil {
		return Reply{Why: []string{"kedge has no use for this event"}}, nil
	}
	if os.Getenv(launch.JobVariable) != "" {
		return Reply{Why: []string{"kedge is silent inside a Codex that it started"}}, nil
	}
	if h.Host.Name == "" {
		h.Host = e.sender()
	}
	proxyErr := h.ensureProxy(e)
	if proxyErr != nil && e.Name == host.UserPromptSubmit {
		return Reply{Event: e.Name, Block: "kedge: " + proxyErr.Error()}, proxyErr
	}
	s, err := h.saveInTime(e, handle)
	if !s.saved {
		return unsaved(e, s.reply, err), err
	}
	if err == nil {
		err = s.runGate()
	}
	return s.reply, errors.Join(proxyErr, err)
}

// save does all of an event's work on the store.
func (h Handler) save(e Event, handle func(*step)) (*step, error) {
	s, err := h.apply(e, handle)
	if err != nil {
		return s, err
	}
	s.saved = true
	// Prompts prune too, since a conversation can last for weeks.
	if e.Name == host.SessionStart || e.Name == host.UserPromptSubmit {
		h.Store.Prune(time.Now())
	}
	return s, errors.Join(s.recordCaller(), s.updateProjectIndex())
}

// ensureProxy starts a wired proxy on the events with which Codex begins its requests.
func (h Handler) ensureProxy(e Event) error {
	switch e.Name {
	case host.SessionStart, host.UserPromptSubmit, host.PreCompact:
		if h.Host.Proxied {
			return daemon.EnsureForHook(h.Store, host.Transcript(e.text("transcript_path")))
		}
	}
	return nil
}

// apply runs a handler on the conversation and saves what it changed. If only
// the saving fails, the step that it returns still has its reply.
func (h Handler) apply(e Event, handle func(*step)) (*step, error) {
	s := new(step)
	run := func(c *state.Session) error {
		s = h.newStep(e, c)
		handle(s)
		s.noteShellLeft()
		s.noteForHandoff()
		if !s.worthSaving() {
			return state.ErrUnchanged
		}
		return nil
	}
	if e.Name == host.UserPromptSubmit || e.Name == host.Stop {
		err := h.Store.UpdateSession(e.Session, run)
		return s, err
	}
	// Most other events change nothing, which a read is enough to find out.
	c, err := h.Store.Session(e.Session)
	if err != nil {
		return s, err
	}
	if errors.Is(run(c), state.ErrUnchanged) {
		return s, nil
	}
	err = h.Store.SaveSession(c, run)
	return s, err
}
