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

// anchoring does the hooks' work for a client that has none. An anchor is appended
// to the request in which it is due. The client knows nothing of it, so it is put
// back in the same place with every later request.
//
// There is no record of the user's words here. Only a thread that Codex names is
// followed through a compaction, and Codex keeps the user's messages by itself.
type anchoring struct {
	Anchor   anchor.Anchor   `json:"anchor,omitzero"`
	Delivery anchor.Delivery `json:"delivery,omitzero"`
	// Heard counts the prompts that have been learned from, by their ID.
	Heard map[string]int `json:"heard,omitempty"`
	Sent  []note         `json:"sent,omitempty"`
}

// A note is an anchor that follows the item with that index and ID.
type note struct {
	Index int    `json:"index"`
	ID    string `json:"id"`
	Text  string `json:"text"`
}

func (n note) fits(history []slim.Item) bool {
	return n.Index < len(history) && history[n.Index].ID() == n.ID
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
	a.learnNewPrompts(history, settings)

	last := len(history) - 1
	if kind := history[last].Kind; kind.FromModel() || kind == slim.Unknown {
		return
	}
	whole := a.Anchor.With(settings.Rules, nil)
	if a.Delivery.Due(whole, anchor.Schedule{Prompts: settings.EveryPrompts}, from.At) == "" {
		return
	}
	budget := anchor.Budget{Tokens: settings.MaxTokens, RecordTokens: settings.RecordTokens}
	if text := a.Delivery.Send(whole, anchor.Client, budget, from.At); text != "" {
		a.Sent = append(a.Sent, note{Index: last, ID: history[last].ID(), Text: text})
	}
}

// noticeLoss makes the anchor due if the client has dropped prompts or anchors from its history.
func (a *anchoring) noticeLoss(history []slim.Item, named bool) {
	present := map[string]int{}
	for i := range history {
		if history[i].Kind == slim.Prompt {
			present[history[i].ID()]++
		}
	}
	for id, heard := range a.Heard {
		if present[id] >= heard {
			continue
		}
		// Where the client names no thread, a history that lacks an earlier prompt
		// may be another chat that opens alike. Nothing is carried over to it.
		if !named {
			*a = anchoring{}
			return
		}
		a.Heard[id] = present[id]
		a.Delivery.Lose(anchor.Compaction)
	}
	maps.DeleteFunc(a.Heard, func(_ string, heard int) bool { return heard == 0 })

	hadNotes := len(a.Sent) > 0
	a.Sent = slices.DeleteFunc(a.Sent, func(n note) bool { return !n.fits(history) })
	if hadNotes && len(a.Sent) == 0 {
		a.Delivery.Lose(anchor.Compaction)
	}
}

func (a *anchoring) learnNewPrompts(history []slim.Item, settings config.Anchor) {
	if a.Heard == nil {
		a.Heard = map[string]int{}
	}
	passed := map[string]int{}
	for i := range history {
		item := &history[i]
		if item.Kind != slim.Prompt {
			continue
		}
		passed[item.ID()]++
		if passed[item.ID()] > a.Heard[item.ID()] {
			a.Heard[item.ID()]++
			a.learn(prompt.Read(item.Text), settings)
		}
	}
	a.Anchor.Record = nil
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
