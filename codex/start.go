package codex

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"kedge/internal/anchor"
	"kedge/internal/caller"
	"kedge/internal/folder"
	"kedge/state"
)

// MaxTask is the size in bytes of the largest task or plan.
const MaxTask = 4 << 20

// A Request asks for a job.
type Request struct {
	Caller caller.Caller
	Task   string
	// Images are files to show with the task.
	Images []string
	// Dir is where Codex works. Like Images, it counts from the caller's own folder.
	Dir   string
	Write bool
	// Worktree gives a job that writes its own copy of the checkout.
	Worktree bool
	// Resume names a job whose thread goes on, in its folder. If it is still running, it is stopped.
	Resume string

	// Model and Effort are Codex's. If they are empty, its own settings choose.
	Model, Effort string
	// Timeout bounds the running, and not the wait in the queue. Zero means codex.timeout.
	Timeout time.Duration
}

// Start starts a job, and returns it once it runs or has to wait.
func (r Runner) Start(req Request) (state.Job, error) {
	if req.Resume != "" && strings.TrimSpace(req.Task) == "" {
		req.Task = "Continue from where you stopped."
	}
	o, err := r.admit(req)
	if err != nil {
		return state.Job{}, err
	}
	// Only a request that is sure to be allowed may stop another job.
	if err := r.takeOverThread(&o); err != nil {
		return state.Job{}, err
	}
	return r.dispatch(o, anchor.Job)
}

// admit checks a request and turns it into an order.
func (r Runner) admit(req Request) (order, error) {
	if err := r.Settings.Err(); err != nil {
		return order{}, fmt.Errorf("%w; no job starts until that is put right", err)
	}
	if r.delegated(req.Caller) {
		return order{}, ErrNested
	}
	if err := req.check(); err != nil {
		return order{}, err
	}
	rights, err := req.Caller.Rights(r.Settings.Codex)
	if err != nil {
		return order{}, err
	}
	job, err := r.newJob(req, rights.Folder)
	if err != nil {
		return order{}, err
	}
	images, err := r.findImages(req.Images, rights.Folder)
	if err != nil {
		return order{}, err
	}
	o := order{Job: job, Rights: rights, Prompt: req.Task, Images: images, Codex: r.Settings.Codex}
	o.Codex.Timeout = cmp.Or(req.Timeout, o.Codex.Timeout)
	if distro, _ := folder.InWSL(job.Dir); distro != "" {
		o.Codex.Distro = distro // A worktree lies on a drive, so its own path names no distro.
	}
	return o, o.allowed()
}

func (req Request) check() error {
	switch {
	case strings.TrimSpace(req.Task) == "":
		return errors.New("the task is empty; say what Codex is to do")
	case len(req.Task) > MaxTask:
		return fmt.Errorf("the task is over %d MiB; put the bulk in a file and name that file", MaxTask>>20)
	case !utf8.ValidString(req.Task):
		return errors.New("the task is not UTF-8 text; save it as UTF-8")
	case req.Model != "" && !isName(req.Model):
		return fmt.Errorf("%q is not the name of a model", req.Model)
	case req.Effort != "" && !isName(req.Effort):
		return fmt.Errorf("%q is not a reasoning effort, such as low, medium or high", req.Effort)
	case req.Timeout < 0:
		return errors.New("the timeout is negative; give a time such as 10m")
	}
	return nil
}

// isName reports whether s is safe as an argument: neither a flag nor syntax.
func isName(s string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return len(s) <= 200 && strings.IndexAny(s, alphanumeric) == 0 && strings.Trim(s, alphanumeric+"-_.:/@+") == ""
}

// newJob returns the job that a request asks for. base is the caller's own folder.
func (r Runner) newJob(req Request, base string) (state.Job, error) {
	dir, err := folder.Resolve(r.Settings.Codex, base, req.Dir)
	if err != nil {
		return state.Job{}, err
	}
	now := time.Now()
	j := state.Job{
		ID:      strings.ToLower(rand.Text()[:8]),
		Status:  state.JobQueued,
		Task:    gist(req.Task),
		Session: req.Caller.Session,
		ByModel: req.Caller.Model,
		Dir:     dir,
		Sandbox: readOnly,
		Model:   req.Model,
		Effort:  strings.ToLower(req.Effort),
		Created: now,
		Active:  now,
	}
	if req.Write {
		j.Sandbox = r.Settings.Codex.WriteSandbox
	}
	if req.Resume != "" {
		if err := r.inherit(&j, req); err != nil {
			return state.Job{}, err
		}
	}
	if j.Writes() && j.Worktree == "" {
		j.Checkout = checkoutOf(j.Dir)
	}
	if req.Worktree && j.Worktree == "" {
		if err := checkWorktreeFor(j); err != nil {
			return state.Job{}, err
		}
		j.Worktree = r.worktreePath(j)
	}
	return j, nil
}

func checkWorktreeFor(j state.Job) error {
	if !j.Writes() {
		return errors.New("a worktree is for a job that writes; ask for write as well")
	}
	if j.Checkout == "" {
		return fmt.Errorf("%s is not a folder in a Git checkout, so it can have no worktree", j.Dir)
	}
	return nil
}
