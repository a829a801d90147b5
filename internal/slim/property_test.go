package slim

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

// A sample is an item with what the test knows of it, apart from the parser.
type sample struct{ what, raw string }

// A talk is a random conversation in either API.
type talk struct {
	*rapid.T
	api     API
	entries []sample
}

func (c *talk) add(what string, item object) {
	c.entries = append(c.entries, sample{what, encode(item)})
}

func (c *talk) content(partType string) any {
	word := rapid.SampledFrom([]string{"same", "KeyError: 错误", `"\<&>`, fmt.Sprint(len(c.entries))}).Draw(c.T, "word")
	text := filler(word, rapid.SampledFrom([]int{10, 400, 3000}).Draw(c.T, "size"))
	if rapid.Bool().Draw(c.T, "parts") {
		return []object{{"type": partType, "text": text}, {"type": partType, "text": "end"}}
	}
	return text
}

// call adds a call and its output, with context from a hook between them.
func (c *talk) call(what, tool string, output any) {
	id := fmt.Sprint("call_", len(c.entries))
	arguments := encode(object{"cmd": "cat a.go", "pad": filler("patch", 400)})
	if c.api == Chat {
		c.add("call", object{
			"role":       "assistant",
			"tool_calls": []object{{"id": id, "function": object{"name": tool, "arguments": arguments}}},
		})
		c.add(what, object{"role": "tool", "tool_call_id": id, "content": output})
		return
	}
	c.add("call", object{"type": "function_call", "call_id": id, "name": tool, "arguments": arguments})
	c.add("fixed", object{"type": "message", "role": "developer", "content": "from a hook"})
	c.add(what, object{"type": "function_call_output", "id": "o" + id, "call_id": id, "output": output, "extra": 1})
}

func (c *talk) grow() {
	switch rapid.IntRange(0, 9).Draw(c.T, "next") {
	case 0, 1:
		c.add("reply", object{"role": "assistant", "content": c.content("output_text")})
		c.add("prompt", object{"role": "user", "content": c.content("input_text")})
	case 2:
		c.add("fixed", object{
			"role":    rapid.SampledFrom([]string{"system", "developer"}).Draw(c.T, "role"),
			"content": c.content("input_text"),
		})
	case 3:
		kind := rapid.SampledFrom([]string{"reasoning", "agent_message", "next_years_output"}).Draw(c.T, "type")
		c.add("fixed", object{"type": kind, "call_id": "x", "content": c.content("text"), "output": c.content("text")})
	case 4:
		c.call("fixed output", "request_user_input", c.content("input_text"))
	case 5:
		c.call("fixed output", "view_image", []object{
			{"type": "input_text", "text": filler(1, 999)}, {"type": "input_image", "image_url": "data:"},
		})
	default:
		c.call("output", "exec_command", c.content("input_text"))
	}
}

func (c *talk) body() string {
	var raws []string
	for _, e := range c.entries {
		raws = append(raws, e.raw)
	}
	return fmt.Sprintf(`{"instructions":"be brief","tools":[{"name":"t"}],%q:[%s]}`, c.api, strings.Join(raws, ", "))
}

// mayChange restates the list of what is never changed. seen is the length of the last request.
func (c *talk) mayChange(i, seen int, o Options) bool {
	later := func(whats ...string) (n int) {
		for _, e := range c.entries[i+1:] {
			if slices.Contains(whats, e.what) {
				n++
			}
		}
		return n
	}
	switch what := c.entries[i].what; {
	case i >= seen:
		return false
	case what == "output":
		return later("output", "fixed output") >= 5 && (later("prompt") > 0 || o.Cap > 0)
	default:
		return what == "reply" && later("prompt") > o.KeepRounds
	}
}

func TestPromises(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	var batches, quiet int
	rapid.Check(t, func(t *rapid.T) {
		c := &talk{T: t, api: rapid.SampledFrom([]API{Responses, Chat}).Draw(t, "api")}
		o := Options{
			Strategy:   rapid.SampledFrom([]string{"auto", "refactor", "debug", "feature"}).Draw(t, "strategy"),
			KeepRounds: rapid.IntRange(1, 3).Draw(t, "rounds"), Cap: rapid.SampledFrom([]int{0, 0, 100, 8000}).Draw(t, "cap"),
			CacheTTL: time.Hour,
		}
		c.add("prompt", object{"role": "user", "content": "start"})
		stored := "{}"
		last := ""
		seen := 0
		now := time.Unix(0, 0)
		replay := NewReplay(o)
		for range 16 {
			r, ok := Parse(c.api, c.body())
			var m Memory // as after a restart
			if err := json.Unmarshal([]byte(stored), &m); err != nil || !ok {
				t.Fatal(ok, err)
			}
			result := m.Shorten(r.History, Moment{At: now}, o)
			sent := strings.Join(r.Encode(result.Stubs, nil), "")
			c.check(sent, seen, o)

			for _, item := range r.History[seen:] {
				replay.Add(item)
			}
			if again := replay.Request(Moment{At: now}); !maps.Equal(again.Stubs, result.Stubs) || replay.Total() != m.Total {
				t.Fatalf("a replay gives %+v, and not %+v", replay.Total(), m.Total)
			}

			if result.Batch != "" {
				batches++
			} else if quiet += min(len(result.Stubs), 1); !strings.HasPrefix(sent, strings.TrimSuffix(last, "]}")) {
				t.Fatal("the prefix changed without a batch")
			}
			stored = encode(m)
			last = sent
			seen = len(c.entries)
			now = now.Add(rapid.SampledFrom([]time.Duration{0, 0, time.Minute, 2 * time.Hour}).Draw(t, "pause"))
			for range rapid.IntRange(0, 8).Draw(t, "items") {
				c.grow()
			}
		}
	})
	if batches < 100 || quiet < 100 {
		t.Errorf("only %d batches, and %d shortened requests between them, were tried", batches, quiet)
	}
}

func (c *talk) check(sent string, seen int, o Options) {
	items := gjson.Get(sent, string(c.api)).Array()
	if len(items) != len(c.entries) || !strings.HasPrefix(sent, `{"instructions":"be brief","tools":[{"name":"t"}],`) {
		c.Fatalf("more than text changed: %s", sent)
	}
	for i, e := range c.entries {
		if items[i].Raw == e.raw {
			continue
		}
		if !c.mayChange(i, seen, o) || len(items[i].Raw) >= len(e.raw) {
			c.Fatalf("item %d (%s) became %s", i, e.what, items[i].Raw)
		}
		for name, value := range gjson.Parse(e.raw).Map() {
			if name != "content" && name != "output" && items[i].Get(name).Raw != value.Raw {
				c.Fatalf("%s of item %d changed: %s", name, i, items[i].Raw)
			}
		}
	}
}
