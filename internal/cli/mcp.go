package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/config"
	"kedge/internal/mcp"
	"kedge/internal/proc"
	"kedge/internal/proxy/daemon"
	"kedge/plugin"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:   "mcp",
		Usage:  "serve kedge's tools to a host on stdin and stdout",
		Action: serveMCP,
	}
}

func serveMCP(*cli.Context) error {
	vacateGroup := proc.VacateGroupOnExit()
	defer vacateGroup()
	store, err := openStore()
	if err != nil {
		return err
	}
	store.RecordCrashes()
	go daemon.Watch(store)
	runner := func(project string) codex.Runner { return codex.Runner{Store: store, Settings: config.Load(project)} }
	return mcp.Server{Store: store, Version: plugin.Version(), Runner: runner}.Serve(os.Stdin, os.Stdout)
}
