package codex

import (
	"context"
	"path/filepath"
	"strings"

	"kedge/internal/caller"
	"kedge/internal/checkout"
	"kedge/internal/text"
	"kedge/state"
)

// maxTurnDiff is how many bytes of a turn's diff a reviewer is given.
const maxTurnDiff = 200_000

// A Turn is what has changed in a checkout since a conversation's turn began,
// whether or not it was committed.
type Turn struct {
	// Digest is the same for turns that made the same changes.
	Digest string

	diff  string
	files []string
}

func turnSnapshot(session string) string { return "turn-" + state.Hash(session) }

// BeginTurn takes a snapshot of the caller's checkout, and returns the
// checkout's top. Outside Git it does nothing, and returns "".
func (r Runner) BeginTurn(ctx context.Context, who caller.Caller) (top string, err error) {
	rights, err := who.Rights(r.Settings.Codex)
	if err != nil {
		return "", err
	}
	if top = checkoutOf(rights.Folder); top == "" {
		return "", nil
	}
	c, err := r.openCheckout(ctx, top)
	if err != nil {
		return "", err
	}
	err = r.withCache(ctx, c, func() error { return c.Snapshot(ctx, turnSnapshot(who.Session)) })
	if err != nil {
		return "", err
	}
	return top, nil
}

// TurnSoFar returns what has changed since BeginTurn, among the files that the
// caller may read. It returns nil if that is nothing.
func (r Runner) TurnSoFar(ctx context.Context, who caller.Caller, top string) (turn *Turn, err error) {
	rights, err := who.Rights(r.Settings.Codex)
	if err != nil {
		return nil, err
	}
	c, err := r.openCheckout(ctx, top)
	if err != nil {
		return nil, err
	}
	err = r.withCache(ctx, c, func() error {
		set, err := c.Since(ctx, turnSnapshot(who.Session), filepath.Join(c.Cache, "turn"))
		if err != nil {
			return err
		}
		defer set.Delete() //nolint:errcheck // The next turn replaces what is left.
		turn, err = newTurn(ctx, c.Git, set.Only(readableBy(rights, top)))
		return err
	})
	return turn, err
}

func newTurn(ctx context.Context, git checkout.Git, set *checkout.Changeset) (*Turn, error) {
	turn := &Turn{Digest: set.Digest()}
	for _, f := range set.Files() {
		turn.files = append(turn.files, f.Name)
	}
	if len(turn.files) == 0 {
		return nil, nil
	}
	var diff strings.Builder
	err := set.Diff(ctx, git, &diff)
	turn.diff = diff.String()
	return turn, err
}

// ForgetTurn removes the snapshot that BeginTurn took. It runs no git.
func (r Runner) ForgetTurn(ctx context.Context, session, top string) error {
	c := r.workplace(state.Job{Checkout: top})
	return r.withCache(ctx, c, func() error { return c.Forget(turnSnapshot(session)) })
}

// subject quotes the diff, since a reviewer cannot read the snapshots.
func (t *Turn) subject() subject {
	s := subject{title: "Review this turn's changes", quoted: len(t.diff) <= maxTurnDiff}
	s.prompt = "Review the changes below, which were made in this repository in the last turn. Some may be committed already. " +
		"Any other uncommitted change was there before and is not under review. Read the files for context.\n\n" +
		"<diff>\n" + text.Head(t.diff, maxTurnDiff) + "\n</diff>"
	if !s.quoted {
		s.prompt += "\n\nThe diff was cut there. These are all the changed files; read those that it does not show:\n" +
			text.Head(strings.Join(t.files, "\n"), maxTurnDiff)
	}
	s.prompt = strings.ToValidUTF8(s.prompt, "\uFFFD")
	return s
}
