package hooks

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"kedge/internal/anchor"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
)

// A step is the handling of one event in one conversation.
type step struct {
	Handler
	event    Event
	session  *state.Session
	settings config.Settings
	now      time.Time

	reply       Reply
	use         state.ToolUse // who uses a tool that may reach kedge
	command     string        // what it runs in a shell, if anything
	predecessor *state.Recent // the conversation whose work the step has taken over
	active      bool          // the step makes its conversation the latest of its project
	saved       bool          // the store holds all that the step changed
}

// newStep returns the step for an event, and notes what every event tells of its conversation.
func (h Handler) newStep(e Event, c *state.Session) *step {
	s := &step{Handler: h, event: e, session: c, now: time.Now(), reply: Reply{Event: e.Name}}
	s.findProject()
	if e.Agent == "" {
		c.Transcript = cmp.Or(e.text("transcript_path"), c.Transcript)
		if e.text("permission_mode") != "" {
			c.ReadOnly = e.readOnly()
		}
	}
	if !e.cameThroughServer() { // Claude Code tells only its hooks' processes.
		c.Attended = os.Getenv(h.Host.AttendedVariable) == "1"
	}
	c.Host = cmp.Or(h.Host.Name, c.Host)
	if e.Name != host.SessionEnd {
		c.Ended = false
	}
	c.Anchor.Now = anchor.StampOf(s.now)
	s.settings = h.Settings(c.Project)
	s.inherit()
	return s
}

// worthSaving reports whether the step has left anything to store. A
// conversation that only starts and ends, with nothing said, gets no file.
func (s *step) worthSaving() bool {
	startOrEnd := s.event.Name == host.SessionStart || s.event.Name == host.SessionEnd
	isFork := s.event.text("source") == "fork"
	awaitsPrompt := isFork || s.session.Handoff.Offer.Waiting
	if !s.session.Stored() && startOrEnd && !awaitsPrompt && s.reply.silent() {
		return false
	}
	return s.session.Changed()
}

// explain notes a decision, for `kedge hook --explain`.
func (s *step) explain(format string, a ...any) {
	s.reply.Why = append(s.reply.Why, fmt.Sprintf(format, a...))
}

// inject adds text to what the model is sent, and logs it.
func (s *step) inject(kind, reason, text string) {
	s.reply.Context = strings.TrimLeft(s.reply.Context+"\n"+text, "\n")
	s.logInjection(kind, reason, text)
}

// logInjection notes in the conversation's log that the model was sent text.
func (s *step) logInjection(kind, reason, text string) {
	s.session.Log(state.Injection{At: s.now, Event: s.event.Name, To: s.event.Agent, Kind: kind, Reason: reason, Text: text})
	s.explain("%s sent: %s", kind, reason)
}

// localize returns the text in the language that the user writes.
func (s *step) localize(english, chinese string) string {
	if s.session.Anchor.Chinese() {
		return chinese
	}
	return english
}

// warnOfSettings shows the user each mistake in the settings, once.
func (s *step) warnOfSettings() {
	var seen string
	if len(s.settings.Problems) > 0 {
		seen = state.Hash(fmt.Sprint(s.settings.Problems))
	}
	if seen == s.session.Warned {
		return
	}
	s.session.Warned = seen
	for _, p := range s.settings.Problems {
		s.reply.notify(fmt.Sprintf("%v. The %s settings are left out until that is fixed.", p, p.Layer))
	}
}

// isRepeatedEvent reports whether this very event was handled a moment ago with nothing
// in between, as when a hook is wired twice. It notes the event for the next time.
func (s *step) isRepeatedEvent() bool {
	const moment = 5 * time.Second
	id := s.event.Name + " " + state.Hash(s.event.raw)
	if id == s.session.LastEvent && s.now.Sub(s.session.Updated).Abs() < moment {
		s.explain("the same event was handled a moment ago")
		return true
	}
	s.session.LastEvent = id
	return false
}
