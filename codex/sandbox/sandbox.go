// Package sandbox holds a job to its limits: the narrowest of what was asked,
// what the caller may do in its host, and what the user's settings allow Codex.
//
// Files are limited by a permission profile that is made for the one job.
// Commands and the conversation's rules are checked by a hook, which is kedge
// again. A limit that neither can hold is a reason to refuse the job.
package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"kedge/codex/launch"
	"kedge/internal/access"
	"kedge/internal/caller"
	"kedge/internal/confedit"
	"kedge/internal/guard"
	"kedge/state"
)

// Codex's sandbox modes, which also name how far a job may go.
const (
	ReadOnly       = "read-only"
	WorkspaceWrite = "workspace-write"
	FullAccess     = "danger-full-access"
)

// A Request is a job that is about to start.
type Request struct {
	Job    state.Job
	Rights caller.Rights
	Bans   guard.Policy
	Store  *state.Store
}

// A Plan is how Codex is to be started for a job.
type Plan struct {
	// Flags go to `codex exec`, and Env into its environment.
	Flags, Env []string
	// Preface goes before the task.
	Preface string
	// OwnTemp is set if the job needs a temporary folder that is only its own.
	OwnTemp bool

	// Sandbox is the job's mode, which may be narrower than the one asked for.
	Sandbox  string
	Allowed  state.Allowed
	Provider string
	Model    string // the one to use if the job names none; "" for Codex's own choice

	// Unmade lists the paths that did not exist and are closed to the job. See [Plan.Tidy].
	Unmade []string
	// Links lead to closed paths, and the job could replace them. See [Plan.RestoreLinks].
	Links []access.Link

	profile profile
}

// A planner works out one job's plan.
type planner struct {
	Request
	Plan
	site launch.Site

	// dir is the job's folder and project its caller's, as this system names
	// them. For a job in a worktree of its own, both are in that worktree.
	dir, project string
	// origin has the same two folders in the user's own checkout.
	origin struct{ dir, project string }
	// closed are the paths that are closed to the job, before links are followed.
	closed []string
	// config is Codex's settings, without those of any project.
	config confedit.Table
	// unloaded are the .codex folders that Codex is told not to load.
	unloaded []string
}

// NewPlan returns the plan for a job at a site, or why the job cannot be held to its limits there.
func NewPlan(req Request, site launch.Site) (Plan, error) {
	p := &planner{Request: req, site: site}
	p.Sandbox = req.Job.Sandbox
	p.Allowed.Dir = site.Dir
	p.locate()
	steps := []func() error{p.readConfig, p.chooseProvider, p.limitFiles, p.limitTools, p.limitCommands, p.checkLength}
	for _, step := range steps {
		if err := step(); err != nil {
			return Plan{}, err
		}
	}
	return p.Plan, nil
}

// locate finds the folders that the job's limits count from, and moves the caller's limits there.
func (p *planner) locate() {
	p.dir = access.Path(p.Job.WorkDir())
	p.project = access.Path(p.Rights.ProjectOf(p.Job.Dir))
	p.origin.dir = access.Path(p.Job.Dir)
	p.origin.project = p.project
	p.Rights = p.Rights.In(p.Job.Dir)
	if p.Job.Worktree != "" {
		p.Rights = p.Rights.Moved(p.Job.Checkout, p.Job.Worktree)
		p.project, _ = access.Move(p.project, access.Path(p.Job.Checkout), access.Path(p.Job.Worktree))
	}
}

// checkLength refuses limits that do not fit on a command line. Windows takes
// 32,000 characters in all, and Linux 128 KiB in one argument.
func (p *planner) checkLength() error {
	room := 120_000
	if p.site.Windows || p.site.Distro != "" {
		room = 20_000
	}
	if length := len(strings.Join(p.Flags, " ")); length > room {
		return refuse("its limits take %d characters to write out, and Codex can be given %d; "+
			"name folders in the deny rules, or choose a smaller folder", length, room)
	}
	return nil
}

func (p *planner) forModel() bool { return p.Rights.Caller.Model }

func (p *planner) writes() bool { return p.Sandbox != ReadOnly }

// set overrides one of Codex's settings with a value in TOML.
func (p *planner) set(key, value string) {
	p.Flags = append(p.Flags, "-c", key+"="+value)
}

// there returns the site's name for a path of this system, or "" if it has none.
func (p *planner) there(own string) string {
	if path, ok := p.site.Path(own); ok {
		return path
	}
	return ""
}

// folders lists the job's folder at the site and all above it, the highest first.
func (p *planner) folders() []string {
	var folders []string
	for at := p.site.Dir; at != access.Root; at = access.Parent(at) {
		folders = append(folders, at)
	}
	slices.Reverse(folders)
	return folders
}

// checkoutFolders is folders without those above the job's Git checkout.
// Outside a checkout it is only the job's own folder.
func (p *planner) checkoutFolders() []string {
	folders := p.folders()
	for i, dir := range slices.Backward(folders) {
		if _, isTop := p.site.Found[dir+"/.git"]; isTop {
			return folders[i:]
		}
	}
	return []string{p.site.Dir}
}

// refuse is the error for a limit that a job cannot be held to.
func refuse(format string, a ...any) error {
	return fmt.Errorf("the job was refused: "+format, a...)
}
