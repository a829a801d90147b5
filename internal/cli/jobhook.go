package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"kedge/codex/sandbox"
	"kedge/hooks"
	"kedge/state"
)

func jobHookCommand() *cli.Command {
	return &cli.Command{
		Name:      sandbox.HookCommand,
		Usage:     "check one tool call of a job (kedge has Codex run this)",
		ArgsUsage: "STORE JOB",
		Hidden:    true,
		Action:    checkInJob,
	}
}

func checkInJob(c *cli.Context) error {
	event, err := hooks.ReadEvent(os.Stdin)
	if err != nil {
		return hooks.Unchecked(err).Write(os.Stdout)
	}
	store, err := state.Open(c.Args().Get(0))
	if err != nil {
		return hooks.Unchecked(err).Write(os.Stdout)
	}
	return hooks.CheckInJob(store, c.Args().Get(1), event).Write(os.Stdout)
}
