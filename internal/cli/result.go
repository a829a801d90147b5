package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"kedge/codex"
	"kedge/state"
)

// shellLimit is how many bytes of an answer go to a model's shell. Claude Code
// takes 30,000 characters from a command.
const shellLimit = 28_000

// await waits for a job, with a line of progress if stderr is a terminal.
func (r jobsRun) await(ctx context.Context, id string) (state.Job, error) {
	if !ansi(os.Stderr) {
		return r.runner.Wait(ctx, id, nil)
	}
	const (
		erase   = "\r\x1b[K"
		spinner = `|/-\`
	)
	defer fmt.Fprint(os.Stderr, erase)
	frame := 0
	return r.runner.Wait(ctx, id, func(j state.Job) {
		width, _, _ := term.GetSize(int(os.Stderr.Fd()))
		line := fmt.Sprintf("%c %s %v %s", spinner[frame%len(spinner)], j.ID, time.Since(j.Created).Round(time.Second), j.Step)
		fmt.Fprint(os.Stderr, erase+clip(line, cmp.Or(width, 80)-1))
		frame++
	})
}

// deliver prints an ended job's result. The answer goes to stdout, and what
// changed or went wrong to stderr. The exit code tells whether it is a success.
func (r jobsRun) deliver(j state.Job) error {
	if err := r.printResult(j); err != nil {
		return err
	}
	r.runner.MarkRead(r.who, j)
	if !succeeded(j) {
		return errReported
	}
	return nil
}

func (r jobsRun) printResult(j state.Job) error {
	if r.flags.Bool("json") {
		return printJSON(r.paged(j))
	}
	if err := printAnswer(r.paged(j).Answer); err != nil {
		return err
	}
	if j.Status != state.JobDone && !j.Review { // A review's answer says why itself.
		warn("%s", codex.Failure(j))
	}
	// A job of the user's that only reads has nothing to tell but its answer.
	if allowed := codex.Allowance(j, 4); allowed != "" && (j.Writes() || j.ByModel) {
		warn("Job %s was allowed: %s", j.ID, allowed)
	}
	warnOfChanges(j)
	return nil
}

func warnOfChanges(j state.Job) {
	if summary := codex.Summary(j); summary != "" {
		warn("%s", summary)
	}
}

func succeeded(j state.Job) bool { return j.Status == state.JobDone && j.Verdict != codex.Fail }

// paged returns j with as much of its answer as is to be shown.
func (r jobsRun) paged(j state.Job) state.Job {
	if !r.flags.Bool("full") {
		j.Answer = codex.Page(j, r.flags.Int("offset"), r.pageSize())
	}
	return j
}

func (r jobsRun) pageSize() int {
	if r.who.Model {
		return shellLimit
	}
	return codex.MaxAnswer
}

// printAnswer gives a pipe the answer as it is, and a terminal nothing that could act on it.
func printAnswer(answer string) error {
	if answer == "" {
		return nil
	}
	if isTerminal(os.Stdout) {
		answer = plain(answer)
	}
	_, err := fmt.Println(strings.TrimSuffix(answer, "\n"))
	return err
}
