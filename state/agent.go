package state

import (
	"time"

	"kedge/internal/anchor"
)

// An Agent is a subagent or teammate of a conversation.
type Agent struct {
	ID       string          `json:"id"`
	Type     string          `json:"type,omitempty"`
	Status   AgentStatus     `json:"status"`
	Started  time.Time       `json:"started"`
	Active   time.Time       `json:"active"`
	Tasks    int             `json:"tasks_done,omitempty"`
	Delivery anchor.Delivery `json:"delivery,omitzero"`
}

// AgentStatus is where an Agent stands.
type AgentStatus string

// An agent is closed when it is gone without a stop event.
const (
	AgentRunning AgentStatus = "running"
	AgentIdle    AgentStatus = "idle"
	AgentStopped AgentStatus = "stopped"
	AgentClosed  AgentStatus = "closed"
)

// Agent returns the conversation's subagent with this id, or nil.
func (c *Session) Agent(id string) *Agent {
	for i := range c.Agents {
		if c.Agents[i].ID == id {
			return &c.Agents[i]
		}
	}
	return nil
}

// Live reports whether the agent may still do something.
func (a Agent) Live() bool { return a.Status == AgentRunning || a.Status == AgentIdle }

// Silent reports whether a running agent has been quiet for too long to be believed.
func (a Agent) Silent(now time.Time) bool {
	return a.Status == AgentRunning && now.Sub(a.Active) > time.Hour
}

// Close marks the agent as gone, unless it has stopped properly.
func (a *Agent) Close() {
	if a.Live() {
		a.Status = AgentClosed
	}
}
