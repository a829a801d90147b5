package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/state"
)

func reviewCommand() *cli.Command {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "base", Usage: "review all work since the branch left `REF`"},
		&cli.StringFlag{Name: "plan", Usage: "review the plan in `FILE` (- for stdin)"},
		&cli.StringFlag{Name: "focus", Usage: "`TEXT` that says what to look at above all"},
	}
	return &cli.Command{
		Name:      "review",
		Usage:     "have Codex review the working tree, a branch or a plan, and give a verdict",
		ArgsUsage: "[FOCUS]",
		Description: "The review is read-only, and is made against the conversation's task and rules.\n" +
			"It ends in VERDICT: PASS, VERDICT: PASS WITH NOTES or VERDICT: FAIL, which exits 1.",
		Flags:  append(flags, startFlags()...),
		Action: review,
	}
}

func review(c *cli.Context) error {
	if c.IsSet("plan") && c.IsSet("base") {
		return usageError(c, "give --base or --plan, not both")
	}
	req := codex.ReviewRequest{
		Base:    c.String("base"),
		Focus:   c.String("focus") + " " + strings.Join(c.Args().Slice(), " "),
		Timeout: c.Duration("timeout"),
	}
	if c.IsSet("plan") {
		var err error
		if req.Plan, err = readPlan(c.String("plan")); err != nil {
			return fmt.Errorf("the plan in %s: %w", c.String("plan"), err)
		}
		if strings.TrimSpace(req.Plan) == "" {
			return fmt.Errorf("the plan in %s is empty", c.String("plan"))
		}
	}
	return runJob(c, func(r jobsRun, dir string) (state.Job, error) {
		if err := r.mayRead(c.String("plan")); err != nil {
			return state.Job{}, err
		}
		req.Caller = r.who
		req.Dir = dir
		j, err := r.runner.Review(req)
		if err == nil {
			r.tellOfRules(j)
		}
		return j, err
	})
}

func readPlan(path string) (string, error) {
	if path == "-" {
		return readStdin()
	}
	plan, err := config.ReadText(path)
	return string(plan), err
}

// mayRead says why the caller cannot have kedge read the file that a flag names, if it cannot.
func (r jobsRun) mayRead(name string) error {
	if name == "" || name == "-" {
		return nil
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	rights, err := r.who.Rights(r.runner.Settings.Codex)
	if err != nil {
		return err
	}
	return rights.In(filepath.Dir(path)).MayRead(path)
}

// tellOfRules says which rules a review is made against. A terminal belongs to
// no conversation, so it also names any that is open in the same folder.
func (r jobsRun) tellOfRules(j state.Job) {
	if len(j.Rules) == 0 {
		warn("no rules are attached to this review")
	} else {
		warn("%s attached to this review:\n%s", count(len(j.Rules), "rule"), indent(strings.Join(j.Rules, "\n")))
	}
	if j.Session != "" {
		return
	}
	sessions, _ := r.runner.Store.Sessions(20) // The hint is only a help.
	i := slices.IndexFunc(sessions, func(s *state.Session) bool {
		return !s.Ended && folder.Inside(folder.Follow(s.Project), j.Dir)
	})
	if i >= 0 {
		warn("the rules of the conversation that is open here are not attached; to attach them, add --session %s", sessions[i].ID)
	}
}
