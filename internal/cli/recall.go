package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

func recallCommand() *cli.Command {
	return &cli.Command{
		Name:      "recall",
		Usage:     "print the original of something that the proxy shortened",
		ArgsUsage: "ID",
		Flags:     []cli.Flag{sessionFlag(), jsonFlag()},
		Action:    recall,
	}
}

func recall(c *cli.Context) error {
	if c.NArg() != 1 {
		return usageError(c, `give one ID: it follows the word "recall" in a stub`)
	}
	store := openStore()
	session, err := givenSession(c, store)
	if err != nil {
		return err
	}
	var conversation string // any, for the user at their own terminal
	if session != nil {
		conversation = session.ID
	}
	text, err := store.Original(conversation, c.Args().First())
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		return printJSON(map[string]string{"id": c.Args().First(), "text": text})
	case isTerminal(os.Stdout):
		text = plain(text) + "\n"
	}
	_, err = fmt.Print(text)
	return err
}
