package host

import (
	"bufio"
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A Span is a stretch of a conversation that is no longer in its history: all
// that happened after one time, up to another.
type Span struct{ After, Until time.Time }

// rewindMark is in the row that Claude Code writes when the user rewinds.
const rewindMark = `"rewound":true`

// Size returns the transcript's length in bytes, or 0 if there is none.
func (t Transcript) Size() int64 {
	info, err := os.Stat(string(t))
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

// RewoundSince reports whether the transcript tells of a rewind past its first
// so many bytes. It is the cheap test that spares most prompts [Transcript.Undone].
func (t Transcript) RewoundSince(offset int64) bool {
	size := t.Size()
	if size <= offset {
		return false
	}
	f, err := os.Open(string(t))
	if err != nil {
		return false
	}
	defer f.Close()
	// A rewind comes between turns, so it lies near one end of what is new.
	const searched = 32 << 10
	data := make([]byte, min(size-offset, searched))
	for _, start := range slices.Compact([]int64{offset, size - int64(len(data))}) {
		n, _ := f.ReadAt(data, start) // A short read tells as much as it holds.
		if bytes.Contains(data[:n], []byte(rewindMark)) {
			return true
		}
	}
	return false
}

// rowAt returns the row that starts at an offset.
func (t Transcript) rowAt(offset int64) gjson.Result {
	size := t.Size()
	if offset < 0 || offset >= size {
		return gjson.Result{}
	}
	f, err := os.Open(string(t))
	if err != nil {
		return gjson.Result{}
	}
	defer f.Close()
	row, _ := bufio.NewReader(io.NewSectionReader(f, offset, size-offset)).ReadString('\n')
	return gjson.Parse(row)
}

// Undone returns the stretches that the user has rewound. It needs evidence for
// each, so a transcript that cannot be read undoes nothing.
func (t Transcript) Undone(now time.Time) []Span {
	first := t.rowAt(0)
	if first.Get("type").Str != "session_meta" {
		return t.abandonedBranches(now)
	}
	// On a revert Codex starts a new file, named after the thread and itself.
	meta := first.Get("payload")
	if !strings.Contains(filepath.Base(string(t)), meta.Get("id").Str+"_") {
		return nil
	}
	cut, known := t.baseEnd(meta)
	if !known {
		return nil
	}
	return []Span{{After: cut, Until: meta.Get("timestamp").Time()}}
}

// ForkPoint returns the time up to which a fork shares its parent's history.
// started is when the fork began.
func (t Transcript) ForkPoint(started time.Time) (point time.Time, known bool) {
	if first := t.rowAt(0); first.Get("type").Str == "session_meta" {
		meta := first.Get("payload")
		if !meta.Get("history_base").Exists() && meta.Get("history_mode").Str != "paginated" {
			return time.Time{}, false // This Codex copies the history, and does not say how much.
		}
		return t.baseEnd(meta)
	}
	// Claude Code copies the rows with their times.
	for row := range t.rows(`"uuid"`) {
		kind := row.Get("type").Str
		at := row.Get("timestamp").Time()
		if (kind == "user" || kind == "assistant") && at.Before(started) && at.After(point) {
			point = at
		}
	}
	return point, !point.IsZero()
}

// baseEnd returns when the history that a Codex rollout builds on ends. The
// rollout names an older one, and the offset of its first row that is left out.
func (t Transcript) baseEnd(meta gjson.Result) (end time.Time, known bool) {
	base := meta.Get("history_base")
	if !base.Exists() {
		return time.UnixMilli(0), true // It builds on nothing.
	}
	id := base.Get("thread_id").Str
	if id == "" || strings.ContainsAny(id, `*?[\/`) {
		return time.Time{}, false
	}
	sessions := filepath.Join(string(t), "../../../..") // above the year, month and day
	found, _ := fs.Glob(os.DirFS(sessions), path.Join("*/*/*", "rollout-*"+id+".jsonl"))
	if len(found) != 1 {
		return time.Time{}, false
	}
	older := Transcript(filepath.Join(sessions, found[0]))
	row := older.rowAt(base.Get("end_byte_offset").Int())
	if !row.Exists() { // Nothing is left out.
		row = meta
	}
	end = row.Get("timestamp").Time()
	return end, !end.IsZero()
}

// A node is a row in the tree that Claude Code's transcript forms.
type node struct {
	turn  int       // the number of the prompt that it descends from
	after time.Time // the time of the row before it
}

// abandonedBranches finds the prompts that Claude Code's history no longer leads
// through. A rewind names its first lost row. A resume from an earlier message
// shows only as a prompt that does not descend from the prompt before it.
func (t Transcript) abandonedBranches(now time.Time) []Span {
	var spans []Span
	nodes := map[string]node{}
	var prompts []node
	last := time.UnixMilli(0)
	for whole := range t.rows(`"uuid"`, rewindMark) {
		row := whole.Map() // Each Get would pass over the long message again.
		id := row["uuid"].Str
		if id == "" {
			if cut, found := nodes[row["cutUuid"].Str]; found && row["rewound"].Bool() {
				spans = append(spans, Span{After: cut.after, Until: last})
			}
			continue
		}
		at := row["timestamp"].Time()
		if _, seen := nodes[id]; seen || row["isSidechain"].Bool() || at.IsZero() || at.After(now) {
			continue
		}
		n := node{turn: len(prompts), after: last}
		if parent, found := nodes[row["parentUuid"].Str]; found {
			n.turn = parent.turn
		}
		if row["type"].Str == "user" && row["promptSource"].Exists() {
			if n.turn < len(prompts) {
				spans = append(spans, Span{After: prompts[n.turn].after, Until: last})
			}
			prompts = append(prompts, n)
			n.turn = len(prompts)
		}
		nodes[strings.Clone(id)] = n
		if at.After(last) {
			last = at
		}
	}
	return spans
}
