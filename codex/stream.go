package codex

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/state"
)

// maxReportedFiles bounds the list of files that Codex's edit tool reports.
const maxReportedFiles = 500

// A stream is what the events of `codex exec --json` have told of a job so far.
// Events and items that it does not know are passed over.
type stream struct {
	job    state.Job
	events []state.JobEvent // not yet saved to the job's log

	completed bool   // Codex has completed its turn
	failure   string // why the turn failed
	warning   string // the last error that Codex went on from
	messages  int    // how many messages Codex has sent
	garbled   bool   // a message after the last good one may have been lost

	steps     int // tool calls
	openSteps int // tool calls that have started and not completed
	reads     int // tool calls that worked
	misses    int // tool calls that failed, other than a search with no match
}

func (s *stream) begin() {
	s.job.Status = state.JobRunning
	s.job.Started = time.Now()
	s.job.Active = s.job.Started
	s.step(fmt.Sprintf("starting Codex (%s) in %s", s.job.Sandbox, s.job.WorkDir()))
}

func (s *stream) answered() bool {
	return s.completed && s.failure == "" && !s.garbled && s.messages > 0
}

// read takes in one line of output. If cut is set, the line's end is missing.
func (s *stream) read(line []byte, cut bool) {
	s.job.Active = time.Now()
	switch {
	case cut && gjson.GetBytes(line[:min(len(line), maxExcerpt)], "type").Exists():
		// Only a string can be that long, so this closes the string.
		copy(line[len(line)-4:], `.."}`)
		s.event(gjson.ParseBytes(line), true)
	case cut:
		s.junk(line)
		s.garbled = true // An event may have followed in the part that was dropped.
	case gjson.ValidBytes(line) && bytes.HasPrefix(line, []byte("{")):
		s.event(gjson.ParseBytes(line), false)
	default:
		s.salvage(line)
	}
}

// salvage finds the events in a line that also holds other text, as when a
// program that shares Codex's output leaves its own line unfinished.
func (s *stream) salvage(line []byte) {
	const maxAttempts = 64 // Each attempt may read the whole line.
	junkStart := 0
	at := 0
	for range maxAttempts {
		skip := bytes.Index(line[at:], []byte(`{"`))
		if skip < 0 {
			break
		}
		at += skip
		var object json.RawMessage
		_ = json.NewDecoder(bytes.NewReader(line[at:])).Decode(&object) // It stays empty on an error.
		event := gjson.ParseBytes(object)
		if !strings.Contains(event.Get("type").Str, ".") { // An item has a type too, but with no dot.
			at += max(len(object), 1)
			continue
		}
		s.junk(line[junkStart:at])
		s.event(event, false)
		at += len(object)
		junkStart = at
	}
	s.junk(line[junkStart:])
}

// junk takes in output that is no event.
func (s *stream) junk(output []byte) {
	if bytes.Contains(output, []byte(`"agent_message"`)) {
		s.garbled = true
	}
	s.log(string(output[:min(len(output), 2*maxExcerpt)]))
}

func (s *stream) event(event gjson.Result, cut bool) {
	switch event.Get("type").Str {
	case "thread.started":
		if id := event.Get("thread_id").Str; isName(id) { // It will be an argument on a resume.
			s.job.Thread = strings.Clone(id)
		}
	case "turn.started":
		s.job.Step = "thinking"
	case "turn.completed":
		s.completed = true
		s.job.Tokens = state.Tokens{
			Input:  event.Get("usage.input_tokens").Int(),
			Cached: event.Get("usage.cached_input_tokens").Int(),
			Output: event.Get("usage.output_tokens").Int(),
		}
	case "turn.failed":
		s.failure = errorText(event.Get("error.message").Str)
	case "error":
		s.warning = errorText(event.Get("message").Str)
		s.step(s.warning)
	case "item.started":
		if item := event.Get("item"); isToolCall(item) {
			s.startCall(item)
		}
	case "item.completed":
		s.completeItem(event.Get("item"), cut)
	}
}

func (s *stream) completeItem(item gjson.Result, cut bool) {
	switch kind := item.Get("type").Str; {
	case kind == "agent_message":
		s.message(item.Get("text").Str, cut)
	case kind == "reasoning":
		s.step(item.Get("text").Str)
	case kind == "error":
		s.warning = errorText(item.Get("message").Str)
		s.log(s.warning)
	case isToolCall(item):
		if s.openSteps == 0 { // Some calls are reported only when they complete.
			s.startCall(item)
		}
		s.completeCall(item)
	}
}

// message makes a message of Codex's the answer, until another follows.
func (s *stream) message(message string, cut bool) {
	if strings.TrimSpace(message) == "" {
		return
	}
	s.messages++
	s.garbled = false
	s.job.Answer = strings.ToValidUTF8(message, "")
	if cut {
		s.job.Answer += fmt.Sprintf("\n[kedge keeps %d MiB of a message; the rest is in Codex's thread %s]", maxLine>>20, s.job.Thread)
	}
	s.step(message)
}

func isToolCall(item gjson.Result) bool {
	kinds := []string{"command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search"}
	return slices.Contains(kinds, item.Get("type").Str)
}

func (s *stream) startCall(item gjson.Result) {
	s.steps++
	s.openSteps++
	switch item.Get("type").Str {
	case "command_execution":
		s.step("$ " + excerpt(item.Get("command").Str))
	case "file_change":
		s.step("editing " + item.Get("changes.0.path").Str)
	case "web_search":
		s.step("searching for " + item.Get("query").Str)
	default:
		s.step("calling " + strings.TrimSpace(item.Get("server").Str+" "+item.Get("tool").Str))
	}
}

func (s *stream) completeCall(item gjson.Result) {
	s.openSteps--
	output := item.Get("aggregated_output").Str
	s.log(output)

	status := item.Get("status").Str
	code := item.Get("exit_code")
	if code.Int() != 0 || (status != "" && status != "completed") {
		s.log("failed " + code.String() + " " + item.Get("error.message").Str)
		foundNoMatch := output == "" && code.Int() == 1
		if strings.Contains(output, "diff --git ") { // Only a later part of the command failed.
			s.reads++
		} else if !foundNoMatch {
			s.misses++
		}
		return
	}
	switch item.Get("type").Str {
	case "command_execution", "mcp_tool_call":
		s.reads++
	case "file_change":
		for _, path := range item.Get("changes.#.path").Array() {
			s.noteEdit(excerpt(path.Str))
		}
	}
}

// noteEdit lists a file that Codex's edit tool has changed.
func (s *stream) noteEdit(path string) {
	dir := s.job.WorkDir()
	full, _ := folder.Spell(config.Codex{}, dir, path) // A Codex in WSL reports Linux paths.
	if rel, below := folder.Rel(dir, full); below {
		path = rel
	}
	if len(s.job.Files) < maxReportedFiles && !slices.Contains(s.job.Files, path) {
		s.job.Files = append(s.job.Files, path)
	}
}

// errorText unwraps the JSON body that Codex passes on from a server.
func errorText(message string) string {
	if inner := gjson.Get(message, "error.message").Str; inner != "" && strings.HasPrefix(message, "{") {
		message = inner
	}
	return excerpt(message)
}

// step records what the job is doing now.
func (s *stream) step(doing string) {
	s.job.Step = gist(doing)
	s.log(doing)
}

func (s *stream) log(entry string) {
	entry = excerpt(entry)
	if entry == "" {
		return
	}
	s.events = s.events[max(len(s.events)-state.LogLimit, 0):]
	s.events = append(s.events, state.JobEvent{At: s.job.Active, Text: entry})
}
