package codex

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"kedge/codex/launch"
	"kedge/internal/anchor"
	"kedge/internal/guard"
	"kedge/internal/proc"
	"kedge/state"
)

// dispatch attaches the anchor to an order, hands the order to a worker, and
// ties the job to its conversation.
func (r Runner) dispatch(o order, to anchor.Audience) (state.Job, error) {
	a, err := r.anchorOf(o.Job.Session, o.Job.Dir)
	if err != nil {
		return state.Job{}, fmt.Errorf("reading the conversation's rules: %w", err)
	}
	for _, rule := range a.Rules {
		o.Job.Rules = append(o.Job.Rules, rule.Text)
	}
	if r.Settings.GuardIsOn() {
		o.Bans = guard.For(a)
	}
	// A job is told once and cannot ask for what was left out, so its rules have no budget.
	attached := a.Render(to, anchor.Budget{RecordTokens: r.Settings.Anchor.RecordTokens})
	if attached != "" {
		o.Prompt = attached + "\n\n" + o.Prompt
	}

	j, err := spawn(o)
	if err != nil {
		return j, fmt.Errorf("the job did not start: %w; in a sandboxed shell use the wsl_codex tool instead, "+
			"and otherwise run `kedge doctor`", err)
	}
	if j.Session == "" {
		return j, nil
	}
	err = r.Store.UpdateSession(j.Session, func(s *state.Session) error {
		s.Jobs = append(s.Jobs, state.JobRef{ID: j.ID})
		if attached != "" {
			s.Log(state.Injection{At: j.Created, Event: "job", To: j.ID, Kind: "anchor", Reason: "a Codex job started", Text: attached})
		}
		return nil
	})
	if err != nil { // The job runs all the same, and the caller needs its id.
		r.Store.RecordFault("job "+j.ID, err)
	}
	return j, nil
}

// anchorOf returns a conversation's anchor, with the rules from the settings.
// With no conversation, it holds only those and the rules of dir's project.
func (r Runner) anchorOf(session, dir string) (anchor.Anchor, error) {
	settings := r.Settings.Anchor
	if !settings.Enabled {
		return anchor.Anchor{}, nil
	}
	s := new(state.Session)
	if session != "" {
		var err error
		if s, err = r.Store.Session(session); err != nil {
			return anchor.Anchor{}, err
		}
		if err := s.LoadRecord(); err != nil {
			return anchor.Anchor{}, err
		}
	}
	if s.Project == "" {
		r.Store.MoveTo(s, dir)
	}
	return s.Anchor.With(settings.Rules, settings.ProjectRules), nil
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
	cmd.Env = launch.Environ() // A worker refuses to run in a host's shell.
	orders, receipts, err := detachWithPipes(cmd)
	if err != nil {
		return state.Job{}, err
	}
	defer orders.Close()
	defer receipts.Close()

	o.Job.EndsWithHost = proc.EndsWithHost(cmd)
	if err := json.NewEncoder(orders).Encode(o); err != nil {
		return state.Job{}, err
	}
	var got receipt
	if err := json.NewDecoder(receipts).Decode(&got); err != nil {
		return state.Job{}, err
	}
	if got.Error != "" {
		return state.Job{}, errors.New(got.Error)
	}
	return got.Job, nil
}

// detachWithPipes starts a worker, and returns this side of its stdin and stdout.
func detachWithPipes(cmd *exec.Cmd) (stdin, stdout *os.File, err error) {
	workerStdin, stdin, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer workerStdin.Close()
	stdout, workerStdout, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, stdin.Close())
	}
	defer workerStdout.Close()

	cmd.Stdin = workerStdin
	cmd.Stdout = workerStdout
	if err := proc.Detach(cmd); err != nil {
		return nil, nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	go cmd.Wait() //nolint:errcheck // This only reaps the worker. The job tells how it went.
	return stdin, stdout, nil
}
