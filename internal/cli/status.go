package cli

import (
	"errors"
	"fmt"
	"os"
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

// A status is what `kedge status` shows.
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

// latestRows is how many conversations, and how many jobs, are shown without --all.
const latestRows = 15

func showStatus(c *cli.Context) error {
	limit := latestRows
	if c.Bool("all") {
		limit = 0
	}
	store, err := openStore()
	if err != nil {
		return err
	}
	if c.Bool("watch") {
		return watchStatus(c, store, limit)
	}
	now, err := readStatus(store, limit)
	if c.Bool("json") {
		return errors.Join(err, printJSON(now))
	}
	fmt.Print(now)
	return err
}

// watchStatus shows the status every second until it is interrupted. It draws
// over a terminal's screen, and elsewhere prints the status when it has changed.
func watchStatus(c *cli.Context, store *state.Store, limit int) error {
	ctx, stop := interruptible(c)
	defer stop()
	shown := ""
	for {
		now, _ := readStatus(store, limit) // What cannot be read now may be readable in a second.
		switch {
		case c.Bool("json"):
			if err := printJSON(now); err != nil {
				return err
			}
		case ansi(os.Stdout):
			_, height := screen()
			redraw(now.within(height - 1))
		case now.String() != shown:
			shown = now.String()
			fmt.Print(shown)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

// redraw replaces what is on the screen. It clears line by line, so that nothing flickers.
func redraw(lines string) {
	const (
		home       = "\x1b[H"
		clearLine  = "\x1b[K"
		clearBelow = "\x1b[J"
	)
	fmt.Print(home + clearLine + strings.ReplaceAll(lines, "\n", "\n"+clearLine) + clearBelow)
}

// readStatus returns what it can read beside any error.
func readStatus(store *state.Store, limit int) (status, error) {
	sessions, sessionsErr := store.Sessions(limit)
	jobs, jobsErr := codex.Runner{Store: store}.Jobs(limit)
	saved, savedErr := proxy.Savings(store)
	now := status{Sessions: []sessionStatus{}, Jobs: jobs, Proxy: saved}
	for _, s := range sessions {
		now.Sessions = append(now.Sessions, statusOf(s))
	}
	return now, errors.Join(sessionsErr, jobsErr, savedErr)
}

func statusOf(s *state.Session) sessionStatus {
	settings := config.Load(s.Project)
	a := wholeAnchor(s, settings)
	agents := []state.Agent{} // An empty list prints as [], not null.
	for _, agent := range s.Agents {
		if agent.Silent(time.Now()) {
			agent.Close()
		}
		agents = append(agents, agent)
	}
	budget := anchor.Budget{Tokens: settings.Anchor.MaxTokens, RecordTokens: settings.Anchor.RecordTokens}
	return sessionStatus{
		ID:      s.ID,
		Host:    s.Host,
		Project: s.Project,
		Updated: s.Updated,
		Ended:   s.Ended,
		Task:    a.Subject(),
		Rules:   len(a.Rules),
		Tokens:  text.Tokens(a.Render(anchor.Conversation, budget)),
		Agents:  agents,
	}
}
