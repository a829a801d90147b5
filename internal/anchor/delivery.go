package anchor

import (
	"fmt"
	"time"
)

// Emptied tells a model that has seen an anchor that nothing is left of it.
const Emptied = Tag + "\nThe anchor is now empty. The rules, decisions and task of earlier anchors no longer apply.\n" + endTag

// Compaction is the one loss after which a model lacks the user's words as well as the anchor.
const Compaction = "compaction"

// A Delivery is what one model was last told of the anchor. It says when the
// anchor is due again. Injected text stays in the history, so each reason has to
// earn its cost.
type Delivery struct {
	Digest  string    `json:"digest,omitempty"`
	At      time.Time `json:"at,omitzero"`
	Prompts int       `json:"prompts,omitempty"` // since then
	Lost    string    `json:"lost,omitempty"`    // why the model may no longer have it

	fresh bool // the model has just read what changed
}

// A Schedule says how often an unchanged anchor is repeated. A zero field means never.
type Schedule struct {
	Prompts int
	Time    time.Duration
}

// Lose makes the anchor due, for a cause such as "resume".
func (d *Delivery) Lose(cause string) {
	if d.Lost != Compaction {
		d.Lost = cause
	}
}

// Witness notes a change from one digest to another that the model has seen for
// itself, as it has a rule in an ordinary prompt. Such a change is not echoed.
func (d *Delivery) Witness(before, after string, now time.Time) {
	if d.Digest != before || before == after {
		return
	}
	if before == "" {
		d.At = now
		d.Prompts = 0
	}
	d.Digest = after
	d.fresh = true
}

// Due says why the anchor should go out now, or "" if it should not.
func (d Delivery) Due(a Anchor, every Schedule, now time.Time) string {
	digest := a.Digest()
	switch {
	case d.Lost != "":
		return "after " + d.Lost
	case digest != d.Digest:
		return "task, rules or decisions changed"
	case digest == "" || d.fresh:
		return ""
	case every.Prompts > 0 && d.Prompts >= every.Prompts:
		return fmt.Sprintf("%d prompts since the last one", d.Prompts)
	case every.Time > 0 && now.Sub(d.At).Abs() >= every.Time:
		return fmt.Sprintf("%v since the last one", every.Time)
	}
	return ""
}

// Audience narrows an audience to [Refresh] while the model still has its history.
func (d Delivery) Audience(to Audience) Audience {
	if to.outsider() || d.Lost == Compaction {
		return to
	}
	return Refresh
}

// Send returns the text for a model whose anchor is due, and notes that it has
// it. The text is empty if there is nothing to tell.
func (d *Delivery) Send(a Anchor, to Audience, b Budget, now time.Time) string {
	rendered := a.Render(d.Audience(to), b)
	digest := a.Digest()
	if rendered == "" && digest == "" && d.Digest != "" && d.Lost != Compaction {
		rendered = Emptied
	}
	*d = Delivery{Digest: digest, At: now}
	return rendered
}
