package mcp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"kedge/codex"
	"kedge/internal/host"
)

type delegateInput struct {
	Task       string   `json:"task" doc:"what Codex is to do, complete in itself: Codex does not see this conversation"`
	Cwd        string   `json:"cwd" doc:"the folder to work in; by default the project"`
	Write      bool     `json:"write" doc:"let Codex change files in the project; by default it only reads"`
	Worktree   bool     `json:"worktree" doc:"with write: work in a copy of the checkout, so that several jobs run at once; codex_job applies the result"`
	Images     []string `json:"images" doc:"image files to show Codex with the task"`
	Background bool     `json:"background" doc:"return the job's id at once; a notice follows when it ends"`
	Resume     string   `json:"resume" doc:"a job whose thread goes on with this task, in the same folder; one that is running is stopped first"`
	Model      string   `json:"model" doc:"only if the user names a model"`
	Effort     string   `json:"effort" doc:"reasoning effort, such as low, medium or high"`
	Timeout    string   `json:"timeout" doc:"how long Codex may run, such as 10m"`
}

func delegateTool() tool {
	return withHandler((*call).delegate, tool{
		Name:  host.DelegateTool,
		Title: "Hand a task to Codex",
		Description: "Hand a task to a separate Codex run (inside WSL on Windows) and return its answer. " +
			"Use it when the user wants Codex to do something. This conversation's rules are attached. " +
			"A long run returns a job id for codex_job instead.",
		Meta: alwaysLoaded(),
	})
}

func (c *call) delegate(ctx context.Context, in delegateInput) (string, error) {
	timeout, err := time.ParseDuration(cmp.Or(in.Timeout, "0"))
	if err != nil {
		return "", fmt.Errorf("the timeout must be a length of time such as 10m, not %q", in.Timeout)
	}
	j, err := c.runner.Start(codex.Request{
		Caller:   c.caller,
		Task:     in.Task,
		Images:   in.Images,
		Dir:      in.Cwd,
		Write:    in.Write,
		Worktree: in.Worktree,
		Resume:   in.Resume,
		Model:    in.Model,
		Effort:   in.Effort,
		Timeout:  timeout,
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
	return withHandler((*call).review, tool{
		Name:  host.ReviewTool,
		Title: "Have Codex review",
		Description: "Have Codex review the uncommitted changes, a branch or a plan against this conversation's task and rules. " +
			"It only reads, and its answer ends in a verdict.",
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
