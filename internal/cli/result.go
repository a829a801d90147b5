package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/state"
)

// shellLimit is how many bytes of an answer go to a model's shell. Claude Code
// takes 30,000 characters from a command.
const shellLimit = 28_000

// await waits for a job, with a line of progress if stderr is a terminal.
func await(ctx context.Context, r codex.Runner, id string) (state.Job, error) {
	if !ansi(os.Stderr) {
		return r.Wait(ctx, id, nil)
	}
	const erase = "\r\x1b[K"
	defer fmt.Fprint(os.Stderr, erase)
	turn := 0
	return r.Wait(ctx, id, func(j state.Job) {
		width, _, _ := term.GetSize(int(os.Stderr.Fd()))
		line := fmt.Sprintf("%c %s %v %s", `|/-\`[turn%4], j.ID, time.Since(j.Created).Round(time.Second), j.Step)
		fmt.Fprint(os.Stderr, erase+clip(line, cmp.Or(width, 80)-1))
		turn++
	})
}

// deliver prints an ended job's result: the answer on stdout, and what went
// wrong on stderr. The exit code tells whether it is a success.
func deliver(c *cli.Context, r codex.Runner, who caller.Caller, j state.Job) error {
	if c.Bool("json") {
		if err := printJSON(paged(c, who, j)); err != nil {
			return err
		}
	} else {
		if err := printAnswer(paged(c, who, j).Answer); err != nil {
			return err
		}
		if j.Status != state.JobDone && !j.Review { // a review says why, and then its verdict
			warn("%s", codex.Failure(j))
		}
	}
	markRead(r, who, j)
	if j.Status != state.JobDone || j.Verdict == codex.Fail {
		return errReported
	}
	return nil
}

// markRead spares a conversation the notice, unless it is only the user who has looked.
func markRead(r codex.Runner, who caller.Caller, j state.Job) {
	if who.Session == j.Session {
		_ = r.MarkRead(j) // at worst it is told of a result that it has
	}
}

// paged returns j with as much of its answer as is to be shown.
func paged(c *cli.Context, who caller.Caller, j state.Job) state.Job {
	switch {
	case c.Bool("full"):
	case who.Model:
		j.Answer = codex.Page(j, c.Int("offset"), shellLimit)
	default:
		j.Answer = codex.Page(j, c.Int("offset"), codex.MaxAnswer)
	}
	return j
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
