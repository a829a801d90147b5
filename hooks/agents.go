package hooks

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/anchor"
	"kedge/internal/text"
	"kedge/state"
)

const (
	// maxAgents is how many subagents are remembered, unless more than that are at work.
	maxAgents = 64
	// activityStep spares a busy subagent a write on every tool call.
	activityStep = 30 * time.Second
)

// agent returns the subagent behind this event, and adds it if it is new: its
// start event may not be wired.
func (s *step) agent() *state.Agent {
	if a := s.session.Agent(s.event.Agent); a != nil {
		return a
	}
	s.forgetOldAgents()
	s.session.Agents = append(s.session.Agents, state.Agent{
		ID: s.event.Agent, Type: text.Gist(s.event.text("agent_type"), 60),
		Status: state.AgentRunning, Started: s.now, Active: s.now,
		Delivery: anchor.Delivery{Lost: "a subagent's start"},
	})
	return &s.session.Agents[len(s.session.Agents)-1]
}

// forgetOldAgents makes room for one more subagent. One that is at work is never
// forgotten, since it would then be told its rules again.
func (s *step) forgetOldAgents() {
	extra := len(s.session.Agents) + 1 - maxAgents
	s.session.Agents = slices.DeleteFunc(s.session.Agents, func(a state.Agent) bool {
		atWork := a.Live() && !a.Silent(s.now)
		if atWork || extra <= 0 {
			return false
		}
		extra--
		return true
	})
}

func (s *step) agentStart() {
	if s.event.Agent != "" {
		s.agentActive()
		s.deliver()
	}
}

func (s *step) agentActive() {
	if a := s.agent(); a.Status != state.AgentRunning || s.now.Sub(a.Active).Abs() >= activityStep {
		s.setStatus(a, state.AgentRunning)
	}
}

func (s *step) agentIdle() {
	if s.event.Agent != "" {
		s.setStatus(s.agent(), state.AgentIdle)
	}
}

// agentStop passes over an agent that never started, such as Claude Code's summariser.
func (s *step) agentStop() {
	if a := s.session.Agent(s.event.Agent); a != nil {
		s.setStatus(a, state.AgentStopped)
	}
}

func (s *step) setStatus(a *state.Agent, status state.AgentStatus) {
	a.Status = status
	a.Active = s.now
	s.explain("subagent %s is %s", a.ID, status)
}

func (s *step) taskCompleted() {
	if s.isRepeatedEvent() {
		return
	}
	if s.event.Agent != "" {
		s.agent().Tasks++
	}
	if s.settings.Anchor.Enabled {
		s.session.Anchor.Track(anchor.Step{ID: s.event.fields["task_id"].String(), Text: s.event.text("task_subject"), Done: true})
	}
	s.explain("noted a finished to-do")
}

// noteAgentReport closes the subagent that a task notification is about. One
// that was killed or ran out of turns sends no stop event.
func (s *step) noteAgentReport(notification string) {
	_, rest, _ := strings.Cut(notification, "<task-id>")
	id, _, _ := strings.Cut(rest, "</task-id>")
	if a := s.session.Agent(id); a != nil {
		a.Close()
	}
}

// closeLostAgents closes the subagents that are missing from the host's list of
// live work. Teammates are listed under other ids, so with one there the list
// proves nothing.
func (s *step) closeLostAgents() {
	list := s.event.fields["background_tasks"]
	complete := list.IsArray() && !list.Get(`#(type=="teammate")`).Exists()
	for i := range s.session.Agents {
		a := &s.session.Agents[i]
		listed := slices.ContainsFunc(list.Array(), func(task gjson.Result) bool { return task.Get("id").Str == a.ID })
		if !listed && (complete || a.Silent(s.now)) {
			a.Close()
		}
	}
}
