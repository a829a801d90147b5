package proxy

import (
	"slices"
	"strings"

	"kedge/codex"
	"kedge/internal/anchor"
	"kedge/internal/config"
	"kedge/internal/slim"
)

// anchoring does the hooks' work for a client that has none. An anchor is
// appended to the request that it is due in. The client knows nothing of it, so
// it is put back in the same place with every later request.
type anchoring struct {
	Anchor  anchor.Anchor  `json:"anchor,omitzero"`
	Heard   map[string]int `json:"heard,omitempty"` // how often, by the prompt's ID
	Sent    []note         `json:"sent,omitempty"`
	Digest  string         `json:"digest,omitempty"`  // of the last anchor sent
	Prompts int            `json:"prompts,omitempty"` // since then
}

// A note follows the item with that index and ID.
type note struct {
	Index int    `json:"index"`
	ID    string `json:"id"`
	Text  string `json:"text"`
}

// hooked reports whether the thread gets its anchor another way: from the hooks, or as a job.
func (s *Server) hooked(from sender, history []slim.Item) bool {
	if c, err := s.Store.Session(from.session); err == nil && c.Stored() || codex.IsJobThread(s.Store, from.session) {
		return true
	}
	return slices.ContainsFunc(history, func(it slim.Item) bool {
		return (it.Kind == slim.Context || it.Kind == slim.Prompt) && strings.Contains(it.Text, anchor.Tag)
	})
}

// follow learns from the new prompts, and adds a note if the anchor is due.
func (a *anchoring) follow(history []slim.Item, named bool, settings config.Anchor) {
	a.hear(history, named, settings.AutoExtract)
	hadOne := len(a.Sent) > 0
	if a.Sent = slices.DeleteFunc(a.Sent, func(n note) bool { return !n.fits(history) }); hadOne && len(a.Sent) == 0 {
		a.Digest = "" // the client has compacted
	}

	// A task that was only inferred stands in the history already, so it is no news.
	full := a.Anchor.With(settings.Rules, nil)
	news := full
	if news.TaskSource == anchor.Inferred {
		news.Task = ""
	}
	last := len(history) - 1
	due := news.Digest() != a.Digest || settings.EveryPrompts > 0 && a.Prompts >= settings.EveryPrompts
	if kind := history[last].Kind; !due || kind.FromModel() || kind == slim.Unknown {
		return
	}
	text := full.Render(anchor.Client, anchor.Budget{Tokens: settings.MaxTokens})
	if text == "" && a.Digest != "" {
		text = anchor.Emptied
	}
	if a.Digest, a.Prompts = news.Digest(), 0; text != "" {
		a.Sent = append(a.Sent, note{last, history[last].ID(), text})
	}
}

func (a *anchoring) hear(history []slim.Item, named, infer bool) {
	var prompts []*slim.Item
	count := map[string]int{}
	for i := range history {
		if it := &history[i]; it.Kind == slim.Prompt {
			prompts = append(prompts, it)
			count[it.ID()]++
		}
	}
	// Where the client names no thread, a history that lacks an earlier prompt
	// may be another conversation that opens alike. Nothing is carried over to it.
	for id, n := range a.Heard {
		if !named && count[id] < n {
			*a = anchoring{}
		}
	}
	if a.Heard == nil {
		a.Heard = map[string]int{}
	}
	clear(count)
	for _, it := range prompts {
		if count[it.ID()]++; count[it.ID()] <= a.Heard[it.ID()] {
			continue
		}
		a.Heard[it.ID()]++
		if prompt := anchor.Read(it.Text); !prompt.Machine() {
			a.Anchor.Hear(prompt, infer)
			a.Prompts++
		}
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
