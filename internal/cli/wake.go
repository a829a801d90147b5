package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"kedge/hooks"
	"kedge/internal/config"
)

// wakeCommand is a background hook. It is apart from `kedge hook` because it
// speaks by exiting 2, which that command must never do.
func wakeCommand() *cli.Command {
	return &cli.Command{
		Name:   "wake",
		Usage:  "wake an idle Claude Code when one of its jobs ends (the host starts this itself)",
		Hidden: true,
		Action: wake,
	}
}

func wake(c *cli.Context) error {
	store, err := openStore()
	if err != nil {
		return nil // Without a store there are no jobs to wait for.
	}
	event, err := readEvent()

	var notice string
	if err == nil {
		notice, err = hooks.Handler{Store: store, Settings: config.Load}.Wake(c.Context, event)
	}
	if err != nil {
		store.RecordFault("wake", err) // The next event brings the notice instead.
		return nil
	}
	if notice != "" {
		fmt.Fprintln(os.Stderr, notice)
		os.Exit(2)
	}
	return nil
}
