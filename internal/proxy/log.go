package proxy

import (
	"log"
	"log/slog"
	"net/http"
	"path"
	"path/filepath"
	"time"

	"kedge/internal/config"
	"kedge/internal/proxy/daemon"
	"kedge/internal/slim"
	"kedge/state"
)

const maxLog = 8 << 20

// LogFile is the path of the proxy's log, which has a JSON line for each request.
func LogFile(store *state.Store) string { return filepath.Join(store.ProxyFolder(), "proxy.log") }

func newLog(store *state.Store) *slog.Logger {
	return slog.New(slog.NewJSONHandler(state.LogFile{Path: LogFile(store), Limit: maxLog}, nil))
}

// httpLog is the log for package http, which would otherwise write to stderr.
func (s *Server) httpLog() *log.Logger { return slog.NewLogLogger(s.log.Handler(), slog.LevelWarn) }

// An exchange is one request and its answer, as the log tells them.
type exchange struct {
	settings config.Settings
	began    time.Time
	added    time.Duration // until the request went on
	answered time.Duration // until the answer began

	thread string
	items  map[string]int // how many of each kind
	result slim.Result
	status int
	err    error

	// The bodies are kept only if the user asks. sent is "" if the body went on as it came.
	received, sent string
}

// saved is how many tokens the stubs took out of the request.
func (e *exchange) saved() int { return e.result.Before - e.result.After }

func (e *exchange) countItems(history []slim.Item) {
	e.items = map[string]int{}
	for _, item := range history {
		e.items[item.Kind.String()]++
	}
}

// write leaves out the headers, the query and the upstream's own path, since
// credentials travel in those.
func (e *exchange) write(to *slog.Logger, r *http.Request) {
	fields := []any{"method", r.Method}
	if _, rest, named := daemon.CutOrigin(r.URL.EscapedPath()); named {
		fields = append(fields, "path", "/"+path.Base(rest))
	} else {
		fields = append(fields, "path", r.URL.Path)
	}
	fields = append(fields, "status", e.status)
	if e.items != nil {
		fields = append(fields, "thread", e.thread, "items", e.items,
			"stubs", len(e.result.Stubs), "tokens_before", e.result.Before, "tokens_after", e.result.After)
	}
	if e.result.Batch != "" {
		fields = append(fields, "batch", e.result.Batch)
	}
	fields = append(fields, "added_ms", milliseconds(e.added), "first_byte_ms", milliseconds(e.answered),
		"total_ms", milliseconds(time.Since(e.began)))
	if e.err != nil {
		fields = append(fields, "error", e.err.Error())
	}
	if e.received != "" {
		fields = append(fields, "received", e.received, "sent", e.sent)
	}
	to.Info("request", fields...)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
