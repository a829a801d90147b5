// Package model is a scripted stand-in for a model's server, on loopback.
//
// It speaks the Responses API (Codex), the Messages API (Claude Code) and Chat
// Completions (dsh). A test queues replies with [Server.Script], runs a host,
// and then asserts on the requests that the host sent.
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"sync"
	"testing"
)

// A Reply is one answer of the model: text, or a call of one tool.
type Reply struct {
	Text string

	Tool      string
	Namespace string // of Tool, in the Responses API
	Input     any    // Tool's arguments, or a string for a free-form tool
	Times     int    // how often the reply calls Tool, in the Messages API; 0 is once

	// OverLimit refuses the request, as a provider does once a usage limit is reached.
	OverLimit bool

	// Tokens is the size of the history that the reply reports. Hosts trust it,
	// so a large one makes them compact.
	Tokens int

	// When chooses the request that the reply is for. If it is nil, that is the
	// next request of the main conversation.
	When func(Request) bool

	// Hold delays the reply until it is closed.
	Hold <-chan struct{}
}

// isFor reports whether the reply may answer the request.
func (r Reply) isFor(request Request) bool {
	if r.When != nil {
		return r.When(request)
	}
	return request.Main()
}

// Args are the arguments of a tool call.
type Args = map[string]any

// Say is a reply of plain text, which ends the turn.
func Say(text string) Reply { return Reply{Text: text} }

// Call is a reply that calls a tool.
func Call(tool string, args Args) Reply { return Reply{Tool: tool, Input: args} }

// Exec is a reply in Codex's code mode: a script that calls a tool and prints its result.
func Exec(tool string, input any) Reply {
	return Reply{Tool: "exec", Input: fmt.Sprintf("text(await tools.%s(%s))", tool, encode(input))}
}

// A Server answers each request with the first queued reply that fits it, or else with "ok".
type Server struct {
	URL string // without a path; any prefix, such as /v1, is accepted

	mu       sync.Mutex
	script   []Reply
	requests []Request
}

// New starts a server that lasts as long as the test.
func New(t testing.TB) *Server {
	s := &Server{}
	listener := httptest.NewServer(s)
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	s.URL = listener.URL
	return s
}

// Script queues replies, each to be used once.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Requests returns the requests so far that meet all conditions, oldest first.
func (s *Server) Requests(conditions ...func(Request) bool) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := slices.Clone(s.requests)
	for _, meets := range conditions {
		found = slices.DeleteFunc(found, func(r Request) bool { return !meets(r) })
	}
	return found
}

// Last returns the newest request of a main conversation, or an empty one.
func (s *Server) Last() Request {
	found := s.Requests(Request.Main)
	if len(found) == 0 {
		return Request{}
	}
	return found[len(found)-1]
}

// ServeHTTP records a request for the model and streams the reply.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") != "" {
		w.WriteHeader(http.StatusUpgradeRequired) // Codex falls back to HTTP at once.
		return
	}
	var stream func(w io.Writer, id string, reply Reply)
	switch path.Base(r.URL.Path) {
	case "responses":
		stream = streamResponse
	case "messages":
		stream = streamMessage
	case "completions":
		stream = streamCompletion
	default:
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	id, reply := s.take(Request{Header: r.Header, Body: body})
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
			return
		}
	}
	if reply.OverLimit {
		refuseOverLimit(w)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, id, reply)
}

// take records a request, and returns an id for the response and the reply that fits.
func (s *Server) take(r Request) (id string, reply Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	id = fmt.Sprintf("%06d", len(s.requests))
	for i, reply := range s.script {
		if reply.isFor(r) {
			s.script = slices.Delete(s.script, i, i+1)
			return id, reply
		}
	}
	return id, Say("ok")
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // The test's script has a mistake.
	}
	return string(text)
}
