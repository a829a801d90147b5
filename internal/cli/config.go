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
	if c.Bool("json") {
		if err := printJSON(settings.Entries()); err != nil {
			return err
		}
	} else {
		var rows [][]string
		for _, e := range settings.Entries() {
			value, _ := json.Marshal(e.Value)
			rows = append(rows, []string{e.Key, string(e.Layer), string(value)})
		}
		fmt.Print(table([]string{"KEY", "LAYER", "VALUE"}, rows))
		fmt.Printf("\nYour settings: %s\nStore:         %s\n", plain(config.UserFile()), plain(config.StateDir()))
	}
	for _, p := range settings.Problems {
		warn("%v (the %s layer is left out)", p, p.Layer)
	}
	if len(settings.Problems) > 0 {
		return errReported
	}
	return nil
}
