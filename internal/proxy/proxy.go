// Package proxy stands between a client and its model's API, on loopback, and
// shortens the history that passes through. Package slim decides what to shorten.
//
// Whatever goes wrong with a body or the store, the request goes on as it came.
// The proxy never repeats a request, and keeps no credentials: they pass from
// the client to the one upstream and are written nowhere.
package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"kedge/internal/config"
	"kedge/internal/slim"
	"kedge/state"
)

// A Server is the proxy.
type Server struct {
	store     *state.Store
	upstream  *url.URL // nil: OpenAI's own
	settings  func() config.Settings
	log       *slog.Logger
	transport *http.Transport
	memory    *semaphore.Weighted // bytes of the bodies at hand
}

// New returns a proxy for an upstream from [Upstream]. It asks for its settings
// at each request.
func New(store *state.Store, upstream *url.URL, settings func() config.Settings) *Server {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // the client says what it accepts
	transport.MaxIdleConnsPerHost, transport.WriteBufferSize = 32, 64<<10
	return &Server{
		store: store, upstream: upstream, settings: settings, transport: transport,
		log:    slog.New(slog.NewJSONHandler(state.LogFile{Path: LogFile(store), Limit: maxLog}, nil)),
		memory: semaphore.NewWeighted(bodyBudget),
	}
}

// Serve answers requests until ctx ends, and then gives those under way a moment.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute, ErrorLog: s.complaints()}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	for tick := time.Tick(time.Minute); ; {
		s.store.PruneThreads(time.Now())
		select {
		case <-tick:
		case err := <-failed:
			return err
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
			_ = server.Shutdown(grace)
			cancel()
			return server.Close()
		}
	}
}

// ServeHTTP answers what is the proxy's to answer, and forwards the rest.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case foreign(r):
		refuse(w, r, http.StatusForbidden, "it serves only this machine, and the Host or Origin header names another")
	case r.URL.Path == "/health":
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"status":"ok","service":"kedge","pid":%d}`+"\n", os.Getpid())
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		// Over a WebSocket Codex sends no history. On this status it turns to HTTP at once.
		refuse(w, r, http.StatusUpgradeRequired, "it takes no WebSocket; use HTTP")
	case r.ContentLength > maxBody:
		refuse(w, r, http.StatusRequestEntityTooLarge, errTooLarge.Error())
	default:
		s.forward(w, r)
	}
}

// foreign tells a request that a web page made, directly or by rebinding its name.
func foreign(r *http.Request) bool {
	local := func(address string) bool {
		u, err := url.Parse(address)
		if err != nil {
			return false
		}
		ip, _ := netip.ParseAddr(u.Hostname())
		return ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
	}
	origin := r.Header.Get("Origin")
	return !local("//"+r.Host) || origin != "" && !local(origin)
}

// refuse answers in the shape of the API's errors, which clients show.
func refuse(w http.ResponseWriter, r *http.Request, status int, why string) {
	type object = map[string]any
	answer, _ := json.Marshal(object{"error": object{"type": "kedge_proxy_error", "message": "kedge proxy: " + why}})
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	w.Header().Set("Connection", "close")
	w.WriteHeader(status)
	_, _ = w.Write(answer)
	// A client that is cut off while it sends reports a broken pipe, not the reason.
	_, _ = control.Flush(), control.SetReadDeadline(time.Now().Add(5*time.Second))
	_, _ = io.Copy(io.Discard, r.Body)
}

func (s *Server) forward(w http.ResponseWriter, r *http.Request) {
	e := &exchange{began: time.Now(), settings: s.settings()}
	defer e.write(s.log, r) // also when a broken stream aborts the handler
	fail := func(status int, err error) {
		e.status, e.err = status, err
		refuse(w, r, status, err.Error())
	}

	var body *outgoing
	if api, ok := apiOf(r); ok {
		var err error
		if body, err = s.prepare(w, r, api, e); errors.Is(err, errTooLarge) {
			fail(http.StatusRequestEntityTooLarge, err)
			return
		} else if err != nil {
			fail(http.StatusBadRequest, fmt.Errorf("cannot read the request: %w", err))
			return
		}
		defer body.Close()
	}
	e.added = time.Since(e.began)
	(&httputil.ReverseProxy{
		Transport: s.transport, FlushInterval: -1, ErrorLog: s.complaints(),
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			fail(http.StatusBadGateway, fmt.Errorf("no answer from the upstream: %w", err))
		},
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL, p.Out.Host = target(s.upstream, r), ""
			if body != nil {
				p.Out.Body, p.Out.ContentLength, p.Out.TransferEncoding = body, body.size, nil
				p.Out.Header.Del("Expect")
			}
			if e.saved() > 0 {
				p.Out.Header.Set("Accept-Encoding", "identity") // the usage has to be read
			}
		},
		ModifyResponse: func(answer *http.Response) error {
			e.status, e.answered = answer.StatusCode, time.Since(e.began)
			return restoreUsage(answer, e.saved(), e.result.After)
		},
	}).ServeHTTP(w, r)
}

func apiOf(r *http.Request) (api slim.API, ok bool) {
	switch path := strings.TrimSuffix(r.URL.Path, "/"); {
	case r.Method != http.MethodPost || r.ContentLength == 0:
	case strings.HasSuffix(path, "/responses"):
		return slim.Responses, true
	case strings.HasSuffix(path, "/chat/completions"):
		return slim.Chat, true
	}
	return "", false
}
