package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/state"
)

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "have Codex review the working tree, a branch or a plan, and give a verdict",
		ArgsUsage: "[FOCUS]",
		Description: "The review is read-only, and is made against the conversation's task and rules.\n" +
			"It ends in VERDICT: PASS, VERDICT: PASS WITH NOTES or VERDICT: FAIL, which exits 1.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "review all work since the branch left `REF`"},
			&cli.StringFlag{Name: "plan", Usage: "review the plan in `FILE` (- for stdin)"},
			&cli.StringFlag{Name: "focus", Usage: "`TEXT` that says what to look at above all"},
		}, startFlags()...),
		Action: review,
	}
}

func review(c *cli.Context) error {
	req := codex.ReviewRequest{
		Base: c.String("base"), Timeout: c.Duration("timeout"),
		Focus: c.String("focus") + " " + strings.Join(c.Args().Slice(), " "),
	}
	if c.IsSet("plan") {
		if c.IsSet("base") {
			return usageError(c, "give --base or --plan, not both")
		}
		var err error
		if req.Plan, err = readPlan(c.String("plan")); err != nil {
			return fmt.Errorf("the plan in %s: %w", c.String("plan"), err)
		} else if strings.TrimSpace(req.Plan) == "" {
			return fmt.Errorf("the plan in %s is empty", c.String("plan"))
		}
	}
	return runJob(c, func(r codex.Runner, who caller.Caller, dir string) (state.Job, error) {
		req.Caller, req.Dir = who, dir
		return r.Review(req)
	})
}

func readPlan(path string) (string, error) {
	if path == "-" {
		return readStdin()
	}
	text, err := config.ReadText(path)
	return string(text), err
}
