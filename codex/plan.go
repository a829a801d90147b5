package codex

import (
	"cmp"

	"kedge/codex/launch"
	"kedge/codex/sandbox"
	"kedge/internal/access"
	"kedge/internal/proxy/daemon"
	"kedge/internal/text"
	"kedge/state"
)

// fit completes a run for the Codex that was found, so that it stays within the job's limits.
func (w *worker) fit(run *launch.Run, site launch.Site) error {
	plan, err := sandbox.NewPlan(sandbox.Request{Job: w.order.Job, Rights: w.Rights, Bans: w.Bans, Store: w.Store}, site)
	if err != nil {
		return err
	}
	if site.Distro == "" { // kedge's proxy serves only the Codex of this system.
		if err := daemon.EnsureForJob(w.Store, plan.Provider); err != nil {
			return err
		}
	}
	if site.Windows && plan.Sandbox == workspaceWrite {
		w.cannotWrite = launch.CheckWindowsSandbox()
	}
	images, err := w.imagesAt(site, plan)
	if err != nil {
		return err
	}
	w.order.Job.Model = cmp.Or(w.order.Job.Model, plan.Model)
	w.update(func(s *stream) {
		s.job.Model = w.order.Job.Model
		s.job.Sandbox = plan.Sandbox
		s.job.Allowed = &plan.Allowed
	})

	w.plan.Tidy() // The first Codex that was found may have been gone.
	w.plan = plan
	plan.MakeFolders()
	if w.order.Job.Resumes != "" && w.order.Job.Worktree != "" {
		// Codex would go on in the thread's earlier worktree, which may be gone.
		plan.Flags = append(plan.Flags, "-C", site.Dir)
	}
	run.Args = w.args(plan.Flags, images)
	run.Env = plan.Env
	if w.Turn != nil {
		run.Task = w.Turn.quote(func(path string) bool { return w.isClosed(site, plan, path) }) + run.Task
	}
	run.Task = plan.Preface + run.Task
	run.OwnTemp = plan.OwnTemp
	return nil
}

// isClosed reports whether the job may not read a file of this system.
func (w *worker) isClosed(site launch.Site, plan sandbox.Plan, path string) bool {
	if there, ok := site.Path(access.Path(path)); ok && plan.Hides(there) {
		return true
	}
	return w.Bans.ForbidsReading(path, w.Rights.ProjectOf(w.order.Job.Dir))
}

// Allowance tells in one line what a job was allowed, with at most most paths
// or commands of each kind. It is "" for a job whose Codex has not been started.
func Allowance(j state.Job, most int) string {
	if j.Allowed == nil {
		return ""
	}
	return text.OneLine(j.Allowed.Summary(most))
}
