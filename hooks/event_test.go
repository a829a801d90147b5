package hooks

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state/statetest"
)

const stopEvent = `{"hook_event_name":"Stop","session_id":"会话"}`

func TestReadEventStopsAtTheEventsEnd(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(stopEvent)
	for _, input := range []string{stopEvent, "\ufeff" + stopEvent, "\r\n" + stopEvent + "\r\n", stopEvent + stopEvent, utf16} {
		neverEnds, _ := io.Pipe()
		e, err := ReadEvent(io.MultiReader(iotest.OneByteReader(strings.NewReader(input)), neverEnds))
		if err != nil || e.Session != "会话" {
			t.Errorf("%q: %+v, %v", input, e, err)
		}
	}
}

func TestReadEventNamesWhatIsWrong(t *testing.T) {
	for input, want := range map[string]string{
		"":                           "no event",
		"hello":                      "not JSON",
		"[1]":                        "no hook_event_name",
		stopEvent[:20]:               "not JSON",
		"null\n":                     "no hook_event_name",
		`{"hook_event_name":"Stop"}`: "no session_id",
		`{"hook_event_name":"Stop","session_id":7}`:                          "no session_id",
		`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":1}`: "no prompt",
		`{"a":` + strings.Repeat("[", 1<<20):                                 "not JSON",
		`{"prompt":"` + strings.Repeat("x", maxInput):                        "64 MiB",
	} {
		if _, err := ReadEvent(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", input, err, want)
		}
	}
}

// checkReply holds a reply to what the strictest host, Codex, accepts for its event.
func checkReply(t *testing.T, event string, reply Reply) {
	t.Helper()
	var out bytes.Buffer
	if err := reply.Write(&out); err != nil || (out.Len() > 0 && !gjson.ValidBytes(out.Bytes())) {
		t.Fatalf("%s: %q, %v", event, &out, err)
	}
	var allowed []string
	switch event {
	case host.SessionStart, host.UserPromptSubmit, host.PreToolUse, host.PostToolUse, host.SubagentStart:
		allowed = []string{"systemMessage", "hookSpecificOutput"}
	case host.Stop:
		allowed = []string{"systemMessage", "decision", "reason"}
	}
	for key, value := range gjson.ParseBytes(out.Bytes()).Map() {
		wellFormed := key != "hookSpecificOutput" || (len(value.Map()) == 2 &&
			value.Get("hookEventName").Str == event && len(value.Get("additionalContext").Str) <= host.ContextLimit)
		if !slices.Contains(allowed, key) || !wellFormed {
			t.Errorf("%s: a host would reject %s", event, &out)
		}
	}
}

// talkative has a rule from the start, so that each event speaks if it can.
func talkative(t *testing.T, from host.Host) Handler {
	settings := config.Defaults()
	settings.Anchor.Rules = []string{"use tabs"}
	return Handler{Store: statetest.New(t), Host: from, Settings: func(string) config.Settings { return settings }}
}

func captured(t testing.TB, from host.Host) []string {
	data, err := os.ReadFile("testdata/payloads/" + from.Name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(string(data)))
}

func TestEveryCapturedPayloadGetsAnAcceptedReply(t *testing.T) {
	for _, from := range host.All() {
		spoke := 0
		for _, payload := range captured(t, from) {
			e, err := ReadEvent(strings.NewReader(payload))
			if err != nil {
				t.Fatalf("%s: %v", payload, err)
			}
			for _, flag := range []host.Host{from, host.Any} {
				reply, err := talkative(t, flag).Handle(e)
				if err != nil {
					t.Fatalf("%s: %v", payload, err)
				}
				checkReply(t, e.Name, reply)
				if reply.Context != "" {
					spoke++
				}
			}
		}
		if spoke == 0 {
			t.Errorf("kedge never spoke to %s", from.Title)
		}
	}
}

func FuzzHandle(f *testing.F) {
	for _, from := range host.All() {
		for _, payload := range captured(f, from) {
			f.Add(payload)
		}
	}
	f.Fuzz(func(t *testing.T, payload string) {
		e, err := ReadEvent(strings.NewReader(payload))
		if err != nil {
			return
		}
		reply, err := talkative(t, host.Any).Handle(e)
		if err != nil {
			t.Fatal(err)
		}
		checkReply(t, e.Name, reply)
	})
}
