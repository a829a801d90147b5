package cli

import (
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"kedge/state"
)

func logCommand() *cli.Command {
	return &cli.Command{
		Name:   "log",
		Usage:  "show everything that a model was told and each call that was stopped, and why",
		Flags:  []cli.Flag{sessionFlag(), jsonFlag()},
		Action: showLog,
	}
}

func showLog(c *cli.Context) error {
	store, err := openStore()
	if err != nil {
		return err
	}
	session, err := latestSession(c, store)
	if err != nil {
		return err
	}
	log, err := store.Log(session.ID)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(log)
	}
	if len(log) == 0 {
		fmt.Println("Nothing has been sent in this conversation.")
	}
	for _, in := range log {
		printInjection(in)
	}
	return nil
}

func printInjection(in state.Injection) {
	what := in.Kind
	if in.To != "" {
		what += " to " + in.To
	}
	when := in.At.Local().Format(time.DateTime)
	fmt.Printf("%s  %s on %s: %s\n", dim.paint(when), bold.paint(plain(what)), in.Event, plain(in.Reason))
	fmt.Printf("%s\n\n", indent(in.Text))
}
