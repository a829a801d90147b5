package anchor

import (
	"testing"
	"time"
)

func TestDelivery(t *testing.T) {
	var d Delivery
	var a Anchor
	now := time.Now()
	every := Schedule{Prompts: 10, Time: time.Hour}
	sent := func() string {
		if d.Due(a, every, now) == "" {
			return ""
		}
		return d.Send(a, Conversation, Budget{RecordTokens: 1500}, now)
	}
	wantSilence := func(when string) {
		t.Helper()
		if told := sent(); told != "" {
			t.Errorf("%s:\n%s", when, told)
		}
	}

	d.Prompts = 50
	say(&a, "Fix the lexer. Never push to main.")
	d.Witness("", a.Digest(), now)
	wantSilence("an ordinary prompt is echoed")

	say(&a, "rule: use tabs")
	told := sent()
	wantIn(t, told, "use tabs", "Never push to main")
	wantNotIn(t, told, "lexer")
	wantSilence("a pin is answered twice")

	d.Prompts = every.Prompts
	wantIn(t, sent(), "use tabs")
	now = now.Add(every.Time)
	wantIn(t, sent(), "use tabs")

	d.Lose(Compaction)
	d.Lose("resume")
	wantIn(t, sent(), "use tabs", "Fix the lexer")

	say(&a, "drop: r1 r2")
	wantIn(t, sent(), Emptied)
	wantSilence("an empty anchor is repeated")
}
