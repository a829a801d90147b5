package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/state"
)

// waitForJobs prints each named job's result in turn. It succeeds if they all do.
func waitForJobs(c *cli.Context) error {
	if c.NArg() == 0 {
		return usageError(c, "give the id of one job or more; `kedge jobs` lists them")
	}
	r, err := openJobs(c)
	if err != nil {
		return err
	}
	// Every name is looked up first, so that a wrong one costs no wait.
	var jobs []state.Job
	for _, name := range c.Args().Slice() {
		j, err := r.runner.JobFor(r.who, name)
		if err != nil {
			return err
		}
		jobs = append(jobs, j)
	}

	ctx, stop := interruptible(c)
	defer stop()
	if c.IsSet("timeout") {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Duration("timeout"))
		defer cancel()
	}
	if len(jobs) > 1 && c.Bool("json") {
		return r.waitAsArray(ctx, jobs)
	}
	var result error
	for _, j := range jobs {
		if err := r.waitAndPrint(ctx, j, len(jobs) > 1); errors.Is(err, errReported) {
			result = err
		} else if err != nil {
			return err
		}
	}
	return result
}

func (r jobsRun) waitAndPrint(ctx context.Context, j state.Job, withHeading bool) error {
	j, err := r.await(ctx, j.ID)
	if err != nil && ctx.Err() == nil {
		return err
	}
	if withHeading {
		fmt.Println(bold.paint(plain(fmt.Sprintf("== %s (%s): %s", j.ID, codex.Status(j), j.Task))))
	}
	if j.Ended() {
		return r.deliver(j)
	}
	if r.flags.Bool("json") {
		_ = printJSON(r.paged(j))
	}
	warnStillAtWork(j)
	return errReported
}

// waitAsArray prints the jobs as one JSON array, once they have all ended or ctx has.
func (r jobsRun) waitAsArray(ctx context.Context, jobs []state.Job) error {
	var result error
	for i := range jobs {
		j, err := r.await(ctx, jobs[i].ID)
		if err != nil && ctx.Err() == nil {
			return err
		}
		if !j.Ended() {
			warnStillAtWork(j)
		}
		if !succeeded(j) {
			result = errReported
		}
		jobs[i] = r.paged(j)
		defer r.runner.MarkRead(r.who, j)
	}
	if err := printJSON(jobs); err != nil {
		return err
	}
	return result
}

func warnStillAtWork(j state.Job) { warn("stopped waiting; job %s is still %s", j.ID, j.Status) }
