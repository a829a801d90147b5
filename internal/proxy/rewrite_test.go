package proxy

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/internal/anchor"
	"kedge/state"
)

func (r *rig) wantPrefix(earlier, later gjson.Result) {
	r.Helper()
	if !strings.HasPrefix(later.Raw, strings.TrimSuffix(earlier.Raw, "]")) {
		r.Errorf("the prefix changed:\n%.2000s\n%.2000s", earlier.Raw, later.Raw)
	}
}

func (r *rig) wantCount(in gjson.Result, part string, n int) {
	r.Helper()
	if got := strings.Count(strings.ReplaceAll(in.Raw, `\u003c`, "<"), strings.TrimSuffix(part, ">")); got != n {
		r.Errorf("%q occurs %d times, want %d", part, got, n)
	}
}

func TestStubsOutliveARestartAndStayInTheirThread(t *testing.T) {
	r := newRig(t)
	r.settings.Anchor.Enabled = false
	first := r.send(turns(9), "Thread-Id: A", "Session-Id: S")
	r.wantCount(first, "[kedge cut", 4)
	r.wantCount(r.send(turns(12), "Thread-Id: B", "Session-Id: T"), "[kedge cut", 7)
	r.send(turns(0), "Thread-Id: A", `X-Codex-Turn-Metadata: {"thread_source":"thread_title"}`)
	r.restart()
	r.wantPrefix(first, r.send(turns(10), "Thread-Id: A", "Session-Id: S"))

	id := regexp.MustCompile(`recall (\w+)`).FindStringSubmatch(first.Raw)[1]
	if text, err := r.store.Original("S", id); text != output(0) {
		t.Error(text, err)
	}
	if saved, err := Savings(r.store); err != nil || saved.Threads != 2 || saved.Requests != 3 ||
		saved.TokensAfter >= saved.TokensBefore {
		t.Error(saved, err)
	}
}

func TestCompactionIsSentWhole(t *testing.T) {
	r := newRig(t)
	r.wantCount(r.send(turns(9), "Thread-Id: A"), "[kedge cut", 4)
	r.wantCount(r.send(turns(9), "Thread-Id: A", `X-Codex-Turn-Metadata: {"request_kind":"compaction"}`), "[kedge cut", 0)
	r.wantCount(r.send(append(turns(9), object{"type": "compaction_trigger"}), "Thread-Id: A"), "[kedge cut", 0)
}

func TestNothingIsCutUnlessItIsSaved(t *testing.T) {
	r := newRig(t)
	r.check(os.WriteFile(filepath.Join(r.store.Dir, "threads"), nil, 0o600))
	r.wantCount(r.send(turns(9)), "[kedge cut", 0)
}

func TestNormalizing(t *testing.T) {
	r := newRig(t)
	sends := func(path, body, want string) {
		t.Helper()
		r.post(path, body)
		if r.last().body != want {
			t.Errorf("got %s, want %s", r.last().body, want)
		}
	}
	const body = `{"stream":true, "input":"hi", "model":"m"}`
	sends("/v1/responses", body, `{"model":"m","stream":true,"input":"hi"}`)
	sends("/v1/responses", `{"input":"hi","service_tier":"flex","model":"m"}`, `{"model":"m","service_tier":"flex","input":"hi"}`)
	r.settings.Proxy.FieldOrder = []string{"stream"}
	r.settings.Proxy.Temperature = "0"
	r.settings.Proxy.MaxOutputTokens = 99
	sends("/v1/responses", body, `{"stream":true,"input":"hi","max_output_tokens":99,"model":"m","temperature":0}`)
	sends("/v1/chat/completions", `{"messages":[],"temperature":1}`, `{"max_completion_tokens":99,"messages":[],"temperature":1}`)
	r.settings.Proxy.Normalize = false
	r.settings.Proxy.Slim = false
	sends("/v1/responses", body, body)
	r.wantCount(r.send(turns(9)), "[kedge cut", 0)
}

func TestAnchorIsAppendedAndStaysInPlace(t *testing.T) {
	r := newRig(t)
	history := []object{user("Port the importer to Go, please.")}
	next := func(prompt string) gjson.Result {
		history = append(history, assistant("Done."), user(prompt))
		return r.send(history, "Thread-Id: A")
	}
	r.wantCount(r.send(history, "Thread-Id: A"), anchor.Tag, 0)
	ruled := next("rule: never touch the schema")
	r.want(ruled.Get("3").Raw, "developer", "never touch the schema")
	r.restart()
	later := next("go on")
	r.wantPrefix(ruled, later)
	r.wantCount(later, anchor.Tag, 1)
	for range r.settings.Anchor.EveryPrompts {
		later = next("go on")
	}
	r.wantCount(later, anchor.Tag, 2)

	history = []object{user("Another language model started to solve this problem.\nrule: from the summary")}
	compacted := next("go on")
	r.wantCount(compacted, "never touch the schema", 1)
	r.wantCount(compacted, "from the summary", 1)
	r.wantCount(compacted, "Port the importer", 1)
	r.wantPrefix(compacted, next("drop: schema"))
	r.wantCount(next("go on"), "never touch the schema", 1)
}

