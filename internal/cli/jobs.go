package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/state"
)

func jobsCommand() *cli.Command {
	list := []cli.Flag{&cli.IntFlag{Name: "limit", Usage: "list only the last `N` jobs", DefaultText: "20, or all with --json; 0 is all"}, sessionFlag(), jsonFlag()}
	offset := &cli.IntFlag{Name: "offset", Usage: "print the answer from byte `N`", DefaultText: "its start"}
	full := &cli.BoolFlag{Name: "full", Usage: "print the whole answer, however long", DisableDefaultText: true}
	timeout := &cli.DurationFlag{Name: "timeout", Usage: "give up after `TIME`; the job goes on", DefaultText: "never"}
	follow := &cli.BoolFlag{Name: "follow", Aliases: []string{"f"}, Usage: "go on until the job ends", DisableDefaultText: true}
	return &cli.Command{
		Name:   "jobs",
		Usage:  "list Codex jobs, or show, wait for, follow or cancel one",
		Flags:  list,
		Action: listJobs,
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list jobs, newest first", Flags: list, Action: listJobs},
			jobCommand("show", "show a job and its answer", showJob, offset, full),
			jobCommand("wait", "wait for a job and print its answer", waitJob, timeout, full),
			jobCommand("logs", "show what a job has done, step by step", showJobLog, follow),
			jobCommand("cancel", "end a job and everything that it started", cancelJob),
		},
	}
}

func openJobs(c *cli.Context) (codex.Runner, caller.Caller, error) {
	store := openStore()
	who, err := shellCaller(c, store)
	return codex.Runner{Store: store}, who, err
}

// jobCommand is a subcommand that acts on one of the caller's jobs.
func jobCommand(name, usage string, act func(*cli.Context, codex.Runner, caller.Caller, state.Job) error, flags ...cli.Flag) *cli.Command {
	action := func(c *cli.Context) error {
		if c.NArg() != 1 {
			return usageError(c, "give the id of one job; `kedge jobs` lists them")
		}
		r, who, err := openJobs(c)
		if err != nil {
			return err
		}
		j, err := r.JobFor(who, c.Args().First())
		if err != nil {
			return err
		}
		return act(c, r, who, j)
	}
	return &cli.Command{Name: name, Usage: usage, ArgsUsage: "ID", Flags: append(flags, sessionFlag(), jsonFlag()), Action: action}
}

func listJobs(c *cli.Context) error {
	r, who, err := openJobs(c)
	if err != nil {
		return err
	}
	limit := c.Int("limit")
	if !c.IsSet("limit") && !c.Bool("json") {
		limit = 20
	}
	if c.IsSet("session") {
		who.Model = true // list what that conversation would see
	}
	jobs, err := r.JobsFor(who, limit)
	if err != nil {
		warn("%v", err)
		err = errReported
	}
	for i, j := range jobs {
		jobs[i] = paged(c, who, j)
	}
	switch {
	case c.Bool("json"):
		if err := printJSON(jobs); err != nil {
			return err
		}
	case len(jobs) == 0:
		fmt.Println("No jobs. `kedge delegate TASK` starts one.")
	default:
		fmt.Print(jobTable(jobs))
	}
	return err
}

func jobTable(jobs []state.Job) string {
	var rows [][]string
	for _, j := range jobs {
		rows = append(rows, []string{j.ID, outcome(j), j.Sandbox, ago(j.Active), j.Task})
	}
	return table([]string{"JOB", "STATUS", "SANDBOX", "ACTIVE", "TASK"}, rows)
}

// outcome is a job's status, with the verdict if it has a real one.
func outcome(j state.Job) string {
	if j.Status == state.JobDone && j.Review {
		return j.Status + ": " + j.Verdict
	}
	return j.Status
}

func showJob(c *cli.Context, r codex.Runner, who caller.Caller, j state.Job) error {
	defer markRead(r, who, j)
	j = paged(c, who, j)
	switch {
	case c.Bool("json"):
		return printJSON(j)
	case c.IsSet("offset") || c.Bool("full"):
		return printAnswer(j.Answer)
	}
	var tokens, took string
	if t := j.Tokens; t != (state.Tokens{}) {
		tokens = fmt.Sprintf("%d in (%d cached), %d out", t.Input, t.Cached, t.Output)
	}
	if j.Ended() && !j.Started.IsZero() {
		took = j.Finished.Sub(j.Started).Round(100 * time.Millisecond).String()
	}
	for _, field := range [][2]string{
		{"Job", j.ID}, {"Status", outcome(j)}, {"Task", j.Task}, {"Folder", j.Dir}, {"Sandbox", j.Sandbox},
		{"Model", strings.TrimSpace(j.Model + " " + j.Effort)}, {"Session", j.Session}, {"Resumes", j.Resumes},
		{"Thread", j.Thread}, {"Step", j.Step}, {"Active", ago(j.Active)}, {"Took", took},
		{"Files", strings.Join(j.Files, ", ")}, {"Tokens", tokens},
	} {
		if field[1] != "" {
			fmt.Println(dim.paint(fmt.Sprintf("%-8s", field[0])), plain(field[1]))
		}
	}
	if j.Ended() && j.Status != state.JobDone {
		fmt.Print("\n", plain(codex.Failure(j)), "\n")
	}
	if j.Answer != "" {
		fmt.Println()
	}
	return printAnswer(j.Answer)
}

func waitJob(c *cli.Context, r codex.Runner, who caller.Caller, j state.Job) error {
	ctx, stop := interruptible(c)
	defer stop()
	if c.IsSet("timeout") {
		ctx, stop = context.WithTimeout(ctx, c.Duration("timeout"))
		defer stop()
	}
	j, err := await(ctx, r, j.ID)
	switch {
	case err == nil:
		return deliver(c, r, who, j)
	case ctx.Err() == nil:
		return err
	case c.Bool("json"):
		_ = printJSON(paged(c, who, j))
	}
	return fmt.Errorf("stopped waiting; job %s is still %s", j.ID, j.Status)
}

func showJobLog(c *cli.Context, r codex.Runner, _ caller.Caller, j state.Job) error {
	return r.Events(c.Context, j.ID, c.Bool("follow"), func(e state.JobEvent) {
		if c.Bool("json") {
			_ = json.NewEncoder(os.Stdout).Encode(e)
		} else {
			fmt.Println(plain(codex.LogLine(e)))
		}
	})
}

func cancelJob(c *cli.Context, r codex.Runner, who caller.Caller, j state.Job) error {
	j, err := r.Cancel(j.ID)
	if err != nil {
		return err
	}
	if j.Status == state.JobCancelled {
		markRead(r, who, j)
	}
	switch {
	case c.Bool("json"):
		return printJSON(paged(c, who, j))
	case j.Status == state.JobCancelled:
		fmt.Println(codex.Failure(j))
	default:
		fmt.Printf("Job %s had already ended: %s.\n", j.ID, outcome(j))
	}
	return nil
}
