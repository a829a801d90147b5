package cli

import (
	"encoding/json"
	"fmt"

	"github.com/urfave/cli/v2"

	"kedge/internal/config"
)

func configCommand() *cli.Command {
	return &cli.Command{
		Name:   "config",
		Usage:  "show each setting and the layer that it came from",
		Flags:  []cli.Flag{jsonFlag()},
		Action: showConfig,
	}
}

func showConfig(c *cli.Context) error {
	settings := loadSettings()
	if err := printSettings(settings.Entries(), c.Bool("json")); err != nil {
		return err
	}
	for _, p := range settings.Problems {
		warn("%v (the %s layer is left out)", p, p.Layer)
	}
	if len(settings.Problems) > 0 {
		return errReported
	}
	return nil
}

func printSettings(entries []config.Entry, asJSON bool) error {
	if asJSON {
		return printJSON(entries)
	}
	var rows [][]string
	for _, e := range entries {
		value, err := json.Marshal(e.Value)
		if err != nil {
			return err
		}
		rows = append(rows, []string{e.Key, string(e.Layer), string(value)})
	}
	fmt.Print(table([]string{"KEY", "LAYER", "VALUE"}, rows))
	fmt.Println()
	fmt.Println("Your settings:", plain(config.UserFile()))
	fmt.Println("Store:        ", plain(config.StateDir()))
	return nil
}
