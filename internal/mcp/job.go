package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"kedge/codex"
	"kedge/internal/host"
	"kedge/state"
)

type jobInput struct {
	ID     string `json:"id" doc:"the job: its id, the start of that, or last; without it, this conversation's jobs are listed"`
	Action string `json:"action" doc:"show (the default), wait, logs, cancel, list; diff shows a write job's changes; apply merges its worktree; undo takes its changes back, or discards a worktree that was not applied"`
	Offset int    `json:"offset" doc:"where to read on in an answer or diff that was cut"`
}

func jobTool() tool {
	return withHandler((*call).job, tool{
		Name:  host.JobTool,
		Title: "Manage Codex jobs",
		Description: "Get the result of a Codex job, wait for it, read its log or cancel it; or show, apply or undo its changes. " +
			"A wait may return before the job ends; wait again then.",
		Annotations: nonDestructive(),
	})
}

func (c *call) job(ctx context.Context, in jobInput) (string, error) {
	action := cmp.Or(strings.ToLower(in.Action), "show")
	if action == "list" || (action == "show" && in.ID == "") {
		return c.listJobs()
	}
	j, err := c.runner.JobForAction(c.caller, in.ID, action)
	if err != nil {
		return "", err
	}
	switch action {
	case "logs":
		return c.jobLog(ctx, j)
	case "diff":
		return c.jobDiff(ctx, j, in.Offset)
	case "apply":
		return messageOf(c.runner.Apply(ctx, c.caller, j))
	case "undo":
		return messageOf(c.runner.Undo(ctx, c.caller, j))
	case "wait":
		j, err = c.wait(ctx, j.ID)
	case "cancel":
		j, err = c.runner.Cancel(j.ID)
	case "show":
	default:
		err = fmt.Errorf("the action must be show, wait, logs, cancel, list, diff, apply or undo, not %q", in.Action)
	}
	if err != nil {
		return "", err
	}
	return c.report(j, in.Offset)
}

func messageOf(outcome codex.Outcome, err error) (string, error) { return outcome.Message, err }

func (c *call) listJobs() (string, error) {
	jobs, err := c.runner.JobsFor(c.caller, 100)
	if len(jobs) == 0 {
		return "This conversation has no jobs.", err
	}
	var list strings.Builder
	for _, j := range jobs {
		fmt.Fprintf(&list, "%s  %s  %s  %s\n", j.ID, codex.Status(j), j.Sandbox, j.Task)
	}
	return list.String(), nil
}

// jobLog returns as much of the log's end as the host takes.
func (c *call) jobLog(ctx context.Context, j state.Job) (string, error) {
	var lines []string
	size := 0
	err := c.runner.Events(ctx, j.ID, false, func(e state.JobEvent) {
		line := codex.LogLine(e) + "\n"
		lines = append(lines, line)
		size += len(line)
		for size > c.host.ResultLimit {
			size -= len(lines[0])
			lines = lines[1:]
		}
	})
	return cmp.Or(strings.Join(lines, ""), "The log is empty so far."), err
}

func (c *call) jobDiff(ctx context.Context, j state.Job, offset int) (string, error) {
	diff, err := c.runner.Diff(ctx, c.caller, j)
	if err != nil {
		return "", err
	}
	page, _ := codex.PageOf(diff.Patch, offset, c.host.ResultLimit-len(diff.Note), "kedge jobs diff "+j.ID)
	return strings.TrimLeft(diff.Note+"\n"+page, "\n"), nil
}
