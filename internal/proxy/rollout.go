package proxy

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kedge/internal/config"
	"kedge/internal/slim"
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

// ReplayRollout puts the requests behind a Codex rollout file through the proxy's slimming.
func ReplayRollout(rollout io.Reader, settings config.Proxy) (Replay, error) {
	var (
		replay  Replay
		thread  slim.Memory
		history []slim.Item
		now     slim.Moment
		asked   = true // the model's next item answers a new request
	)
	request := func(compaction bool) {
		now.Compaction = compaction
		r := thread.Shorten(history, now, options(settings))
		replay.Steps = append(replay.Steps, Step{r.Before, r.After, r.Batch, compaction})
	}
	lines := bufio.NewScanner(transform.NewReader(rollout, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		if !json.Valid(lines.Bytes()) {
			replay.Skipped += min(len(lines.Bytes()), 1)
			continue
		}
		line := gjson.Parse(lines.Text())
		switch payload := line.Get("payload"); line.Get("type").Str {
		case "turn_context":
			now.Model = payload.Get("model").Str
		case "response_item":
			it := slim.ParseItem(payload.Raw)
			now.At = line.Get("timestamp").Time()
			if it.Kind.FromModel() && asked {
				request(false)
			}
			asked = it.Kind == slim.Prompt || it.Kind == slim.Output || asked && !it.Kind.FromModel()
			history = append(history, it)
		case "compacted":
			request(true)
			history, asked = nil, true
			for _, item := range payload.Get("replacement_history").Array() {
				history = append(history, slim.ParseItem(item.Raw))
			}
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return replay, fmt.Errorf("a line is longer than %d MiB", maxBody>>20)
	} else if err != nil {
		return replay, err
	}
	if replay.Savings = thread.Total; replay.TokensBefore == 0 {
		return replay, errors.New("it holds no request to a model; Codex keeps its rollouts in ~/.codex/sessions")
	}
	return replay, nil
}
