package proxy

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"kedge/internal/config"
	"kedge/internal/slim"
	"kedge/state"
)

// edits are the changes to one request's history.
type edits struct {
	slim.Result
	// notes are anchors, keyed by the index of the item that each follows.
	notes map[int]string
}

// rewrite returns the body to send, in pieces. With none, it is sent as it came.
func (s *Server) rewrite(header http.Header, api slim.API, body string, e *exchange) (pieces []string, err error) {
	request, ok := slim.Parse(api, body)
	if !ok {
		return nil, errors.New("the body is not understood")
	}
	e.countItems(request.History)
	var changes edits
	if from, ok := identify(header, request); ok {
		e.thread = from.thread
		changes, err = s.advance(from, request.History, e.settings)
		if err != nil {
			return nil, err // A stub goes out only once its original is safe.
		}
		e.result = changes.Result
	}
	if e.settings.Proxy.Normalize {
		normalize(request, e.settings.Proxy)
	} else if len(changes.Stubs) == 0 && len(changes.notes) == 0 {
		return nil, nil
	}
	return request.Encode(changes.Stubs, changes.notes), nil
}

// advance takes a thread one request further, and saves it with the new stubs' originals.
func (s *Server) advance(from sender, history []slim.Item, settings config.Settings) (changes edits, err error) {
	needsAnchor := settings.Anchor.Enabled && !from.subagent && !s.hasHooks(from)
	err = s.Store.UpdateThread(from.thread, func(t *state.Thread) error {
		m, err := memoryOf(t)
		if err != nil {
			return err
		}
		if !from.named {
			m.switchTo(history)
		}
		if needsAnchor {
			m.Anchor.follow(history, from, settings.Anchor)
		} else {
			m.Anchor = anchoring{}
		}
		changes.notes = m.Anchor.notes(history)
		if settings.Proxy.Slim {
			changes.Result = m.Slim.Shorten(history, from.Moment, slimOptions(settings.Proxy))
		}
		for _, i := range changes.Fresh {
			t.AddOriginal(changes.Stubs[i].ID, history[i].Text)
		}
		t.Session = from.session
		t.Memory, err = json.Marshal(m)
		return err
	})
	return changes, err
}

func slimOptions(p config.Proxy) slim.Options {
	return slim.Options{
		Strategy:   p.Strategy,
		KeepRounds: p.KeepRecentRounds,
		Cap:        p.MaxHistoryTokens,
		Window:     p.ContextWindow,
		CacheTTL:   p.CacheTTL,
	}
}

// normalize adds the user's defaults to a request, and orders its fields.
func normalize(r *slim.Request, p config.Proxy) {
	if p.Temperature != "" {
		r.SetDefault(p.Temperature, "temperature")
	}
	if p.MaxOutputTokens > 0 {
		limit := strconv.Itoa(p.MaxOutputTokens)
		if r.API == slim.Chat {
			r.SetDefault(limit, "max_completion_tokens", "max_tokens")
		} else {
			r.SetDefault(limit, "max_output_tokens")
		}
	}
	r.Sort(p.FieldOrder)
}
