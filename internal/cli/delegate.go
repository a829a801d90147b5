package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/state"
)

func delegateCommand() *cli.Command {
	return &cli.Command{
		Name:      "delegate",
		Usage:     "have Codex do a task, with the conversation's rules attached",
		ArgsUsage: "[TASK] [-]",
		Description: "Prints Codex's answer. With - or no TASK, stdin is the task, or the rest of it.\n" +
			"Codex can change nothing unless --write is given.",
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "write", Usage: "let Codex change files in its folder", DisableDefaultText: true},
			&cli.StringFlag{Name: "resume", Usage: "go on with the thread of `JOB`, in its folder and sandbox"},
			&cli.StringFlag{Name: "model", Usage: "the `MODEL` that Codex uses"},
			&cli.StringFlag{Name: "effort", Usage: "the reasoning `EFFORT`, such as low, medium or high"},
		}, startFlags()...),
		Action: delegate,
	}
}

// startFlags are those of every command that starts a job.
func startFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "cwd", Usage: "the `FOLDER` that Codex works in (default: this one)"},
		&cli.BoolFlag{Name: "background", Usage: "print the job's id and do not wait", DisableDefaultText: true},
		&cli.DurationFlag{Name: "timeout", Usage: "stop Codex after `TIME`, such as 10m", DefaultText: "codex.timeout"},
		sessionFlag(), jsonFlag(),
	}
}

func delegate(c *cli.Context) error {
	task, err := readTask(c.Args().Slice())
	if err != nil {
		return err
	}
	resume := c.String("resume")
	if strings.TrimSpace(task) == "" && resume == "" {
		return usageError(c, "the task is empty; give it as an argument or on stdin")
	}
	return runJob(c, func(r codex.Runner, who caller.Caller, dir string) (state.Job, error) {
		if resume != "" && !c.IsSet("cwd") {
			dir = ""
		}
		return r.Start(codex.Request{
			Caller: who, Task: task, Dir: dir, Write: c.Bool("write"), Resume: resume,
			Model: c.String("model"), Effort: c.String("effort"), Timeout: c.Duration("timeout"),
		})
	})
}

// readTask reads stdin only if it must, since a host may leave it open for ever.
func readTask(args []string) (string, error) {
	switch last := len(args) - 1; {
	case last < 0 && !isTerminal(os.Stdin), last == 0 && args[0] == "-":
		return readStdin()
	case last > 0 && args[last] == "-":
		text, err := readStdin()
		return strings.Join(args[:last], " ") + "\n\n" + text, err
	}
	return strings.Join(args, " "), nil
}

// readStdin reads text, or enough of it to show that it is too long.
func readStdin() (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)), codex.MaxTask+1))
	return string(text), err
}

// runJob starts a job and, unless it is for the background, waits and prints its result.
func runJob(c *cli.Context, start func(r codex.Runner, who caller.Caller, dir string) (state.Job, error)) error {
	if c.IsSet("timeout") && c.Duration("timeout") <= 0 {
		return usageError(c, "--timeout must be more than 0")
	}
	// A script's unset variable must not mean another folder, thread or piece of work.
	for _, name := range []string{"cwd", "resume", "base"} {
		if c.IsSet(name) && c.String(name) == "" {
			return usageError(c, "--%s is empty", name)
		}
	}
	r, who, err := openJobs(c)
	if err != nil {
		return err
	}
	dir, err := folder.Resolve(loadSettings().Codex, "", c.String("cwd"))
	if err != nil {
		return err
	}
	r.Settings = config.Load(cmp.Or(who.Project, dir))

	ctx, stop := interruptible(c)
	defer stop()
	j, err := start(r, who, dir)
	switch {
	case err != nil:
		return err
	case c.Bool("background") && c.Bool("json"):
		return printJSON(j)
	case c.Bool("background"):
		fmt.Println(j.ID)
		warn("the job has started; `kedge jobs wait %s` prints its answer", j.ID)
		return nil
	}
	id := j.ID
	if j, err = await(ctx, r, id); ctx.Err() != nil {
		stop() // a second Ctrl-C leaves at once; the worker still ends the job
		j, err = r.Cancel(id)
	}
	if err != nil {
		return err
	}
	return deliver(c, r, who, j)
}
