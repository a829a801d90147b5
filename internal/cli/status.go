package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/anchor"
	"kedge/internal/config"
	"kedge/internal/proxy"
	"kedge/internal/text"
	"kedge/state"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:  "status",
		Usage: "show conversations, subagents and jobs",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "watch", Usage: "keep it up to date until Ctrl-C", DisableDefaultText: true},
			&cli.BoolFlag{Name: "all", Usage: "show all, not only the latest", DisableDefaultText: true},
			jsonFlag(),
		},
		Action: showStatus,
	}
}

type status struct {
	Sessions []sessionStatus `json:"sessions"`
	Jobs     []state.Job     `json:"jobs"`
	Proxy    proxy.Saved     `json:"proxy"`
}

type sessionStatus struct {
	ID      string        `json:"id"`
	Host    string        `json:"host"`
	Project string        `json:"project"`
	Updated time.Time     `json:"updated"`
	Ended   bool          `json:"ended"`
	Task    string        `json:"task"`
	Rules   int           `json:"rules"`
	Tokens  int           `json:"anchor_tokens"`
	Agents  []state.Agent `json:"subagents"`
}

func showStatus(c *cli.Context) error {
	ctx, stop := interruptible(c)
	defer stop()
	limit := 15
	if c.Bool("all") {
		limit = 0
	}
	for shown := ""; ; {
		now, err := readStatus(openStore(), limit)
		switch text := now.String(); {
		case c.Bool("json"):
			err = errors.Join(err, printJSON(now))
		case c.Bool("watch") && ansi(os.Stdout):
			_, high := screen()
			fmt.Print("\x1b[H\x1b[K" + strings.ReplaceAll(now.within(high-1), "\n", "\n\x1b[K") + "\x1b[J")
		case text != shown:
			shown = text
			fmt.Print(text)
		}
		if !c.Bool("watch") {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

// readStatus returns what it can read beside any error.
func readStatus(store *state.Store, limit int) (status, error) {
	sessions, sessionsErr := store.Sessions(limit)
	jobs, jobsErr := codex.Runner{Store: store}.Jobs(limit)
	saved, savedErr := proxy.Savings(store)
	now := status{Sessions: []sessionStatus{}, Jobs: jobs, Proxy: saved}
	for _, s := range sessions {
		settings := config.Load(s.Project)
		a := wholeAnchor(s, settings)
		for i, agent := range s.Agents {
			if agent.Silent(time.Now()) {
				s.Agents[i].Close()
			}
		}
		now.Sessions = append(now.Sessions, sessionStatus{
			ID: s.ID, Host: s.Host, Project: s.Project, Updated: s.Updated, Ended: s.Ended, Task: a.Task, Rules: len(a.Rules),
			Tokens: text.Tokens(a.Render(anchor.Conversation, anchor.Budget{Tokens: settings.Anchor.MaxTokens})),
			Agents: append([]state.Agent{}, s.Agents...),
		})
	}
	return now, errors.Join(sessionsErr, jobsErr, savedErr)
}

// within is the text in at most so many lines, since a screen that scrolls loses
// the newest rows. The oldest conversations and jobs go first.
func (s status) within(lines int) string {
	s.Sessions, s.Jobs = s.Sessions[:min(len(s.Sessions), max(lines, 1))], s.Jobs[:min(len(s.Jobs), lines)]
	for {
		rows := slices.Collect(strings.Lines(s.String()))
		switch {
		case len(rows) <= lines || max(len(s.Sessions), len(s.Jobs)) <= 1:
			return strings.Join(rows[:min(len(rows), lines)], "")
		case len(s.Jobs) > len(s.Sessions):
			s.Jobs = s.Jobs[:len(s.Jobs)-1]
		default:
			s.Sessions = s.Sessions[:len(s.Sessions)-1]
		}
	}
}

func (s status) String() string {
	var sessions, agents [][]string
	for _, c := range s.Sessions {
		id := clip(state.ShortID(c.ID), 32)
		active := ago(c.Updated)
		if c.Ended {
			active = "ended " + active
		}
		size := fmt.Sprintf("%s, %s", count(c.Rules, "rule"), count(c.Tokens, "token"))
		sessions = append(sessions, []string{id, c.Host, clip(filepath.Base(c.Project), 16), active, size, c.Task})
		for _, a := range c.Agents {
			if a.Live() || time.Since(a.Active) < time.Hour {
				agents = append(agents, []string{clip(a.ID, 20), id, clip(a.Type, 24), string(a.Status), ago(a.Active), fmt.Sprint(a.Tasks)})
			}
		}
	}
	text := "No conversations yet. `kedge doctor` checks that the hooks run.\n"
	if len(sessions) > 0 {
		text = table([]string{"CONVERSATION", "HOST", "PROJECT", "ACTIVE", "ANCHOR", "TASK"}, sessions)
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

func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}
