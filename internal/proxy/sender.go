package proxy

import (
	"cmp"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/slim"
	"kedge/state"
)

// A sender says where a request belongs.
type sender struct {
	slim.Moment
	thread   string
	named    bool // whether the client named the thread
	session  string
	subagent bool
}

// identify finds a request's sender. It reports false for a request that is part
// of no history, such as Codex's for a title.
func identify(header http.Header, r *slim.Request) (sender, bool) {
	turn := gjson.Parse(cmp.Or(header.Get("X-Codex-Turn-Metadata"), r.Get("client_metadata").Get("x-codex-turn-metadata").Str))
	if len(r.History) == 0 || turn.Get("thread_source").Str == "thread_title" {
		return sender{}, false
	}
	last := r.History[len(r.History)-1]
	from := sender{
		Moment: slim.Moment{
			At:         time.Now(),
			Model:      r.Get("model").Str,
			Compaction: turn.Get("request_kind").Str == "compaction" || gjson.Get(last.Raw, "type").Str == "compaction_trigger",
		},
		thread:   header.Get("Thread-Id"),
		named:    header.Get("Thread-Id") != "",
		session:  cmp.Or(header.Get("Session-Id"), header.Get("Session_id"), header.Get("X-Session-Id")),
		subagent: header.Get("X-Openai-Subagent") != "",
	}
	if !from.named {
		// A session also makes requests on the side, and a whole application may share
		// one cache key. So the opening words count too.
		from.session = cmp.Or(from.session, r.Get("prompt_cache_key").Str)
		from.thread = state.Hash(from.session + "\x00" + openingWords(r.History))
	}
	return from, true
}

// openingWords returns the first prompt, or else the text of the first item.
func openingWords(history []slim.Item) string {
	for _, item := range history {
		if item.Kind == slim.Prompt {
			return item.Text
		}
	}
	return history[0].Text
}
