package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"kedge/codex"
	"kedge/internal/host"
	"kedge/internal/prompt"
	"kedge/state"
)

const (
	// maxBlocks is how often a review may send the model back in one turn. Codex
	// and dsh would let a hook do so for ever.
	maxBlocks = 2
	// snapshotLimit is how long a prompt waits for its snapshot.
	snapshotLimit = 5 * time.Second
)

// runGate does the review gate's part of an event, once the rest is saved. It
// runs git and Codex and can take minutes, so it holds no lock on the
// conversation. With the gate off it does nothing.
func (s *step) runGate() error {
	gate := s.settings.Review
	if s.reply.Block != "" {
		return nil
	}
	if gate.OnPlan && s.event.Name == host.PreToolUse {
		return s.reviewPlan()
	}
	if !gate.OnStop || s.isSubagent() {
		return nil
	}
	switch s.event.Name {
	case host.UserPromptSubmit:
		return s.snapshotTurn()
	case host.Stop:
		return s.reviewTurn()
	case host.SessionEnd:
		return s.forgetTurn()
	}
	return nil
}

func (s *step) runner() codex.Runner { return codex.Runner{Store: s.Store, Settings: s.settings} }

// snapshotTurn takes the snapshot against which the turn's work will be reviewed.
func (s *step) snapshotTurn() error {
	// A notification, or more words within a turn, carry on the work in hand.
	id := cmp.Or(s.event.text("turn_id"), s.event.text("prompt_id"))
	sameTurn := id != "" && id == s.session.Gate.Turn
	if s.session.Gate.Checkout != "" && (sameTurn || prompt.Read(s.event.text("prompt")).Machine) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), snapshotLimit)
	defer cancel()
	top, err := s.runner().BeginTurn(ctx, s.caller())
	if errors.Is(err, context.DeadlineExceeded) {
		s.reply.notify("this turn will not be reviewed: its snapshot took too long. The next one carries on from there.")
		err = nil
	} else if err != nil {
		s.reply.notify(fmt.Sprintf("this turn will not be reviewed: %v", err))
	}
	saveErr := s.Store.UpdateSession(s.session.ID, func(c *state.Session) error {
		c.Gate.Turn = id
		c.Gate.Checkout = top
		c.Gate.Work = ""
		return nil
	})
	return errors.Join(err, saveErr)
}

func (s *step) forgetTurn() error {
	top := s.session.Gate.Checkout
	if top == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.runner().ForgetTurn(ctx, s.session.ID, top) // A snapshot that stays is removed by its age.
	return s.Store.UpdateSession(s.session.ID, func(c *state.Session) error {
		c.Gate.Checkout = ""
		return nil
	})
}

// reviewTurn has Codex review what has changed since the turn began.
func (s *step) reviewTurn() error {
	top := s.session.Gate.Checkout
	if top == "" {
		s.explain("no review: there is no snapshot from the start of the turn")
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 45*time.Second)
	defer cancel()
	turn, err := s.runner().TurnSoFar(ctx, s.caller(), top)
	if err != nil {
		return s.reportNoReview(err)
	}
	if turn == nil {
		s.explain("no review: no file has changed in this turn")
		return nil
	}
	request := codex.ReviewRequest{Caller: s.caller(), Dir: top, Turn: turn}
	return s.reviewOnce(request, turn.Digest, func(g *state.Gate) *string { return &g.Work })
}

// reviewPlan has Codex review the plan that a tool call proposes, if it proposes one.
func (s *step) reviewPlan() error {
	tool := host.ToolNamed(s.event.text("tool_name"))
	plan := s.event.fields["tool_input"].Get("plan").Str
	if tool.Role != host.ProposePlan || plan == "" {
		return nil
	}
	request := codex.ReviewRequest{Caller: s.caller(), Plan: plan}
	return s.reviewOnce(request, state.Hash(plan), func(g *state.Gate) *string { return &g.Plan })
}

// reviewOnce runs a review, unless work with the same digest was reviewed last.
// lastDigest picks the field that remembers that. Of several hooks for one
// event, only the first to write it goes on.
func (s *step) reviewOnce(request codex.ReviewRequest, digest string, lastDigest func(*state.Gate) *string) error {
	var skip string
	err := s.Store.UpdateSession(s.session.ID, func(c *state.Session) error {
		last := lastDigest(&c.Gate)
		switch {
		case c.Gate.Blocks >= maxBlocks:
			skip = fmt.Sprintf("%d have already sent the model back in this turn", maxBlocks)
		case *last == digest:
			skip = "nothing has changed since the last one"
		default:
			*last = digest
			return nil
		}
		return state.ErrUnchanged
	})
	if err != nil {
		return s.reportNoReview(err)
	}
	if skip != "" {
		s.explain("no review: %s", skip)
		return nil
	}
	j, err := s.awaitReview(request)
	if err != nil {
		return s.reportNoReview(err)
	}
	return s.passOnVerdict(j)
}

// awaitReview starts a review, and returns its job once that is done.
func (s *step) awaitReview(request codex.ReviewRequest) (state.Job, error) {
	ctx, cancel := context.WithTimeout(context.Background(), host.ReviewTimeout-2*time.Minute)
	defer cancel()
	started, err := s.runner().Review(request)
	if err != nil {
		return started, err
	}
	j, err := s.runner().Wait(ctx, started.ID, nil)
	if err != nil {
		return j, fmt.Errorf("job %s goes on in the background: %w", started.ID, err)
	}
	if j.Status != state.JobDone {
		s.runner().MarkRead(request.Caller, j)
		return j, errors.New(j.Error)
	}
	return j, nil
}

// reportNoReview tells the user of a failure of Codex or of kedge, which never blocks.
func (s *step) reportNoReview(err error) error {
	s.reply.notify(fmt.Sprintf("there was no review: %v", err))
	return err
}

// passOnVerdict tells the user the verdict, and sends the model back on a FAIL.
func (s *step) passOnVerdict(j state.Job) error {
	s.reply.notify(fmt.Sprintf("Codex's review: %s (`kedge jobs show %s`)", j.Verdict, j.ID))
	if j.Verdict != codex.Fail {
		// Notes stay unread, so that the model hears of them at its next event.
		if len(j.Findings) == 0 {
			s.runner().MarkRead(s.caller(), j)
		}
		return nil
	}
	s.runner().MarkRead(s.caller(), j)
	review := prompt.Defuse(codex.Page(j, 0, host.ContextLimit-200))
	block := "<kedge-review>\nCodex reviewed this, as the user's settings ask:\n" + review + "\n</kedge-review>"
	err := s.Store.UpdateSession(s.session.ID, func(c *state.Session) error {
		c.Gate.Blocks++
		c.Log(state.Injection{At: time.Now(), Event: s.event.Name, Kind: "review", Reason: "the verdict was FAIL", Text: block})
		return nil
	})
	if err != nil {
		return err // A block that was not counted could repeat without end.
	}
	s.reply.Block = block
	return nil
}
