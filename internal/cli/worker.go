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
	store, err := openStore()
	if err != nil {
		return err
	}
	// An order names its own rights, so a model must not be able to write one.
	if caller.InShell(store).Model {
		return errors.New("only kedge itself starts a worker; use `kedge delegate`")
	}
	ctx, stop := interruptible(c)
	defer stop()
	return codex.Runner{Store: store}.Work(ctx, os.Stdin, os.Stdout)
}
