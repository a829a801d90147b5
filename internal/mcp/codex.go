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

type delegateInput struct {
	Task       string `json:"task" doc:"what Codex is to do, complete in itself: Codex does not see this conversation"`
	Cwd        string `json:"cwd" doc:"the folder to work in; by default the project"`
	Write      bool   `json:"write" doc:"let Codex change files in the project; by default it only reads"`
	Background bool   `json:"background" doc:"return the job's id at once; a notice follows when it ends"`
	Resume     string `json:"resume" doc:"the id of an ended job whose thread goes on, in the same folder and sandbox"`
	Model      string `json:"model" doc:"only if the user names a model"`
	Effort     string `json:"effort" doc:"reasoning effort, such as low, medium or high"`
	Timeout    string `json:"timeout" doc:"how long Codex may run, such as 10m"`
}

func delegateTool() tool {
	return taking((*call).delegate, tool{
		Name:        "wsl_codex",
		Description: "Hand a task to a separate Codex run (inside WSL on Windows) and return its answer. Use it when the user wants Codex to do something. This conversation's rules are attached. A long run returns a job id for codex_job instead.",
		Meta:        visible(),
	})
}

func (c *call) delegate(ctx context.Context, in delegateInput) (string, error) {
	timeout, err := time.ParseDuration(cmp.Or(in.Timeout, "0"))
	if err != nil {
		return "", fmt.Errorf("the timeout must be a length of time such as 10m, not %q", in.Timeout)
	}
	j, err := c.runner.Start(codex.Request{
		Caller: c.caller, Task: in.Task, Dir: in.Cwd, Write: in.Write,
		Resume: in.Resume, Model: in.Model, Effort: in.Effort, Timeout: timeout,
	})
	if err != nil {
		return "", err
	}
	return c.finish(ctx, j, in.Background)
}

type reviewInput struct {
	Base       string `json:"base" doc:"review the branch since this Git revision"`
	Plan       string `json:"plan" doc:"review this plan, given in full"`
	Focus      string `json:"focus" doc:"what to look at above all"`
	Cwd        string `json:"cwd" doc:"the folder to work in; by default the project"`
	Background bool   `json:"background" doc:"return the job's id at once; a notice follows when it ends"`
}

func reviewTool() tool {
	return taking((*call).review, tool{
		Name:        "codex_review",
		Description: "Have Codex review the uncommitted changes, a branch or a plan against this conversation's task and rules. It only reads, and its answer ends in a verdict.",
		Annotations: readOnly(),
	})
}

func (c *call) review(ctx context.Context, in reviewInput) (string, error) {
	j, err := c.runner.Review(codex.ReviewRequest{Caller: c.caller, Dir: in.Cwd, Base: in.Base, Plan: in.Plan, Focus: in.Focus})
	if err != nil {
		return "", err
	}
	return c.finish(ctx, j, in.Background)
}

// finish waits for a job that this call started. The wait ends before the host's
// time limit, so a cancel of the call is the user's and ends the job. A host
// that goes away cancels nothing.
func (c *call) finish(ctx context.Context, j state.Job, background bool) (_ string, err error) {
	if !background {
		id := j.ID
		if j, err = c.wait(ctx, id); errors.Is(context.Cause(ctx), errCancelled) {
			if j, err = c.runner.Cancel(id); j.Status != state.JobCancelled {
				return "", errors.Join(errCancelled, err) // it ended first, and stays unread
			}
		}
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
		err = context.Cause(ctx)
	}
	return j, err
}

// progress passes on each new step, and repeats one that lasts so that the host
// does not take the call for idle.
func (c *call) progress() func(state.Job) {
	if !c.token.Exists() {
		return nil
	}
	count, last, sent := 0, "", time.Time{}
	return func(j state.Job) {
		if message := fmt.Sprintf("job %s: %s", j.ID, cmp.Or(j.Step, j.Status)); message != last || time.Since(sent) > 15*time.Second {
			count, last, sent = count+1, message, time.Now()
			c.conn.send(object{
				"method": "notifications/progress",
				"params": object{"progressToken": json.RawMessage(c.token.Raw), "progress": count, "message": message},
			})
		}
	}
}

// report gives the model a job's result under a line of facts, and marks it read.
func (c *call) report(j state.Job, offset int) (string, error) {
	facts := []string{"job " + j.ID, j.Status, j.Sandbox, "in " + j.Dir}
	if n := len(j.Files); n > 0 {
		facts = append(facts, fmt.Sprintf("changed %d: %s", n, strings.Join(j.Files[:min(n, 10)], " ")))
	}
	if c.caller.Session == "" {
		facts = append(facts, "its conversation is not known, so that conversation's rules are not attached")
	}
	head := "[" + strings.Join(facts, ", ") + "]\n"
	text := head + codex.Report(j, offset, c.host.ResultLimit-len(head))
	if err := c.runner.MarkRead(j); err != nil {
		c.store.RecordFault("job "+j.ID, err) // it costs a needless notice, not the result
	}
	if j.Ended() && j.Status != state.JobDone && j.Status != state.JobCancelled {
		return "", errors.New(text)
	}
	return text, nil
}
