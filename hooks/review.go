package hooks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/internal/host"
	"kedge/internal/prompt"
	"kedge/state"
)

// maxBlocks is how often a review may send the model back in one turn. Codex
// and dsh would let a hook do so for ever.
const maxBlocks = 2

// A review is one that an event has asked for.
type review struct {
	runner  codex.Runner
	request codex.ReviewRequest
}

// askReview leaves a review of the plan, or with none of the working tree, for
// runReview to run.
func (s *step) askReview(plan string) {
	if s.c.Gate.Blocks >= maxBlocks {
		s.explain("no review: %d have already sent the model back in this turn", maxBlocks)
		return
	}
	s.review = &review{
		codex.Runner{Store: s.Store, Settings: s.settings},
		codex.ReviewRequest{Caller: caller.In(s.c, s.event.toolUse()), Plan: plan},
	}
}

// runReview runs the review that the step asked for, and adds the outcome to
// the reply. It can take minutes, so it holds no lock. Only the reviewer's
// own FAIL blocks: never a failure of Codex or of kedge.
func (s *step) runReview() error {
	j, err := s.review.run()
	switch {
	case errors.Is(err, errReviewed):
		s.explain("no review: %v", err)
		return nil
	case err != nil:
		s.reply.notify(fmt.Sprintf("there was no review: %v", err))
		return err
	}
	s.reply.notify(fmt.Sprintf("Codex's review: %s (`kedge jobs show %s`)", j.Verdict, j.ID))
	if len(j.Findings) > 0 && j.Verdict != codex.Fail {
		return nil // notes stay unread, so the model hears of them at its next event
	}
	if err := s.review.runner.MarkRead(j); err != nil || j.Verdict != codex.Fail {
		return err
	}
	text := "<kedge-review>\nCodex reviewed this, as the user's settings ask:\n" + prompt.Defuse(codex.Page(j, 0, host.ContextLimit-200)) + "\n</kedge-review>"
	err = s.Store.UpdateSession(j.Session, func(c *state.Session) error {
		c.Gate.Blocks++
		c.Log(state.Injection{At: time.Now(), Event: s.event.Name, Kind: "review", Reason: "the verdict was FAIL", Text: text})
		return nil
	})
	if err == nil { // a block that was not counted could repeat without end
		s.reply.Block = text
	}
	return err
}

var errReviewed = errors.New("nothing has changed since the last one")

// run returns the review's job, done.
func (r *review) run() (j state.Job, err error) {
	if err := r.claim(); err != nil {
		return j, err
	}
	if j, err = r.runner.Review(r.request); err != nil {
		return j, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), host.ReviewTimeout-time.Minute)
	defer cancel()
	if j, err = r.runner.Wait(ctx, j.ID, nil); err != nil {
		return j, fmt.Errorf("job %s goes on in the background: %w", j.ID, err)
	}
	if j.Status != state.JobDone {
		return j, errors.Join(errors.New(j.Error), r.runner.MarkRead(j))
	}
	return j, nil
}

// claim makes this hook the only one to review the work as it stands.
func (r *review) claim() (err error) {
	digest := state.Hash(r.request.Plan)
	if r.request.Plan == "" {
		if digest, err = codex.Changes(r.request.Project); err != nil {
			return err
		}
	}
	return r.runner.Store.UpdateSession(r.request.Session, func(c *state.Session) error {
		last := &c.Gate.Plan
		if r.request.Plan == "" {
			last = &c.Gate.Work
		}
		if digest == "" || digest == *last {
			return errReviewed
		}
		*last = digest
		return nil
	})
}
