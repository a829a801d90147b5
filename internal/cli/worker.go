package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/caller"
)

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:   codex.WorkerCommand,
		Usage:  "run one job (kedge starts this itself)",
		Hidden: true,
		Action: work,
	}
}

func work(c *cli.Context) error {
	// An order names its own rights, so a model must not be able to write one.
	if caller.InShell(openStore()).Model {
		return errors.New("only kedge itself starts a worker; use `kedge delegate`")
	}
	ctx, stop := interruptible(c)
	defer stop()
	return codex.Runner{Store: openStore()}.Work(ctx, os.Stdin, os.Stdout)
}
