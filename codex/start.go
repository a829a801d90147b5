package codex

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode/utf8"

	"kedge/internal/anchor"
	"kedge/internal/caller"
	"kedge/internal/folder"
	"kedge/internal/proc"
	"kedge/state"
)

// MaxTask is the size in bytes of the largest task or plan.
const MaxTask = 4 << 20

// A Request asks for a job.
type Request struct {
	caller.Caller
	Task  string
	Dir   string // relative to the project, or else the working folder; "" is that folder
	Write bool
	// Resume names an ended job whose thread goes on, in its folder and sandbox.
	Resume string
	// Model and Effort are Codex's; "" leaves the choice to its own settings.
	Model, Effort string
	Timeout       time.Duration // of running; 0: codex.timeout
}

// Start starts a job, and returns once it is stored and has a worker.
func (r Runner) Start(req Request) (state.Job, error) {
	if req.Resume != "" && strings.TrimSpace(req.Task) == "" {
		req.Task = "Continue from where you stopped."
	}
	o, err := r.admit(req)
	if err != nil {
		return state.Job{}, err
	}
	return r.dispatch(o, anchor.Job)
}

// admit checks a request and turns it into an order.
func (r Runner) admit(req Request) (o order, err error) {
	if err := r.Settings.Err(); err != nil {
		return o, fmt.Errorf("%w; no job starts until that is put right", err)
	}
	if r.delegated(req.Caller) {
		return o, ErrNested
	}
	if err := req.check(); err != nil {
		return o, err
	}
	rights, err := req.Rights(r.Settings.Codex)
	if err != nil {
		return o, err
	}
	now := time.Now()
	j := state.Job{
		ID: strings.ToLower(rand.Text()[:8]), Status: state.JobQueued, Created: now, Active: now,
		Task: gist(req.Task), Session: req.Session, ByModel: req.Caller.Model,
		Sandbox: readOnly, Model: req.Model, Effort: strings.ToLower(req.Effort),
	}
	if j.Dir, err = folder.Resolve(r.Settings.Codex, rights.Folder, req.Dir); err != nil {
		return o, err
	}
	if req.Write {
		j.Sandbox = r.Settings.Codex.WriteSandbox
	}
	if req.Resume != "" {
		if err := r.inherit(&j, req); err != nil {
			return o, err
		}
	}
	o = order{Job: j, Rights: rights, Prompt: req.Task, Codex: r.Settings.Codex}
	o.Codex.Timeout = cmp.Or(req.Timeout, o.Codex.Timeout)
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

// inherit makes j go on from the job that req resumes.
func (r Runner) inherit(j *state.Job, req Request) error {
	old, err := r.JobFor(req.Caller, req.Resume)
	switch {
	case err != nil:
		return err
	case !old.Ended():
		return fmt.Errorf("job %s is still %s; wait for it or cancel it first", old.ID, old.Status)
	case old.Thread == "":
		return fmt.Errorf("job %s ended before Codex opened a thread; start a new job", old.ID)
	case req.Dir != "" && j.Dir != old.Dir:
		return fmt.Errorf("job %s ran in %s and can only go on there; leave the folder out, or start a new job", old.ID, old.Dir)
	case req.Write && old.Sandbox == readOnly:
		return fmt.Errorf("job %s was read-only and stays so; start a new job to write", old.ID)
	}
	j.Resumes, j.Thread, j.Dir, j.Sandbox = old.ID, old.Thread, old.Dir, old.Sandbox
	j.Model, j.Effort = cmp.Or(j.Model, old.Model), cmp.Or(j.Effort, old.Effort)
	if old.Sandbox != readOnly && r.Settings.Codex.WriteSandbox == workspaceWrite {
		j.Sandbox = workspaceWrite // the user may have taken full access back since
	}
	return nil
}

// dispatch attaches the anchor to an order, hands it to a worker and ties the
// job to its conversation.
func (r Runner) dispatch(o order, to anchor.Audience) (state.Job, error) {
	rules, err := r.anchorFor(o.Job.Session, to)
	if err != nil {
		return state.Job{}, fmt.Errorf("reading the conversation's rules: %w", err)
	}
	if rules != "" {
		o.Prompt = rules + "\n\n" + o.Prompt
	}
	if o.writes() {
		o.Job.Checkout = checkoutOf(o.Job.Dir)
	}
	j, err := spawn(o)
	if err != nil || j.Session == "" {
		return j, err
	}
	err = r.Store.UpdateSession(j.Session, func(s *state.Session) error {
		s.Jobs = append(s.Jobs, state.JobRef{ID: j.ID})
		if rules != "" {
			s.Log(state.Injection{At: j.Created, Event: "job", To: j.ID, Kind: "anchor", Reason: "a Codex job started", Text: rules})
		}
		return nil
	})
	if err != nil { // the job runs all the same, and the caller needs its id
		r.Store.RecordFault("job "+j.ID, err)
	}
	return j, nil
}

func (r Runner) anchorFor(session string, to anchor.Audience) (string, error) {
	settings, s := r.Settings.Anchor, new(state.Session)
	if !settings.Enabled {
		return "", nil
	}
	if session != "" {
		var err error
		if s, err = r.Store.Session(session); err != nil {
			return "", err
		}
		if err := s.LoadRecord(); err != nil {
			return "", err
		}
	}
	// A job is told once and cannot ask for what was left out, so its rules have no budget.
	return s.Anchor.With(settings.Rules, settings.ProjectRules).Render(to, anchor.Budget{RecordTokens: settings.RecordTokens}), nil
}

// A receipt is a worker's one line of output.
type receipt struct {
	Job   state.Job
	Error string
}

// spawn starts a worker. It is the worker that stores the job, so there is no
// moment at which a job exists and nobody holds its lock.
func spawn(o order) (state.Job, error) {
	self, err := os.Executable()
	if err != nil {
		return state.Job{}, err
	}
	cmd := exec.Command(self, WorkerCommand)
	orderOut, orderIn, err := os.Pipe()
	if err != nil {
		return state.Job{}, err
	}
	defer orderIn.Close()
	defer orderOut.Close()
	receiptOut, receiptIn, err := os.Pipe()
	if err != nil {
		return state.Job{}, err
	}
	defer receiptOut.Close()
	cmd.Stdin, cmd.Stdout = orderOut, receiptIn
	err = proc.Detach(cmd)
	orderOut.Close()
	receiptIn.Close()

	var got receipt
	if err == nil {
		go cmd.Wait() //nolint:errcheck // only reaps it: the job tells how it went
		err = json.NewEncoder(orderIn).Encode(o)
	}
	if err == nil {
		err = json.NewDecoder(receiptOut).Decode(&got)
	}
	if err == nil && got.Error != "" {
		err = errors.New(got.Error)
	}
	if err != nil {
		return state.Job{}, fmt.Errorf("the job did not start: %w; in a sandboxed shell use the wsl_codex tool instead, and otherwise run `kedge doctor`", err)
	}
	return got.Job, nil
}
