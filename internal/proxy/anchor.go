package proxy

import (
	"maps"
	"slices"
	"strings"
	"time"

	"kedge/codex"
	"kedge/internal/anchor"
	"kedge/internal/config"
	"kedge/internal/prompt"
	"kedge/internal/slim"
)

// anchoring does the hooks' work for a client that has none. An anchor is
// appended to the request in which it is due. The client knows nothing of it, so
// it is put back in the same place with every later request.
type anchoring struct {
	Anchor   anchor.Anchor   `json:"anchor,omitzero"`
	Heard    map[string]int  `json:"heard,omitempty"` // how often, by the prompt's ID
	Sent     []note          `json:"sent,omitempty"`
	Record   anchor.Record   `json:"record,omitempty"`
	Delivery anchor.Delivery `json:"delivery,omitzero"`
}

// A note follows the item with that index and ID.
type note struct {
	Index int    `json:"index"`
	ID    string `json:"id"`
	Text  string `json:"text"`
}

// hasHooks reports whether a thread gets its anchor from this store: through the hooks, or as a job.
func (s *Server) hasHooks(from sender) bool {
	if conversation, err := s.Store.Session(from.session); err == nil && conversation.Stored() {
		return true
	}
	return codex.IsJobThread(s.Store, from.session)
}

// isClientsAnchor reports whether the client has put an anchor into this item. The
// tag alone is none, and neither is anything within the user's own words.
func isClientsAnchor(item slim.Item) bool {
	return item.Kind == slim.Context && strings.Contains(item.Text, anchor.Tag+"\n")
}

// follow learns from the new prompts, and adds a note if the anchor is due.
func (a *anchoring) follow(history []slim.Item, from sender, settings config.Anchor) {
	if from.Compaction && from.named {
		return // Its last prompt is the client's, and asks for a summary.
	}
	if len(a.Sent) == 0 && slices.ContainsFunc(history, isClientsAnchor) {
		return // The client has hooks, under a name that the proxy is not told.
	}
	a.noticeLoss(history, from.named)
	a.Anchor.Upgrade()
	a.Anchor.Record = a.Record
	kept := a.hear(history, settings)
	a.Record = nil
	if settings.RecordTokens > 0 {
		a.Record = a.Anchor.Record.Trim()
	}

	last := len(history) - 1
	if kind := history[last].Kind; kind.FromModel() || kind == slim.Unknown {
		return
	}
	whole := a.Anchor.With(settings.Rules, nil)
	now := time.Now()
	if a.Delivery.Due(whole, anchor.Schedule{Prompts: settings.EveryPrompts}, now) == "" {
		return
	}
	budget := anchor.Budget{Tokens: settings.MaxTokens, RecordTokens: settings.RecordTokens, Kept: kept}
	if text := a.Delivery.Send(whole, anchor.Client, budget, now); text != "" {
		a.Sent = append(a.Sent, note{last, history[last].ID(), text})
	}
}

// noticeLoss makes the anchor due if the client has dropped prompts or anchors from its history.
func (a *anchoring) noticeLoss(history []slim.Item, named bool) {
	count := map[string]int{}
	for i := range history {
		if history[i].Kind == slim.Prompt {
			count[history[i].ID()]++
		}
	}
	for id, n := range a.Heard {
		if count[id] >= n {
			continue
		}
		// Where the client names no thread, a history that lacks an earlier prompt
		// may be another conversation that opens alike. Nothing is carried over to it.
		if !named {
			*a = anchoring{}
			return
		}
		a.Heard[id] = count[id]
		a.Delivery.Lose(anchor.Compaction)
	}
	maps.DeleteFunc(a.Heard, func(_ string, n int) bool { return n == 0 })

	hadOne := len(a.Sent) > 0
	a.Sent = slices.DeleteFunc(a.Sent, func(n note) bool { return !n.fits(history) })
	if hadOne && len(a.Sent) == 0 {
		a.Delivery.Lose(anchor.Compaction)
	}
}

// hear learns from the prompts that are new, and returns the size of all that the history holds.
func (a *anchoring) hear(history []slim.Item, settings config.Anchor) (kept int) {
	if a.Heard == nil {
		a.Heard = map[string]int{}
	}
	count := map[string]int{}
	for i := range history {
		it := &history[i]
		if it.Kind != slim.Prompt {
			continue
		}
		kept += len(it.Text)
		count[it.ID()]++
		if count[it.ID()] > a.Heard[it.ID()] {
			a.Heard[it.ID()]++
			a.learn(prompt.Read(it.Text), settings)
		}
	}
	return kept
}

func (a *anchoring) learn(p prompt.Prompt, settings config.Anchor) {
	if !p.Machine {
		a.Delivery.Prompts++
	}
	before := a.Anchor.With(settings.Rules, nil).Digest()
	a.Anchor.Learn(p, anchor.Options{Rules: settings.AutoExtract, Words: settings.RecordTokens > 0})
	if len(p.Pins) == 0 {
		a.Delivery.Witness(before, a.Anchor.With(settings.Rules, nil).Digest(), time.Now())
	}
}

func (n note) fits(history []slim.Item) bool {
	return n.Index < len(history) && history[n.Index].ID() == n.ID
}

// notes returns the anchors sent so far, by the index of the item that each follows.
func (a *anchoring) notes(history []slim.Item) map[int]string {
	notes := map[int]string{}
	for _, n := range a.Sent {
		if n.fits(history) {
			notes[n.Index] = n.Text
		}
	}
	return notes
}
