package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/folder"
	"kedge/state"
)

func delegateCommand() *cli.Command {
	flags := []cli.Flag{
		&cli.BoolFlag{Name: "write", Usage: "let Codex change files in its folder", DisableDefaultText: true},
		&cli.BoolFlag{
			Name:               "worktree",
			Usage:              "with --write: work in a copy of the checkout, to be applied later",
			DisableDefaultText: true,
		},
		&cli.GenericFlag{
			Name:      "image",
			Usage:     "show Codex the image in `FILE`; may be repeated",
			Value:     new(fileList),
			TakesFile: true,
		},
		&cli.StringFlag{Name: "resume", Usage: "go on with the thread of `JOB`, which is stopped if it is running"},
		&cli.StringFlag{Name: "model", Usage: "the `MODEL` that Codex uses"},
		&cli.StringFlag{Name: "effort", Usage: "the reasoning `EFFORT`, such as low, medium or high"},
	}
	return &cli.Command{
		Name:      "delegate",
		Usage:     "have Codex do a task, with the conversation's rules attached",
		ArgsUsage: "[TASK] [-]",
		Description: "Prints Codex's answer. What is piped in is the task, or the rest of it; - waits for it however long it takes.\n" +
			"Codex can change nothing unless --write is given.",
		Flags:  append(flags, startFlags()...),
		Action: delegate,
	}
}

// A fileList is a flag that may be repeated. The library's own would split a name at its commas.
type fileList []string

func (l *fileList) String() string { return strings.Join(*l, " ") }

func (l *fileList) Set(name string) error {
	*l = append(*l, name)
	return nil
}

// startFlags are those of every command that starts a job.
func startFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "cwd", Usage: "the `FOLDER` that Codex works in (default: this one)"},
		&cli.BoolFlag{Name: "background", Usage: "print the job's id and do not wait", DisableDefaultText: true},
		&cli.DurationFlag{Name: "timeout", Usage: "stop Codex after `TIME`, such as 10m", DefaultText: "codex.timeout"},
		sessionFlag(),
		jsonFlag(),
	}
}

func delegate(c *cli.Context) error {
	req := codex.Request{
		Write:    c.Bool("write"),
		Worktree: c.Bool("worktree"),
		Resume:   c.String("resume"),
		Model:    c.String("model"),
		Effort:   c.String("effort"),
		Timeout:  c.Duration("timeout"),
	}
	var err error
	if req.Task, err = readTask(c.Args().Slice(), req.Resume != ""); err != nil {
		return err
	}
	if strings.TrimSpace(req.Task) == "" && req.Resume == "" {
		return usageError(c, "the task is empty; give it as an argument or on stdin")
	}
	return runJob(c, func(r jobsRun, dir string) (state.Job, error) {
		req.Caller = r.who
		if req.Resume == "" || c.IsSet("cwd") {
			req.Dir = dir
		}
		for _, name := range *c.Generic("image").(*fileList) {
			image, err := folder.Resolve(r.runner.Settings.Codex, "", name)
			if err != nil {
				return state.Job{}, err
			}
			req.Images = append(req.Images, image)
		}
		return r.runner.Start(req)
	})
}

// readTask puts the task together from the arguments and stdin.
func readTask(args []string, resuming bool) (string, error) {
	read := readStdinIfAny
	if last := len(args) - 1; last >= 0 && args[last] == "-" {
		args = args[:last]
		read = readStdin
	} else if last < 0 && !resuming && !isTerminal(os.Stdin) {
		read = readStdin
	}
	input, err := read()
	words := strings.Join(args, " ")
	if words == "" || input == "" {
		return words + input, err
	}
	return words + "\n\n" + input, err
}

// runJob starts a job. Unless it is for the background, it waits and prints the result.
func runJob(c *cli.Context, start func(r jobsRun, dir string) (state.Job, error)) error {
	if err := checkStartFlags(c); err != nil {
		return err
	}
	r, err := openJobs(c)
	if err != nil {
		return err
	}
	dir, err := folder.Resolve(loadSettings().Codex, "", c.String("cwd"))
	if err != nil {
		return err
	}
	r.loadSettingsFor(dir)

	ctx, stop := interruptible(c)
	defer stop()
	started, err := start(r, dir)
	if err != nil {
		return err
	}
	if c.Bool("background") && ctx.Err() == nil {
		return r.leaveInBackground(started)
	}
	if started.Status == state.JobQueued && !ansi(os.Stderr) {
		warn("job %s is queued, %s", started.ID, started.Step)
	}
	j, err := r.await(ctx, started.ID)
	if ctx.Err() != nil {
		stop() // A second Ctrl-C leaves at once. The worker still ends the job.
		j, err = r.runner.Cancel(started.ID)
	}
	if err != nil {
		return err
	}
	return r.deliver(j)
}

func checkStartFlags(c *cli.Context) error {
	if c.IsSet("timeout") && c.Duration("timeout") <= 0 {
		return usageError(c, "--timeout must be more than 0")
	}
	// A script's unset variable must not mean another folder, thread or piece of work.
	for _, name := range []string{"cwd", "resume", "base"} {
		if c.IsSet(name) && c.String(name) == "" {
			return usageError(c, "--%s is empty", name)
		}
	}
	return nil
}

// leaveInBackground prints a new job's id, and tells how the job stands.
func (r jobsRun) leaveInBackground(j state.Job) error {
	if r.flags.Bool("json") {
		return printJSON(j)
	}
	fmt.Println(j.ID)
	switch j.Status {
	case state.JobRunning:
		warn("the job has started; `kedge jobs wait %s` prints its answer", j.ID)
	case state.JobQueued:
		warn("the job is queued, %s; `kedge jobs wait %s` prints its answer", j.Step, j.ID)
	default:
		return r.failedAtOnce(j)
	}
	if j.EndsWithHost {
		warn("%s", codex.EndsWithHost)
	}
	return nil
}

func (r jobsRun) failedAtOnce(j state.Job) error {
	warn("%s", codex.Failure(j))
	r.runner.MarkRead(r.who, j)
	return errReported
}
