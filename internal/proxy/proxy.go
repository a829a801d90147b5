// Package proxy stands between a client and its model's API, on loopback, and
// shortens the history that passes through. Package slim decides what to shorten,
// and package daemon runs the proxy in the background.
//
// If a body or the store gives trouble, the request goes on as it came. The proxy
// never repeats a request. It passes credentials to the upstream that the request's
// address names, and writes them nowhere.
package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"kedge/internal/config"
	"kedge/internal/proxy/daemon"
	"kedge/state"
)

// A Server is the proxy. Set its fields, and then call Serve once.
type Server struct {
	Store *state.Store
	// Settings is called for each request.
	Settings func() config.Settings
	// Transport reaches the upstreams. See [NewTransport].
	Transport http.RoundTripper
	// Fallback gets the requests whose address names no upstream. If it is nil, they are refused.
	Fallback *daemon.Address
	// Grace is how long the requests under way may go on once Serve is told to end.
	Grace time.Duration

	listen     string
	log        *slog.Logger
	workspaces sync.Map // The values are of type workspace, and the keys are hashes of logins.
}

// Serve answers requests until ctx ends. It then frees the port at once, and
// returns when the last answer has ended or the grace is over.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	s.listen = listener.Addr().String()
	s.log = newLog(s.Store)
	server := &http.Server{Handler: http.HandlerFunc(s.handle), ReadHeaderTimeout: time.Minute, ErrorLog: s.httpLog()}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()

	everyMinute := time.Tick(time.Minute)
	for {
		s.Store.PruneThreads(time.Now())
		select {
		case <-everyMinute:
		case err := <-failed:
			return err
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.Background(), s.Grace)
			_ = server.Shutdown(grace) // Close ends whatever is left.
			cancel()
			return server.Close()
		}
	}
}

// handle answers what is the proxy's to answer, and forwards the rest.
func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	switch {
	case fromWebPage(r):
		refuse(w, r, http.StatusForbidden, "it serves only this machine, and the Host or Origin header names another")
	case r.URL.Path == "/health":
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"status":"ok","service":"kedge","pid":%d}`+"\n", os.Getpid())
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket") && hasEndpoint(r, "/responses"):
		// Over a WebSocket Codex sends no history. On this status it turns to HTTP at once.
		refuse(w, r, http.StatusUpgradeRequired, "it takes responses only over HTTP")
	case r.ContentLength > maxBody:
		refuse(w, r, http.StatusRequestEntityTooLarge, errTooLarge.Error())
	default:
		s.forward(w, r)
	}
}

func hasEndpoint(r *http.Request, endpoint string) bool {
	return strings.HasSuffix(strings.TrimSuffix(r.URL.Path, "/"), endpoint)
}

// fromWebPage reports whether a web page made the request, directly or by rebinding its name.
func fromWebPage(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && !isLoopback(origin) {
		return true
	}
	return !isLoopback("//" + r.Host)
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}

// refusalType tells the proxy's own errors from the upstream's.
const refusalType = "kedge_proxy_error"

// refuse answers in the shape of the API's errors, which clients show to the user.
func refuse(w http.ResponseWriter, r *http.Request, status int, why string) {
	answer, _ := json.Marshal(map[string]map[string]string{
		"error": {"type": refusalType, "message": "kedge proxy: " + why},
	})
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	w.Header().Set("Connection", "close")
	w.WriteHeader(status)
	_, _ = w.Write(answer)
	_ = control.Flush()

	// A client that is cut off while it sends reports a broken pipe, and not the reason.
	_ = control.SetReadDeadline(time.Now().Add(5 * time.Second))
	_, _ = io.Copy(io.Discard, r.Body)
}
