package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"kedge/codex"
	"kedge/state"
)

type jobInput struct {
	ID     string `json:"id" doc:"the job; without it, this conversation's jobs are listed"`
	Action string `json:"action" doc:"show (the default), wait, logs, cancel or list"`
	Offset int    `json:"offset" doc:"where to read on in an answer that was cut"`
}

func jobTool() tool {
	return taking((*call).job, tool{
		Name:        "codex_job",
		Description: "Get the result of a Codex job, wait for it, read its log or cancel it. A wait may return before the job ends; wait again then.",
		Annotations: harmless(),
	})
}

func (c *call) job(ctx context.Context, in jobInput) (string, error) {
	action := cmp.Or(strings.ToLower(in.Action), "show")
	if action == "list" || action == "show" && in.ID == "" {
		return c.listJobs()
	}
	j, err := c.runner.JobFor(c.caller, in.ID)
	if err != nil {
		return "", err
	}
	switch action {
	case "show":
	case "wait":
		j, err = c.wait(ctx, j.ID)
	case "cancel":
		j, err = c.runner.Cancel(j.ID)
	case "logs":
		return c.jobLog(ctx, j)
	default:
		err = fmt.Errorf("the action must be show, wait, logs, cancel or list, not %q", in.Action)
	}
	if err != nil {
		return "", err
	}
	return c.report(j, in.Offset)
}

func (c *call) listJobs() (string, error) {
	jobs, err := c.runner.JobsFor(c.caller, 100)
	if len(jobs) == 0 {
		return "This conversation has no jobs.", err
	}
	var list strings.Builder
	for _, j := range jobs {
		fmt.Fprintf(&list, "%s  %s  %s  %s\n", j.ID, j.Status, j.Sandbox, j.Task)
	}
	return list.String(), nil
}

// jobLog returns as much of the log's end as the host takes.
func (c *call) jobLog(ctx context.Context, j state.Job) (string, error) {
	var lines []string
	size := 0
	err := c.runner.Events(ctx, j.ID, false, func(e state.JobEvent) {
		lines = append(lines, codex.LogLine(e)+"\n")
		for size += len(lines[len(lines)-1]); size > c.host.ResultLimit; lines = lines[1:] {
			size -= len(lines[0])
		}
	})
	return cmp.Or(strings.Join(lines, ""), "The log is empty so far."), err
}
