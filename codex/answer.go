package codex

import (
	"bytes"
	"context"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kedge/codex/launch"
)

// findAnswer makes sure that a job's answer is the one to its task.
//
// A Stop hook of Codex's can send the model back after it has answered, and
// the last message is then a reply to that hook. The event stream does not show
// this. Codex's record of the thread does.
func (w *worker) findAnswer(process *launch.Process) {
	if w.stream.messages < 2 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	var turn recordedTurn
	lines := &lineWriter{each: turn.read}
	if process.CopyThread(ctx, w.stream.job.Thread, lines) != nil {
		return // The last message stands.
	}
	lines.flush()
	w.stream.takeAnswer(turn.answer)
}

// takeAnswer puts the answer to the task, if that is known, in place of the last message.
func (s *stream) takeAnswer(answer string) {
	if strings.TrimSpace(answer) == "" {
		return
	}
	if _, verdict := splitVerdict(s.job.Answer); s.job.Review && verdict == Fail {
		return // A reviewer that has thought again and found a fault is heard.
	}
	s.log("a Stop hook sent Codex back to work; the job's answer is its message before that")
	s.job.Answer = answer
}

// A recordedTurn follows the last turn in Codex's record of a thread.
type recordedTurn struct {
	lastMessage string
	// answer is the last message before a hook first spoke, or "" if none has.
	answer string
}

func (t *recordedTurn) read(line []byte, _ bool) {
	if !bytes.Contains(line, []byte(`"message"`)) && !bytes.Contains(line, []byte(`"task_started"`)) {
		return
	}
	payload := gjson.GetBytes(line, "payload")
	if payload.Get("type").Str == "task_started" {
		*t = recordedTurn{}
		return
	}
	var parts strings.Builder
	for _, part := range payload.Get("content.#.text").Array() {
		parts.WriteString(part.Str)
	}
	message := parts.String()
	switch role := payload.Get("role").Str; {
	case role == "assistant" && strings.TrimSpace(message) != "":
		t.lastMessage = message
	case role == "user" && strings.HasPrefix(message, "<hook_prompt") && t.answer == "":
		t.answer = t.lastMessage
	}
}
