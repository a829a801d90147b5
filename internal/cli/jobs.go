package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/state"
)

func jobsCommand() *cli.Command {
	limit := &cli.IntFlag{Name: "limit", Usage: "list only the last `N` jobs", DefaultText: "20, or all with --json; 0 is all"}
	offset := &cli.IntFlag{Name: "offset", Usage: "print from byte `N`", DefaultText: "the start"}
	full := &cli.BoolFlag{Name: "full", Usage: "print all of it, however long", DisableDefaultText: true}
	timeout := &cli.DurationFlag{Name: "timeout", Usage: "give up after `TIME`; the jobs go on", DefaultText: "never"}
	follow := &cli.BoolFlag{Name: "follow", Aliases: []string{"f"}, Usage: "go on until the job ends", DisableDefaultText: true}
	listFlags := []cli.Flag{limit, sessionFlag(), jsonFlag()}
	return &cli.Command{
		Name:        "jobs",
		Usage:       "list Codex jobs; show, wait for or cancel one; see, apply or undo its changes",
		Description: "A job is named by its id, the start of its id, or last.",
		Flags:       listFlags,
		Action:      listJobs,
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list jobs, newest first", Flags: listFlags, Action: listJobs},
			jobCommand("show", "show a job and its answer", jobsRun.show, offset, full),
			{
				Name:      "wait",
				Usage:     "wait for jobs and print their answers",
				ArgsUsage: "ID...",
				Flags:     []cli.Flag{timeout, full, sessionFlag(), jsonFlag()},
				Action:    waitForJobs,
			},
			jobCommand("logs", "show what a job has done, step by step", jobsRun.logs, follow),
			jobCommand("cancel", "end a job and everything that it started", jobsRun.cancel),
			jobCommand("diff", "show what changed while a job ran, other than files that Git ignores", jobsRun.diff, offset, full),
			jobCommand("undo", "take a job's changes back, or undo that", alterAction(codex.Runner.Undo)),
			jobCommand("apply", "merge the work in a job's worktree into your files", alterAction(codex.Runner.Apply)),
			jobCommand("discard", "remove a job's worktree without merging it", alterAction(codex.Runner.Discard)),
		},
	}
}

// A jobsRun is one run of a command about jobs: its flags, who runs it, and the runner.
type jobsRun struct {
	flags  *cli.Context
	who    caller.Caller
	runner codex.Runner
}

func openJobs(c *cli.Context) (jobsRun, error) {
	store, err := openStore()
	if err != nil {
		return jobsRun{}, err
	}
	who, err := shellCaller(c, store)
	return jobsRun{flags: c, who: who, runner: codex.Runner{Store: store}}, err
}

// loadSettingsFor reads the settings of the caller's project, or else those that hold in dir.
func (r *jobsRun) loadSettingsFor(dir string) {
	r.runner.Settings = config.Load(cmp.Or(r.who.Project, dir))
}

// jobCommand is a subcommand that acts on one of the caller's jobs.
func jobCommand(name, usage string, act func(jobsRun, state.Job) error, flags ...cli.Flag) *cli.Command {
	action := func(c *cli.Context) error {
		if c.NArg() != 1 {
			return usageError(c, "give the id of one job; `kedge jobs` lists them")
		}
		r, err := openJobs(c)
		if err != nil {
			return err
		}
		j, err := r.runner.JobForAction(r.who, c.Args().First(), name)
		if err != nil {
			return err
		}
		r.loadSettingsFor(j.Dir)
		return act(r, j)
	}
	return &cli.Command{Name: name, Usage: usage, ArgsUsage: "ID", Flags: append(flags, sessionFlag(), jsonFlag()), Action: action}
}

func listJobs(c *cli.Context) error {
	r, err := openJobs(c)
	if err != nil {
		return err
	}
	limit := c.Int("limit")
	if !c.IsSet("limit") && !c.Bool("json") {
		limit = 20
	}
	if c.IsSet("session") {
		r.who.Model = true // List what that conversation would see.
	}
	// Jobs that cannot be read are reported after the rest.
	jobs, unreadable := r.runner.JobsFor(r.who, limit)
	if c.Bool("json") {
		for i, j := range jobs {
			jobs[i] = r.paged(j)
		}
		return errors.Join(printJSON(jobs), unreadable)
	}
	if len(jobs) == 0 {
		fmt.Println("No jobs. `kedge delegate TASK` starts one.")
		return unreadable
	}
	fmt.Print(jobTable(jobs))
	r.remindOfWorktrees()
	return unreadable
}

func jobTable(jobs []state.Job) string {
	var rows [][]string
	for _, j := range jobs {
		rows = append(rows, []string{j.ID, codex.Status(j), j.Sandbox, ago(j.Active), j.Task})
	}
	return table([]string{"JOB", "STATUS", "SANDBOX", "ACTIVE", "TASK"}, rows)
}

// remindOfWorktrees names the worktrees that wait, since nothing else ever removes them.
func (r jobsRun) remindOfWorktrees() {
	waiting, _ := r.runner.Worktrees(r.who) // The listing has reported what cannot be read.
	var ids []string
	for _, j := range waiting {
		ids = append(ids, j.ID)
	}
	if len(ids) > 0 {
		fmt.Printf("\nWorktrees kept until `kedge jobs apply` or `kedge jobs discard`: %s\n", strings.Join(ids, " "))
	}
}

func (r jobsRun) cancel(j state.Job) error {
	j, err := r.runner.Cancel(j.ID)
	if err != nil {
		return err
	}
	if j.Status == state.JobCancelled {
		r.runner.MarkRead(r.who, j)
	}
	switch {
	case r.flags.Bool("json"):
		return printJSON(r.paged(j))
	case j.Status == state.JobCancelled:
		fmt.Println(codex.Failure(j))
		warnOfChanges(j)
	default:
		fmt.Printf("Job %s had already ended: %s.\n", j.ID, codex.Status(j))
	}
	return nil
}
