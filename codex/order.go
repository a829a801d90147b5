package codex

import (
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/state"
)

// Codex's sandbox modes, but for the one that only the user's settings can choose.
const readOnly, workspaceWrite = "read-only", "workspace-write"

// An order is all that a worker is told.
type order struct {
	Job      state.Job
	Rights   caller.Rights
	Prompt   string
	Images   []string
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

// args always names the sandbox: Codex's own default depends on whether it
// trusts the folder, and a resumed thread does not keep its mode.
func (o order) args() []string {
	args := []string{
		"exec", "--json", "-s", o.Job.Sandbox, "--thread-source", ThreadSource,
		"-c", "approval_policy=never",
		"-c", "features.unbounded_connection_retries=false", // or it waits for a dead server for ever
	}
	// Only a job that the user starts, to write, gets more than its sandbox from Codex's settings.
	confined := o.Job.Sandbox == workspaceWrite && o.Rights.Caller.Model
	if confined || !o.writes() {
		args = append(args, "--ignore-rules") // a command that a rule allows runs outside the sandbox
	}
	if confined {
		args = append(args, "-c", "sandbox_workspace_write.writable_roots=[]", "-c", "sandbox_workspace_write.network_access=false")
	}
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
	for _, image := range o.Images {
		args = append(args, "--image="+image) // Without the =, Codex would take what follows for more images.
	}
	return append(args, "-")
}
