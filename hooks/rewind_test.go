package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"kedge/internal/host"
)

// A transcript is a host's file of rows. The clock moves on with each row.
type transcript struct {
	*chat
	path string
}

func newTranscript(c *chat, dir, name string) transcript {
	path := filepath.Join(dir, "2027", "01", "02", name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		c.t.Fatal(err)
	}
	return transcript{c, path}
}

func (f transcript) write(row fields) {
	time.Sleep(time.Second)
	row["timestamp"] = time.Now()
	line, _ := json.Marshal(row)
	before, _ := os.ReadFile(f.path) // A new file is empty.
	if err := os.WriteFile(f.path, append(append(before, line...), '\n'), 0o600); err != nil {
		f.t.Fatal(err)
	}
	time.Sleep(time.Second)
}

func (f transcript) event(name string, more fields) Reply {
	more["transcript_path"] = f.path
	return f.send(name, more)
}

// claudeTurn plays a turn whose prompt and reply are the rows id and id+"'".
func (f transcript) claudeTurn(id, parent, prompt string) Reply {
	reply := f.event(host.UserPromptSubmit, fields{"prompt": prompt})
	f.write(fields{"type": "user", "uuid": id, "parentUuid": parent, "promptSource": "typed"})
	f.write(fields{"type": "assistant", "uuid": id + "'", "parentUuid": id})
	f.event(host.Stop, fields{})
	return reply
}

func TestClaudeRewind(t *testing.T) {
	c := newChat(t, host.Claude)
	f := newTranscript(c, t.TempDir(), "one.jsonl")
	synctest.Test(t, func(*testing.T) {
		f.claudeTurn("a", "", "Port the importer\nrule: use tabs")
		f.claudeTurn("b", "a'", "Delete the cache\nrule: no mocks\ndrop: tabs")
		f.write(fields{"type": "last-prompt", "rewound": true, "cutUuid": "b"})
		reply := f.claudeTurn("c", "a'", "ok")
		c.has(reply.Message, "rewound r2: no mocks")
		c.has(reply.Context, "use tabs")

		f.claudeTurn("d", "c'", "rule: be brief")
		told := c.start("compact")
		c.has(told, "use tabs", "be brief", "(latest request): Port the importer")
		c.lacks(told, "mocks", "cache")
	})
}

func TestHandoffLeavesOutWhatWasJustRewound(t *testing.T) {
	c := newChat(t, host.Claude)
	f := newTranscript(c, t.TempDir(), "one.jsonl")
	synctest.Test(t, func(*testing.T) {
		f.claudeTurn("a", "", "Port the importer\nrule: use tabs")
		f.claudeTurn("b", "a'", "Delete the cache\nrule: no mocks\ndrop: tabs")
		f.write(fields{"type": "last-prompt", "rewound": true, "cutUuid": "b"})
		told := c.beside("two", host.Codex).say("handoff: `one`。")
		c.has(told, "use tabs", "Port the importer")
		c.lacks(told, "mocks", "cache")
	})
}

func TestClaudeResumeFromAnEarlierMessage(t *testing.T) {
	c := newChat(t, host.Claude)
	f := newTranscript(c, t.TempDir(), "one.jsonl")
	synctest.Test(t, func(*testing.T) {
		f.claudeTurn("a", "", "rule: use tabs")
		f.claudeTurn("b", "a'", "rule: no mocks")
		c.start("resume")
		f.claudeTurn("c", "a'", "rule: be brief")
		told := c.tool()
		c.has(told, "use tabs", "be brief")
		c.lacks(told, "mocks")
	})
}

func TestABrokenTranscriptUndoesNothing(t *testing.T) {
	c := newChat(t, host.Claude)
	f := newTranscript(c, t.TempDir(), "one.jsonl")
	synctest.Test(t, func(*testing.T) {
		f.claudeTurn("a", "", "rule: use tabs")
		f.claudeTurn("b", "unknown", "rule: no mocks")
		f.write(fields{"type": "last-prompt", "rewound": true, "cutUuid": "unknown"})
		f.claudeTurn("c", "", "ok")
		c.has(c.start("compact"), "use tabs", "no mocks")
	})
}

func TestCodexRevertAndEarlierFork(t *testing.T) {
	for _, next := range []struct{ id, file, source, parent string }{
		{"one", "rollout-2-one_new.jsonl", "resume", ""},
		{"two", "rollout-2-two.jsonl", "fork", "one"},
	} {
		c := newChat(t, host.Codex)
		dir := t.TempDir()
		first := newTranscript(c, dir, "rollout-1-one.jsonl")
		second := newTranscript(c, dir, next.file)
		synctest.Test(t, func(*testing.T) {
			first.write(fields{"type": "session_meta", "payload": fields{"id": "one"}})
			first.event(host.UserPromptSubmit, fields{"prompt": "rule: use tabs"})
			base := fields{"thread_id": "one", "end_byte_offset": host.Transcript(first.path).Size()}
			first.write(fields{"type": "event_msg"})
			first.event(host.UserPromptSubmit, fields{"prompt": "rule: no mocks"})

			c.id = next.id
			meta := fields{"id": next.id, "forked_from_id": next.parent, "history_base": base, "timestamp": time.Now().Add(time.Second)}
			second.write(fields{"type": "session_meta", "payload": meta})
			told := second.event(host.SessionStart, fields{"source": next.source}).Context
			c.has(told, "use tabs")
			c.lacks(told, "mocks")
		})
	}
}
