package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/config"
	"kedge/internal/doctor"
	"kedge/plugin"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:   "doctor",
		Usage:  "check the set-up, and say how to fix what is wrong",
		Flags:  []cli.Flag{jsonFlag()},
		Action: runDoctor,
	}
}

func runDoctor(c *cli.Context) error {
	ctx, stop := interruptible(c)
	defer stop()
	dir, _ := os.Getwd()
	report := doctor.Doctor{
		Version:  plugin.Version(),
		Dir:      dir,
		StateDir: config.StateDir(),
		Settings: loadSettings(),
		Ago:      ago,
	}.Run(ctx)

	if c.Bool("json") {
		if err := printJSON(report); err != nil {
			return err
		}
	} else {
		printReport(report)
	}
	if !report.OK {
		return errReported
	}
	return nil
}

func printReport(report doctor.Report) {
	const indent = "\n                "
	colours := map[doctor.Status]style{doctor.OK: green, doctor.Warn: yellow, doctor.Fail: red}
	fmt.Printf("kedge %s on %s\n\n", report.Version, plain(report.Side))
	for _, check := range report.Checks {
		text := check.Detail
		if check.Fix != "" {
			text += "\nfix: " + check.Fix
		}
		fmt.Printf("%s  %-8s  %s\n", colours[check.Status].paint(fmt.Sprintf("%-4s", check.Status)), check.Name,
			strings.ReplaceAll(plain(text), "\n", indent))
	}
}
