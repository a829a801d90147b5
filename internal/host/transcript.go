package host

import (
	"bufio"
	"bytes"
	"cmp"
	"iter"
	"os"

	"github.com/tidwall/gjson"
)

// A Transcript is the path of a host's own record of a conversation. It holds
// what no event tells, such as a fork's parent. The formats are internal to the
// hosts, so a file that is missing or different gives zero values and no error.
type Transcript string

// Parent returns the conversation that session was forked from, or "".
func (t Transcript) Parent(session string) (parent string) {
	for row := range t.rows("forked_from_id", "forkedFrom", "requestSessionId") {
		if id := row.Get("payload.forked_from_id").Str; id != "" {
			return id // Codex names it in the first row.
		}
		// Claude Code marks the rows that it copied; the last are the nearest ancestor's.
		if id := cmp.Or(row.Get("forkedFrom.sessionId").Str, row.Get("requestSessionId").Str); id != "" && id != session {
			parent = id
		}
	}
	return parent
}

// Planning reports whether Codex's latest turn is in plan mode.
func (t Transcript) Planning() (planning bool) {
	for row := range t.rows("turn_context") {
		if row.Get("type").Str == "turn_context" {
			planning = row.Get("payload.collaboration_mode.mode").Str == "plan"
		}
	}
	return planning
}

// rows yields the rows that hold one of the words.
func (t Transcript) rows(words ...string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if info, err := os.Stat(string(t)); err != nil || !info.Mode().IsRegular() {
			return
		}
		f, err := os.Open(string(t))
		if err != nil {
			return
		}
		defer f.Close()
		lines := bufio.NewScanner(f)
		lines.Buffer(make([]byte, 64<<10), 256<<20)
		for lines.Scan() {
			for _, word := range words {
				if bytes.Contains(lines.Bytes(), []byte(word)) && !yield(gjson.ParseBytes(lines.Bytes())) {
					return
				}
			}
		}
	}
}
