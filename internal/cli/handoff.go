package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"kedge/hooks"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/internal/handoff"
	"kedge/state"
)

func handoffCommand() *cli.Command {
	return &cli.Command{
		Name:      "handoff",
		Usage:     "print a conversation's work, to paste into an agent that has no kedge",
		ArgsUsage: "[ID]",
		Action:    printHandoff,
	}
}

func printHandoff(c *cli.Context) error {
	if c.NArg() > 1 {
		return usageError(c, "give at most one conversation")
	}
	store, err := openStore()
	if err != nil {
		return err
	}
	if err := caller.InShell(store).MayEditAnchor(caller.Handoff); err != nil {
		return err
	}
	root, err := workingProject()
	if err != nil {
		return err
	}
	source, err := handoff.Find(store, &state.Session{Root: root}, c.Args().First())
	if err != nil {
		return err
	}
	text, err := hooks.Handler{Store: store, Settings: config.Load}.HandoffText(source)
	if err != nil {
		return err
	}
	warn("conversation %s (%s)", handoff.ShortID(source.ID), handoff.Describe(source))
	fmt.Println(text)
	return nil
}
