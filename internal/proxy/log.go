package proxy

import (
	"log"
	"log/slog"
	"net/http"
	"path/filepath"
	"time"

	"kedge/internal/config"
	"kedge/internal/proxy/daemon"
	"kedge/internal/slim"
	"kedge/state"
)

const maxLog = 8 << 20

// LogFile is the path of the proxy's log: a JSON line for each request.
func LogFile(store *state.Store) string { return filepath.Join(daemon.Folder(store), "proxy.log") }

// complaints is the log for package http, which would write to stderr.
func (s *Server) complaints() *log.Logger { return slog.NewLogLogger(s.log.Handler(), slog.LevelWarn) }

// An exchange is one request and its answer, as the log tells it. It holds no
// part of the body unless the user asks for that.
type exchange struct {
	settings config.Settings
	began    time.Time
	added    time.Duration // before the request went on
	answered time.Duration

	thread string
	items  map[string]int // by kind
	result slim.Result
	bodies []string // as received, and as sent if that differs
	status int
	err    error
}

func (e *exchange) saved() int { return e.result.Before - e.result.After }

func (e *exchange) describe(r *slim.Request) {
	e.items = map[string]int{}
	for _, it := range r.History {
		e.items[it.Kind.String()]++
	}
}

// write leaves out the headers and the query, where credentials travel.
func (e *exchange) write(to *slog.Logger, r *http.Request) {
	ms := func(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
	fields := []any{"method", r.Method, "path", r.URL.Path, "status", e.status}
	if e.items != nil {
		fields = append(fields, "thread", e.thread, "items", e.items,
			"stubs", len(e.result.Stubs), "tokens_before", e.result.Before, "tokens_after", e.result.After)
	}
	if e.result.Batch != "" {
		fields = append(fields, "batch", e.result.Batch)
	}
	fields = append(fields, "added_ms", ms(e.added), "first_byte_ms", ms(e.answered), "total_ms", ms(time.Since(e.began)))
	if e.err != nil {
		fields = append(fields, "error", e.err.Error())
	}
	if e.bodies != nil {
		fields = append(fields, "received", e.bodies[0], "sent", e.bodies[1])
	}
	to.Info("request", fields...)
}