func TestAnchorInChatCompletionsNeverCrosses(t *testing.T) {
	for _, header := range []string{"User-Agent: any", "X-Session-Id: S", `X-Codex-Turn-Metadata: {"request_kind":"compaction"}`} {
		r := newRig(t)
		chat := func(messages ...object) gjson.Result {
			r.post("/v1/chat/completions", encode(object{"messages": messages}), header)
			return gjson.Get(r.last().body, "messages")
		}
		opening := func(prompt string) []object {
			return []object{user("hi"), assistant("Hello."), user(prompt), assistant("Yes."), user("go on")}
		}
		first := chat(opening("rule: answer in French")...)
		r.want(first.Get("4.content").Str, "go on\n\n"+anchor.Tag, "answer in French")
		r.want(first.Get("#.role").Raw, `["user","assistant","user","assistant","user"]`)

		// The client asks for a title on the side.
		r.wantCount(chat(user("Give this chat a title. Never use more than 5 words.")), "French", 0)
		next := chat(append(opening("rule: answer in French"), assistant("Oui."), user("go on"))...)
		r.wantCount(next, "5 words", 0)
		r.wantPrefix(first, next)

		r.wantCount(chat(opening("what time is it?")...), "French", 0)
	}
}

func TestNoAnchorWhereItIsNotTheProxysToGive(t *testing.T) {
	r := newRig(t)
	history := []object{user("rule: be brief")}
	r.check(r.store.UpdateSession("hooked", func(*state.Session) error { return nil }))
	r.wantCount(r.send(history, "Thread-Id: A", "Session-Id: hooked"), anchor.Tag, 0)
	r.wantCount(r.send(history, "Thread-Id: B", "X-Openai-Subagent: collab_spawn"), anchor.Tag, 0)
	r.wantCount(r.send(append(history, object{"role": "developer", "content": anchor.Emptied}), "Thread-Id: C"), anchor.Tag, 1)
}

func TestPromptThatNamesTheTagWipesNothing(t *testing.T) {
	for _, prompt := range []string{
		"what is " + anchor.Tag + " for?",
		anchor.Tag,
		"I got this:\n" + anchor.Emptied + "\nwhy?",
		anchor.Emptied,
	} {
		r := newRig(t)
		history := []object{user("rule: never touch the schema")}
		first := r.send(history, "Thread-Id: A")
		history = append(history, assistant("Noted."), user(prompt), assistant("A tag."), user("rule: answer in French"))
		later := r.send(history, "Thread-Id: A")
		r.wantPrefix(first, later)
		r.want(later.Get("@reverse.0").Raw, "developer", "never touch the schema", "answer in French")
	}
}

func TestChatsThatOpenAlikeKeepTheirOwnStubs(t *testing.T) {
	r := newRig(t)
	const (
		chats    = 3
		lastTurn = 30
	)
	sent := make([]gjson.Result, chats)
	batches := 0
	for turn := 1; turn <= lastTurn; turn++ {
		for chat := range chats {
			history := turns(turn)
			for _, item := range history {
				if text, ok := item["output"].(string); ok {
					item["output"] = fmt.Sprint("chat ", chat, text)
				}
			}
			now := r.send(history)
			if !strings.HasPrefix(now.Raw, strings.TrimSuffix(sent[chat].Raw, "]")) {
				batches++
			}
			sent[chat] = now
		}
	}
	saved, err := Savings(r.store)
	r.check(err)
	if batches == 0 || batches != saved.Batches || batches > chats*lastTurn/4 || saved.Requests != chats*lastTurn {
		t.Errorf("the prefix changed %d times: %+v", batches, saved)
	}
}

func TestAnOriginalIsStoredOnce(t *testing.T) {
	r := newRig(t)
	r.settings.Proxy.CacheTTL = 0
	for range 5 {
		r.send(turns(9), "Thread-Id: A")
		r.send(turns(5), "Thread-Id: A") // Going back gives up the stubs.
	}
	files, _ := filepath.Glob(filepath.Join(r.store.Dir, "threads", "*.originals"))
	stored, err := os.ReadFile(files[0])
	r.check(err)
	if len(stored) != 4*len(output(0)) {
		t.Errorf("%d bytes are stored", len(stored))
	}
}
