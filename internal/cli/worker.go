package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"kedge/codex"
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
	ctx, stop := interruptible(c)
	defer stop()
	return codex.Runner{Store: openStore()}.Work(ctx, os.Stdin, os.Stdout)
}
