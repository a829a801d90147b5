package proxy

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/config"
	"kedge/internal/slim"
	"kedge/state"
)

// memory is what the proxy keeps in a [state.Thread].
type memory struct {
	Slim   slim.Memory `json:"slim"`
	Anchor anchoring   `json:"anchor,omitzero"`
}

func memoryOf(t *state.Thread) (m memory, err error) {
	if t.Memory != nil {
		err = json.Unmarshal(t.Memory, &m)
	}
	return m, err
}

// rewrite returns the body to send, in pieces. With none, it is sent as it came.
func (s *Server) rewrite(header http.Header, api slim.API, body string, e *exchange) (pieces []string, err error) {
	request, ok := slim.Parse(api, body)
	if !ok {
		return nil, errors.New("the body is not understood")
	}
	e.countItems(request.History)
	var notes map[int]string
	if from := identify(header, request); from.thread != "" {
		e.thread = from.thread
		// A stub goes out only once its original is safe.
		result, due, err := s.advance(from, request.History, e.settings)
		if err != nil {
			return nil, err
		}
		e.result = result
		notes = due
	}
	if e.settings.Proxy.Normalize {
		normalize(request, e.settings.Proxy)
	} else if len(e.result.Stubs) == 0 && len(notes) == 0 {
		return nil, nil
	}
	return request.Encode(e.result.Stubs, notes), nil
}

// advance takes a thread one request further.
func (s *Server) advance(from sender, history []slim.Item, settings config.Settings) (r slim.Result, notes map[int]string, err error) {
	anchors := settings.Anchor.Enabled && !from.subagent && !s.hooked(from, history)
	err = s.Store.UpdateThread(from.thread, func(t *state.Thread) error {
		m, err := memoryOf(t)
		if err != nil {
			return err
		}
		if !anchors {
			m.Anchor = anchoring{}
		} else if !from.Compaction || !from.named {
			m.Anchor.follow(history, from.named, settings.Anchor)
		}
		notes = m.Anchor.notes(history)
		if settings.Proxy.Slim {
			r = m.Slim.Shorten(history, from.Moment, options(settings.Proxy))
		}
		for _, i := range r.Fresh {
			t.Keep(history[i].ID(), history[i].Text)
		}
		t.Session = from.session
		t.Memory, err = json.Marshal(m)
		return err
	})
	return r, notes, err
}

func options(p config.Proxy) slim.Options {
	return slim.Options{
		Strategy: p.Strategy, KeepRounds: p.KeepRecentRounds, Cap: p.MaxHistoryTokens, Window: p.ContextWindow, CacheTTL: p.CacheTTL,
	}
}

func normalize(r *slim.Request, p config.Proxy) {
	if p.Temperature != "" {
		r.Default(p.Temperature, "temperature")
	}
	if limit := strconv.Itoa(p.MaxOutputTokens); p.MaxOutputTokens > 0 && r.API == slim.Chat {
		r.Default(limit, "max_completion_tokens", "max_tokens")
	} else if p.MaxOutputTokens > 0 {
		r.Default(limit, "max_output_tokens")
	}
	r.Sort(p.FieldOrder)
}

// A sender is where a request belongs.
type sender struct {
	slim.Moment
	thread   string // "": the request is part of no history
	named    bool   // by the client, rather than guessed
	session  string
	subagent bool
}

func identify(header http.Header, r *slim.Request) sender {
	turn := gjson.Parse(cmp.Or(header.Get("X-Codex-Turn-Metadata"), r.Get("client_metadata").Get("x-codex-turn-metadata").Str))
	if len(r.History) == 0 || turn.Get("thread_source").Str == "thread_title" {
		return sender{}
	}
	last := r.History[len(r.History)-1]
	from := sender{
		Moment: slim.Moment{
			At: time.Now(), Model: r.Get("model").Str,
			Compaction: turn.Get("request_kind").Str == "compaction" || gjson.Get(last.Raw, "type").Str == "compaction_trigger",
		},
		thread:   header.Get("Thread-Id"),
		session:  cmp.Or(header.Get("Session-Id"), header.Get("Session_id"), header.Get("X-Session-Id")),
		subagent: header.Get("X-Openai-Subagent") != "",
	}
	if from.named = from.thread != ""; !from.named {
		// A session also makes requests on the side, such as for a title, and a whole
		// application may share a cache key. So the opening words count too.
		from.session = cmp.Or(from.session, r.Get("prompt_cache_key").Str)
		first := r.History[max(slices.IndexFunc(r.History, func(it slim.Item) bool { return it.Kind == slim.Prompt }), 0)]
		from.thread = state.Hash(from.session + "\x00" + first.Text)
	}
	return from
}
