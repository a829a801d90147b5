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
	store, err := openStore()
	if err != nil {
		return err
	}
	session, err := givenSession(c, store)
	if err != nil {
		return err
	}
	// The user at their own terminal names no conversation, and may read them all.
	var conversation string
	if session != nil {
		conversation = session.ID
	}
	id := c.Args().First()
	text, err := store.Original(conversation, id)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(map[string]string{"id": id, "text": text})
	}
	if isTerminal(os.Stdout) {
		text = plain(text) + "\n"
	}
	_, err = fmt.Print(text)
	return err
}
