package proxy

import (
	"strings"
	"testing"

	"kedge/internal/config"
)

func rolloutOf(history []object) (text string) {
	for _, item := range history {
		text += encode(object{"timestamp": "2027-01-02T09:00:00Z", "type": "response_item", "payload": item}) + "\r\n"
	}
	return text
}

func TestReplayAgreesWithTheProxy(t *testing.T) {
	r, history := newRig(t), turns(30)
	for i, item := range history {
		if item["role"] == "assistant" || item["type"] == "function_call" {
			r.send(history[:i], "Thread-Id: A")
		}
	}
	r.send(history, "Thread-Id: A", `X-Codex-Turn-Metadata: {"request_kind":"compaction"}`)
	after := []object{user("summary")}
	r.send(after, "Thread-Id: A")
	live, err := Savings(r.store)
	r.check(err)

	compacted := encode(object{"type": "compacted", "payload": object{"replacement_history": after}})
	rollout := "\ufeff" + rolloutOf(history) + compacted + "\n\n" + rolloutOf([]object{assistant("Done.")}) + `{"type":"respo`
	replay, err := ReplayRollout(strings.NewReader(rollout), r.settings.Proxy)
	r.check(err)
	if replay.Savings != live.Savings || replay.Batches == 0 || replay.Skipped != 1 {
		t.Errorf("replayed %+v with %d lines skipped, live %+v", replay.Savings, replay.Skipped, live)
	}
}

func FuzzReplayRollout(f *testing.F) {
	f.Add(rolloutOf([]object{user("hi"), assistant("Hello.")}) + `{"type":"compacted","payload":{"replacement_history":[1]}}`)
	f.Fuzz(func(t *testing.T, rollout string) {
		replay, err := ReplayRollout(strings.NewReader(rollout), config.Defaults().Proxy)
		if err == nil && (len(replay.Steps) != replay.Requests || replay.TokensAfter > replay.TokensBefore || replay.TokensAfter <= 0) {
			t.Errorf("%+v", replay)
		}
	})
}
