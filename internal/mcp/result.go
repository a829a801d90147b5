package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"kedge/codex"
	"kedge/state"
)

// finish reports on a job that this call has started, and first waits for it
// unless it is for the background.
func (c *call) finish(ctx context.Context, started state.Job, background bool) (string, error) {
	if background {
		return c.report(started, 0)
	}
	j, err := c.wait(ctx, started.ID)
	// The wait ends before the host's time limit, so a cancel of the call is the
	// user's, and ends the job. A host that goes away cancels nothing.
	if errors.Is(context.Cause(ctx), errCancelled) {
		j, err = c.runner.Cancel(started.ID)
		if j.Status == state.JobCancelled { // One that ended first stays unread.
			c.runner.MarkRead(c.caller, j)
		}
		return "", errors.Join(errCancelled, err)
	}
	if err != nil {
		return "", err
	}
	return c.report(j, 0)
}

// wait returns the job once it has ended, or as it stands when the call's time is up.
func (c *call) wait(ctx context.Context, id string) (state.Job, error) {
	limited, cancel := context.WithTimeout(ctx, c.limit())
	defer cancel()
	j, err := c.runner.Wait(limited, id, c.progress())
	if ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
		return j, context.Cause(ctx)
	}
	return j, err
}

// progress passes on each new step, and repeats one that lasts so that the host
// does not take the call for idle.
func (c *call) progress() func(state.Job) {
	if !c.token.Exists() {
		return nil
	}
	var (
		count  int
		last   string
		sentAt time.Time
	)
	return func(j state.Job) {
		message := fmt.Sprintf("job %s: %s", j.ID, cmp.Or(j.Step, j.Status))
		if message == last && time.Since(sentAt) < 15*time.Second {
			return
		}
		count++
		last = message
		sentAt = time.Now()
		c.conn.send(object{
			"method": "notifications/progress",
			"params": object{"progressToken": json.RawMessage(c.token.Raw), "progress": count, "message": message},
		})
	}
}

// report gives the model a job's result under the facts about it, and marks it read.
func (c *call) report(j state.Job, offset int) (string, error) {
	facts := []string{"job " + j.ID, j.Status, j.Sandbox, "in " + j.WorkDir()}
	if c.caller.Session == "" {
		facts = append(facts, "its conversation is not known, so that conversation's rules are not attached")
	}
	head := "[" + strings.Join(facts, ", ") + "]\n"
	if allowed := codex.Allowance(j, 4); allowed != "" {
		head += "[Allowed: " + allowed + "]\n"
	}
	if summary := codex.Summary(j); summary != "" {
		head += "[" + summary + "]\n"
	}
	report := head + codex.Report(j, offset, c.host.ResultLimit-len(head))
	c.runner.MarkRead(c.caller, j)
	if j.Status == state.JobFailed || j.Status == state.JobTimedOut {
		return "", errors.New(report)
	}
	return report, nil
}
