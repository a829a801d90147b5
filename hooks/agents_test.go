package hooks

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"kedge/internal/host"
	"kedge/state"
)

func (c *chat) inAgent(id, event string) string {
	c.t.Helper()
	return c.send(event, fields{"agent_id": id, "agent_type": "Explore", "tool_name": "Bash"}).Context
}

func (c *chat) agentIs(id string, want state.AgentStatus) {
	c.t.Helper()
	if a := c.session().Agent(id); a == nil || a.Status != want {
		c.t.Errorf("agent %s = %+v, want %s", id, a, want)
	}
}

func TestEachSubagentGetsTheRulesOnce(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("task: port the importer\nrule: use tabs")
	c.send(host.PreCompact, nil)

	c.has(c.inAgent("a1", host.SubagentStart), "port the importer", "use tabs")
	c.silent(c.inAgent("a1", host.SubagentStart) + c.inAgent("a1", host.PreToolUse))
	c.has(c.inAgent("unannounced", host.PreToolUse), "use tabs")
	c.has(c.tool(), "use tabs") // they did not use up the main thread's turn

	c.inAgent("a1", host.PreCompact)
	c.silent(c.tool())
	c.has(c.inAgent("a1", host.PreToolUse), "use tabs")
	c.say("rule: be brief")
	c.has(c.inAgent("a1", host.PreToolUse), "be brief")
}

func TestSubagentsAreTracked(t *testing.T) {
	c := newChat(t, host.Claude)
	for _, id := range []string{"stops", "killed", "vanishes", "works"} {
		c.inAgent(id, host.SubagentStart)
	}
	c.inAgent("stops", host.SubagentStop)
	c.inAgent("summariser", host.SubagentStop)
	c.say("<task-notification>\n<task-id>killed</task-id>\n<status>killed</status>\n</task-notification>")
	c.agentIs("killed", state.AgentClosed)

	c.send(host.Stop, fields{"background_tasks": []fields{{"id": "works", "type": "subagent"}}})
	c.agentIs("stops", state.AgentStopped)
	c.agentIs("vanishes", state.AgentClosed)
	c.agentIs("works", state.AgentRunning)

	c.inAgent("works", host.TaskCompleted)
	c.inAgent("works", host.TeammateIdle)
	c.send(host.Stop, fields{"background_tasks": []fields{{"id": "other", "type": "teammate"}}})
	c.agentIs("works", state.AgentIdle)

	c.send(host.SessionEnd, nil)
	c.agentIs("works", state.AgentClosed)
	if s := c.session(); s.Agent("summariser") != nil || s.Agent("works").Tasks != 1 || !s.Ended {
		t.Errorf("session = %+v", s)
	}
}

func TestActivityIsWrittenSparingly(t *testing.T) {
	c := newChat(t, host.Codex)
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		c.inAgent("a1", host.SubagentStart)
		for _, want := range []time.Duration{0, 40 * time.Second} {
			time.Sleep(20 * time.Second)
			c.inAgent("a1", host.PreToolUse)
			if got := c.session().Updated.Sub(began); got != want {
				t.Errorf("written %v after the start, want %v", got, want)
			}
		}
		time.Sleep(2 * time.Hour)
		c.send(host.Stop, nil)
		c.agentIs("a1", state.AgentClosed)
	})
}

func TestManyLiveSubagentsAreEachToldOnce(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs")
	const live = maxAgents + 6
	for i := range live {
		c.has(c.inAgent(strconv.Itoa(i), host.SubagentStart), "use tabs")
	}
	for i := range live {
		c.silent(c.inAgent(strconv.Itoa(i), host.PreToolUse))
	}
	for i := range live {
		c.inAgent(strconv.Itoa(i), host.SubagentStop)
	}
	c.inAgent("next", host.SubagentStart)
	if got := len(c.session().Agents); got != maxAgents {
		t.Errorf("%d subagents are remembered", got)
	}
}
