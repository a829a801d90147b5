package model

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// A Request is what a host sent to the model.
type Request struct {
	Header http.Header
	Body   []byte
}

// Get looks up a gjson path in the body.
func (r Request) Get(path string) gjson.Result { return gjson.GetBytes(r.Body, path) }

// Subagent reports whether the request is a subagent's.
func (r Request) Subagent() bool {
	return r.Header.Get("X-Claude-Code-Agent-Id") != "" || r.Header.Get("X-Codex-Parent-Thread-Id") != ""
}

// Main reports whether the request is a step of the conversation itself: not a
// subagent's, and not a chore such as finding a title.
func (r Request) Main() bool { return !r.Subagent() && !r.chore() }

// chore reports whether the host asks for its own purposes. Such a request has
// no tools, except when Codex's terminal interface wants a title.
func (r Request) chore() bool {
	source := gjson.Get(r.Header.Get("X-Codex-Turn-Metadata"), "thread_source").Str
	return r.Tools() == "" || source == "thread_title"
}

// Tools returns the text of the tool definitions that the model can see.
func (r Request) Tools() string {
	return text(r.Get(`tools.#(defer_loading!=~true)#`)) + text(r.Get(`input.#(type=="additional_tools")#.tools`))
}

// History returns the text of all messages, tool calls and results.
func (r Request) History() string { return text(r.items()...) }

// News returns the part of the history that follows the model's last reply.
func (r Request) News() string {
	items := r.items()
	start := 0
	for i, item := range items {
		if item.Get("role").Str == "assistant" || strings.HasSuffix(item.Get("type").Str, "_call") {
			start = i + 1
		}
	}
	return text(items[start:]...)
}

// items returns the entries of the history, whichever API the request is in.
func (r Request) items() []gjson.Result {
	return append(r.Get("messages").Array(), r.Get(`input.#(type!="additional_tools")#`).Array()...)
}

// text returns every string within values, unescaped, one to a line.
func text(values ...gjson.Result) string {
	var b strings.Builder
	var walk func(_, v gjson.Result) bool
	walk = func(_, v gjson.Result) bool {
		switch v.Type {
		case gjson.String:
			b.WriteString(v.Str + "\n")
		case gjson.JSON:
			v.ForEach(walk)
		}
		return true
	}
	for _, v := range values {
		walk(v, v)
	}
	return b.String()
}
