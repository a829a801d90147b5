package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/config"
	"kedge/internal/proxy/daemon"
	"kedge/state"
	"kedge/state/statetest"
)

type object = map[string]any

// A rig is a proxy in front of an upstream that records what it gets.
type rig struct {
	*testing.T
	store     *state.Store
	settings  config.Settings
	upstream  *httptest.Server
	fallback  *daemon.Address
	transport http.RoundTripper
	url       string
	stop      func()

	answer http.HandlerFunc // nil: an empty 200

	mu       sync.Mutex
	received []received
}

type received struct {
	*http.Request
	body string
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, store: statetest.New(t), settings: config.Defaults(), stop: func() {}}
	r.upstream = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		r.received = append(r.received, received{request, string(body)})
		r.mu.Unlock()
		if r.answer != nil {
			r.answer(w, request)
		}
	}))
	t.Cleanup(r.upstream.Close)
	r.fallback = &daemon.Address{Upstream: r.upstream.URL + "/base"}
	r.transport = &http.Transport{DisableCompression: true}
	r.restart()
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) restart() {
	r.stop()
	listener, err := daemon.Listen(r.store, "127.0.0.1:0", daemon.ByHand)
	r.check(err)
	server := &Server{
		Store:     r.store,
		Settings:  func() config.Settings { return r.settings },
		Transport: r.transport,
		Fallback:  r.fallback,
		Grace:     2 * time.Second,
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(ctx, listener) })
	r.url = "http://" + listener.Addr().String()
	r.stop = func() { cancel(); serving.Wait() }
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) want(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("want %q in:\n%.2000s", part, text)
		}
	}
}

// open sends a request, with headers as "Name: value", and returns the answer as it begins.
func (r *rig) open(path string, body io.Reader, headers ...string) *http.Response {
	r.Helper()
	request, err := http.NewRequestWithContext(r.Context(), http.MethodPost, r.url+path, body)
	r.check(err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	answer, err := (&http.Transport{DisableCompression: true, DisableKeepAlives: true}).RoundTrip(request)
	r.check(err)
	return answer
}

// post returns the status and the body of the answer, as one text.
func (r *rig) post(path, body string, headers ...string) string {
	r.Helper()
	answer := r.open(path, strings.NewReader(body), headers...)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	r.check(err)
	return fmt.Sprint(answer.StatusCode, " ", string(text))
}

func (r *rig) all() []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.received
}

func (r *rig) last() received { return r.all()[len(r.all())-1] }

// send posts a history to the Responses API, and returns the one that went on.
func (r *rig) send(input []object, headers ...string) gjson.Result {
	r.Helper()
	r.want(r.post("/v1/responses", encode(object{"model": "m", "input": input}), headers...), "200 ")
	return gjson.Get(r.last().body, "input")
}

func encode(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func user(text string) object      { return object{"role": "user", "content": text} }
func assistant(text string) object { return object{"role": "assistant", "content": text} }

func output(turn int) string { return strings.Repeat(fmt.Sprintf("output of turn %d\n", turn), 250) }

// turns is a history at the start of a turn, after so many that each ran a command.
func turns(n int) (input []object) {
	for turn := range n {
		id := fmt.Sprint("call_", turn)
		input = append(input, user("next"),
			object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": `{"cmd":"make"}`},
			object{"type": "function_call_output", "call_id": id, "output": output(turn)},
			assistant("Done."))
	}
	return append(input, user("next"))
}
