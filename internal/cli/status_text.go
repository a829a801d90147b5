package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"kedge/state"
)

// String returns the status as tables.
func (s status) String() string {
	var conversations, agents [][]string
	for _, c := range s.Sessions {
		conversations = append(conversations, c.row())
		agents = append(agents, c.agentRows()...)
	}
	text := "No conversations yet. `kedge doctor` checks that the hooks run.\n"
	if len(conversations) > 0 {
		text = table([]string{"CONVERSATION", "HOST", "PROJECT", "ACTIVE", "ANCHOR", "TASK"}, conversations)
	}
	if len(agents) > 0 {
		text += "\n" + table([]string{"SUBAGENT", "CONVERSATION", "TYPE", "STATUS", "ACTIVE", "TASKS DONE"}, agents)
	}
	if len(s.Jobs) > 0 {
		text += "\n" + jobTable(s.Jobs)
	}
	if s.Proxy.Requests > 0 {
		text += fmt.Sprintf("\nProxy, %s active in the last day: %s", count(s.Proxy.Threads, "thread"), savingsText(s.Proxy.Savings))
	}
	return text
}

// within returns the tables in at most so many lines, since a screen that scrolls
// loses the newest rows. It leaves out the oldest conversations and jobs first.
func (s status) within(height int) string {
	s.Sessions = s.Sessions[:min(len(s.Sessions), max(height, 1))]
	s.Jobs = s.Jobs[:min(len(s.Jobs), height)]
	for {
		lines := slices.Collect(strings.Lines(s.String()))
		onlyNewest := len(s.Sessions) <= 1 && len(s.Jobs) <= 1
		switch {
		case len(lines) <= height || onlyNewest:
			return strings.Join(lines[:min(len(lines), height)], "")
		case len(s.Jobs) > len(s.Sessions):
			s.Jobs = s.Jobs[:len(s.Jobs)-1]
		default:
			s.Sessions = s.Sessions[:len(s.Sessions)-1]
		}
	}
}

func (c sessionStatus) row() []string {
	active := ago(c.Updated)
	if c.Ended {
		active = "ended " + active
	}
	size := count(c.Rules, "rule") + ", " + count(c.Tokens, "token")
	return []string{c.shownID(), c.Host, clip(filepath.Base(c.Project), 16), active, size, c.Task}
}

// agentRows returns a row for each subagent that is live or was active in the last hour.
func (c sessionStatus) agentRows() [][]string {
	var rows [][]string
	for _, a := range c.Agents {
		if a.Live() || time.Since(a.Active) < time.Hour {
			rows = append(rows, []string{
				clip(a.ID, 20), c.shownID(), clip(a.Type, 24), string(a.Status), ago(a.Active), strconv.Itoa(a.Tasks),
			})
		}
	}
	return rows
}

func (c sessionStatus) shownID() string { return clip(state.ShortID(c.ID), 32) }
