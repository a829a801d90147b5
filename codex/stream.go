package codex

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/state"
)

const maxFiles = 500

// A stream is what the events of `codex exec --json` have told of a job so far.
// Events and items that it does not know are passed over.
type stream struct {
	job     state.Job
	events  []state.JobEvent // for the log
	unsaved bool

	completed bool   // the turn has
	failure   string // why the turn failed
	warning   string // the last error that Codex went on from
	steps     int    // tool calls
	open      int    // tool calls that have started and not completed
	reads     int    // tool calls that worked
	misses    int    // tool calls that failed, other than a search with no match
}

func (s *stream) begin() {
	now := time.Now()
	s.job.Status, s.job.Started, s.job.Active = state.JobRunning, now, now
	s.step(fmt.Sprintf("starting Codex (%s) in %s", s.job.Sandbox, s.job.Dir))
}

func (s *stream) answered() bool {
	return s.completed && s.failure == "" && strings.TrimSpace(s.job.Answer) != ""
}

// read takes in one line of output. If cut is set, its end is missing.
func (s *stream) read(line []byte, cut bool) {
	s.job.Active = time.Now()
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		s.log(string(line[:min(len(line), 2*maxExcerpt)]))
		return
	}
	if cut { // inside a string, surely, which this closes
		copy(line[max(len(line)-4, 0):], `.."}`)
	}
	event := gjson.ParseBytes(line)
	switch kind := event.Get("type").Str; kind {
	case "thread.started":
		if id := event.Get("thread_id").Str; isName(id) { // it will be an argument
			s.job.Thread = strings.Clone(id)
		}
	case "turn.started":
		s.job.Step = "thinking"
	case "turn.completed":
		usage := event.Get("usage")
		s.completed = true
		s.job.Tokens = state.Tokens{
			Input:  usage.Get("input_tokens").Int(),
			Cached: usage.Get("cached_input_tokens").Int(),
			Output: usage.Get("output_tokens").Int(),
		}
	case "turn.failed":
		s.failure = errorText(event.Get("error.message").Str)
	case "error":
		s.warning = errorText(event.Get("message").Str)
		s.step(s.warning)
	case "item.started", "item.completed":
		s.item(event.Get("item"), kind == "item.completed", cut)
	}
}

func (s *stream) item(item gjson.Result, completed, cut bool) {
	switch kind := item.Get("type").Str; kind {
	case "agent_message":
		if text := item.Get("text").Str; completed && strings.TrimSpace(text) != "" {
			if s.job.Answer = strings.ToValidUTF8(text, ""); cut {
				s.job.Answer += fmt.Sprintf("\n[kedge keeps %d MiB of a message; the rest is in Codex's thread %s]", maxLine>>20, s.job.Thread)
			}
			s.step(text)
		}
	case "reasoning":
		s.step(item.Get("text").Str)
	case "error":
		s.warning = errorText(item.Get("message").Str)
		s.log(s.warning)
	case "command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search":
		if !completed || s.open == 0 { // some are reported only when they complete
			s.steps++
			s.open++
			s.step(describe(kind, item))
		}
		if completed {
			s.open--
			s.result(kind, item)
		}
	}
}

func describe(kind string, item gjson.Result) string {
	switch kind {
	case "command_execution":
		return "$ " + excerpt(item.Get("command").Str)
	case "file_change":
		return "editing " + item.Get("changes.0.path").Str
	case "web_search":
		return "searching for " + item.Get("query").Str
	default:
		return "calling " + strings.TrimSpace(item.Get("server").Str+" "+item.Get("tool").Str)
	}
}

// result takes in a tool call that has completed.
func (s *stream) result(kind string, item gjson.Result) {
	status := item.Get("status").Str
	worked := (status == "" || status == "completed") && item.Get("exit_code").Int() == 0
	output := item.Get("aggregated_output").Str
	s.log(output)
	switch {
	case !worked:
		if strings.Contains(output, "diff --git ") { // only a later part of the command failed
			s.reads++
		} else if output != "" || item.Get("exit_code").Int() != 1 {
			s.misses++
		}
		s.log(strings.TrimSpace("failed " + item.Get("exit_code").String() + " " + item.Get("error.message").Str))
	case kind == "command_execution" || kind == "mcp_tool_call":
		s.reads++
	case kind == "file_change":
		item.Get("changes").ForEach(func(_, change gjson.Result) bool {
			s.changed(excerpt(change.Get("path").Str))
			return true
		})
	}
}

func (s *stream) changed(path string) {
	full, _ := folder.Spell(config.Codex{}, s.job.Dir, path) // a Codex in WSL reports Linux paths
	if rel, err := filepath.Rel(s.job.Dir, full); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	if len(s.job.Files) < maxFiles && !slices.Contains(s.job.Files, path) {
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

// step makes text what the job is doing.
func (s *stream) step(text string) {
	s.job.Step = gist(text)
	s.log(text)
}

func (s *stream) log(text string) {
	if text = excerpt(text); text != "" {
		s.events = append(s.events[max(len(s.events)-state.LogLimit, 0):], state.JobEvent{At: s.job.Active, Text: text})
	}
}

// conclude gives the job its final status. failure is nil if Codex answered.
func (s *stream) conclude(failure error) {
	if h, ok := errors.AsType[halt](failure); ok {
		end(&s.job, h.status, h.cause)
	} else if failure != nil {
		end(&s.job, state.JobFailed, failure.Error())
	} else {
		end(&s.job, state.JobDone, "")
	}
	s.events = append(s.events, lastEvent(s.job))
}

// end is the one way that a job gets its final status.
func end(j *state.Job, status, cause string) {
	j.Status, j.Error, j.Finished = status, cause, time.Now()
	if status == state.JobDone {
		j.Step = ""
	}
	if j.Review {
		sign(j)
	}
}

func lastEvent(j state.Job) state.JobEvent {
	return state.JobEvent{At: j.Finished, Text: strings.TrimSuffix(j.Status+": "+j.Error, ": ")}
}
