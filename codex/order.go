package codex

import (
	"slices"

	"kedge/codex/sandbox"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/internal/guard"
	"kedge/state"
)

// Codex's sandbox modes, but for the one that only the user's settings can choose.
const (
	readOnly       = sandbox.ReadOnly
	workspaceWrite = sandbox.WorkspaceWrite
)

// An order is all that a worker is told.
type order struct {
	Job      state.Job
	Rights   caller.Rights
	Bans     guard.Policy // what the conversation's rules forbid
	Prompt   string
	Images   []string
	Turn     *Turn // whose changes go before the prompt
	Codex    config.Codex
	MaxSteps int  // of a review
	Unseen   bool // the reviewer must read the work, which is not in the prompt
}

func (o order) writes() bool { return o.Job.Sandbox != readOnly }

func (o order) allowed() error {
	if err := o.checkImages(); err != nil {
		return err
	}
	if o.writes() {
		return o.Rights.MayWriteIn(o.Job.Dir)
	}
	return nil
}

// args are Codex's arguments, given the flags that hold it to the job's limits,
// and the paths by which it reaches the job's images.
func (o order) args(limits, images []string) []string {
	args := slices.Concat([]string{"exec", "--json"}, limits, []string{
		"--thread-source", ThreadSource,
		"-c", "approval_policy=never",
		"-c", "features.unbounded_connection_retries=false", // or it waits for a dead server for ever
	})
	if o.Codex.SkipGitRepoCheck {
		args = append(args, "--skip-git-repo-check")
	}
	if o.Job.Model != "" {
		args = append(args, "-m", o.Job.Model)
	}
	if o.Job.Effort != "" {
		args = append(args, "-c", "model_reasoning_effort="+o.Job.Effort)
	}
	if o.Job.Resumes != "" {
		args = append(args, "resume", o.Job.Thread)
	}
	for _, image := range images {
		args = append(args, "--image="+image) // Without the =, Codex would take what follows for more images.
	}
	return append(args, "-")
}
