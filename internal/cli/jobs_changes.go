package cli

import (
	"context"
	"fmt"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/state"
)

func (r jobsRun) diff(j state.Job) error {
	diff, err := r.runner.Diff(r.flags.Context, r.who, j)
	if err != nil {
		return err
	}
	// A patch that is cut cannot be applied, so only a model's shell gets it in pages.
	if r.flags.IsSet("offset") || (r.who.Model && !r.flags.Bool("full")) {
		diff.Patch, _ = codex.PageOf(diff.Patch, r.flags.Int("offset"), r.pageSize(), "kedge jobs diff "+j.ID)
	}
	if r.flags.Bool("json") {
		return printJSON(diff)
	}
	if diff.Note != "" {
		warn("%s", diff.Note)
	}
	return printAnswer(diff.Patch)
}

// An alterFunc is the runner's Apply, Undo or Discard.
type alterFunc func(codex.Runner, context.Context, caller.Caller, state.Job) (codex.Outcome, error)

// alterAction returns the action of a command that calls alter and prints the outcome.
func alterAction(alter alterFunc) func(jobsRun, state.Job) error {
	return func(r jobsRun, j state.Job) error {
		// Ctrl-C ends a wait, but lets files that are being written be finished.
		ctx, stop := interruptible(r.flags)
		defer stop()
		outcome, err := alter(r.runner, ctx, r.who, j)
		if err != nil {
			return err
		}
		if r.flags.Bool("json") {
			return printJSON(outcome)
		}
		fmt.Println(plain(outcome.Message))
		return nil
	}
}
