package proxy

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"kedge/internal/config"
	"kedge/internal/slim"
	"kedge/internal/text"
)

// A Replay is what the proxy would have done with a past conversation.
type Replay struct {
	slim.Savings
	Steps []Step `json:"steps"`
	// Skipped counts the lines that are not JSON, such as one that was cut short.
	Skipped int `json:"skipped_lines,omitempty"`
}

// A Step is one request.
type Step struct {
	Before     int    `json:"tokens_before"`
	After      int    `json:"tokens_after"`
	Batch      string `json:"batch,omitempty"`
	Compaction bool   `json:"compaction,omitempty"`
}

// ReplayRollout puts the requests behind a Codex rollout file through the proxy's
// slimming. The file may be compressed.
func ReplayRollout(rollout io.Reader, settings config.Proxy) (Replay, error) {
	buffered := bufio.NewReader(rollout)
	plain, err := decompressor(buffered, sniffEncoding(buffered))
	if err != nil {
		return Replay{}, err
	}
	player := rolloutPlayer{thread: slim.NewReplay(slimOptions(settings)), asked: true}
	lines := bufio.NewScanner(text.NewReader(plain))
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		player.readLine(lines.Bytes())
	}

	replay := player.replay
	replay.Savings = player.thread.Total()
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return replay, fmt.Errorf("a line is longer than %d MiB", maxBody>>20)
	case err != nil:
		return replay, err
	case player.items == 0:
		return replay, errors.New("it holds no request, since no line of it is an item of a conversation; " +
			"give a rollout-*.jsonl or .jsonl.zst file from ~/.codex/sessions")
	case replay.TokensBefore == 0:
		return replay, errors.New("the model never answered in this conversation, so there is nothing to shorten")
	}
	return replay, nil
}

// sniffEncoding tells from its first bytes how a stream is compressed.
func sniffEncoding(r *bufio.Reader) string {
	start, _ := r.Peek(4)
	switch {
	case bytes.HasPrefix(start, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		return "zstd"
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b}):
		return "gzip"
	}
	return ""
}

// A rolloutPlayer works out the requests behind a rollout, which records only their items.
type rolloutPlayer struct {
	thread *slim.Replay
	replay Replay
	now    slim.Moment
	items  int
	// asked is true while the model's next item would be the answer to a new request.
	asked bool
}

func (p *rolloutPlayer) readLine(data []byte) {
	if len(bytes.TrimSpace(data)) == 0 {
		return
	}
	if !json.Valid(data) {
		p.replay.Skipped++
		return
	}
	line := gjson.ParseBytes(data)
	payload := line.Get("payload")
	if !payload.Exists() {
		// Until the autumn of 2025, a line was the item itself and had no time.
		if item := slim.ParseItem(line.Raw); item.Kind != slim.Unknown {
			p.add(item)
		}
		return
	}
	switch line.Get("type").Str {
	case "turn_context":
		p.now.Model = payload.Get("model").Str
	case "response_item":
		p.now.At = line.Get("timestamp").Time()
		p.add(slim.ParseItem(payload.Raw))
	case "compacted":
		p.request(true)
		p.thread.Clear()
		for _, item := range payload.Get("replacement_history").Array() {
			p.thread.Add(slim.ParseItem(item.Raw))
		}
		p.asked = true
	}
}

func (p *rolloutPlayer) add(item slim.Item) {
	switch {
	case item.Kind == slim.Prompt || item.Kind == slim.Output:
		p.asked = true
	case item.Kind.FromModel() && p.asked:
		p.request(false)
		p.asked = false
	}
	p.thread.Add(item)
	p.items++
}

func (p *rolloutPlayer) request(compaction bool) {
	p.now.Compaction = compaction
	r := p.thread.Request(p.now)
	p.replay.Steps = append(p.replay.Steps, Step{Before: r.Before, After: r.After, Batch: r.Batch, Compaction: compaction})
}
