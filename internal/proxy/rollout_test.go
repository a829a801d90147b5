package proxy

import (
	"fmt"
	"strings"
	"testing"

	"kedge/internal/config"
)

func rolloutOf(history []object) string {
	var text strings.Builder
	for _, item := range history {
		text.WriteString(encode(object{"timestamp": "2027-01-02T09:00:00Z", "type": "response_item", "payload": item}) + "\r\n")
	}
	return text.String()
}

func TestReplayAgreesWithTheProxy(t *testing.T) {
	r := newRig(t)
	history := turns(30)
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

func TestEveryFormOfARolloutGivesTheSame(t *testing.T) {
	history := turns(30)
	early := `{"id":"1","timestamp":"2025-08-01T09:00:00Z","instructions":null}` + "\n"
	for _, item := range history {
		early += `{"record_type":"state"}` + "\n" + encode(item) + "\n"
	}
	plain := rolloutOf(history)
	want, _ := ReplayRollout(strings.NewReader(plain), config.Defaults().Proxy)
	for name, rollout := range map[string]string{
		"of 2025": early,
		"zstd":    compress([]string{plain}, "zstd")[0],
		"gzip":    compress([]string{plain}, "gzip")[0],
	} {
		got, err := ReplayRollout(strings.NewReader(rollout), config.Defaults().Proxy)
		if err != nil || got.Savings != want.Savings || got.Batches == 0 {
			t.Errorf("%s: %+v, %v", name, got.Savings, err)
		}
	}
}

func TestRolloutWithoutARequestSaysWhy(t *testing.T) {
	for rollout, want := range map[string]string{
		"some notes\n":                  "no line of it is an item",
		rolloutOf([]object{user("hi")}): "never answered",
		compress([]string{rolloutOf(turns(30))}, "zstd")[0][:60]: "unexpected EOF",
	} {
		if _, err := ReplayRollout(strings.NewReader(rollout), config.Defaults().Proxy); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkReplay shows by its MB/s whether the time grows faster than the rollout.
func BenchmarkReplay(b *testing.B) {
	for _, n := range []int{300, 3000, 30000} {
		b.Run(fmt.Sprint(n, "-turns"), func(b *testing.B) {
			rollout := rolloutOf(turns(n))
			b.SetBytes(int64(len(rollout)))
			for b.Loop() {
				if _, err := ReplayRollout(strings.NewReader(rollout), config.Defaults().Proxy); err != nil {
					b.Fatal(err)
				}
			}
		})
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
