package slim

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

func encode(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func filler(label any, size int) string {
	line := fmt.Sprintf("line of %v\n", label)
	return strings.Repeat(line, size/len(line)+1)
}

// A thread is a conversation in the Responses API, and what is remembered of it.
type thread struct {
	Memory
	Options
	now   Moment
	items []Item
}

func newThread() *thread {
	t := &thread{Options: Options{Strategy: "auto", KeepRounds: 3, Window: 272_000, CacheTTL: time.Hour}}
	t.add(object{"role": "developer", "content": filler("instructions", 30_000)})
	return t
}

func (t *thread) add(item object) (index int) {
	t.items = append(t.items, ParseItem(encode(item)))
	return len(t.items) - 1
}

func (t *thread) say(role, text string) { t.add(object{"role": role, "content": text}) }

func (t *thread) run(command, output string) int {
	id := fmt.Sprint("call_", len(t.items))
	t.add(object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": encode(object{"cmd": command})})
	return t.add(object{"type": "function_call_output", "call_id": id, "output": output})
}

func (t *thread) send() Result { return t.Shorten(t.items, t.now, t.Options) }

// turn plays a turn of so many commands, and returns the results of its requests.
func (t *thread) turn(commands, outputSize int) []Result {
	t.say("user", "next")
	results := []Result{t.send()}
	for range commands {
		t.run("make", filler(len(t.items), outputSize))
		results = append(results, t.send())
	}
	t.say("assistant", "Done.")
	return results
}

// age adds finished turns with small outputs, and opens another, all without a request.
func (t *thread) age(turns int, prompt string) {
	for range turns {
		t.say("user", "next")
		for range keepOutputs {
			t.run("true", "ok")
		}
		t.say("assistant", "Done.")
	}
	t.say("user", prompt)
}

func wantStubs(t *testing.T, r Result, indexes ...int) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(r.Stubs)); !slices.Equal(got, indexes) {
		t.Errorf("stubs at %v, want %v", got, indexes)
	}
}

func TestBatchesAreFewAndLowerTheCost(t *testing.T) {
	c := newThread()
	for range 40 {
		c.turn(5, 4000)
	}
	if s := c.Total; s.Batches < 2 || s.Batches > s.Requests/6 || s.TokensAfter > s.TokensBefore/2 ||
		s.CostAfter > s.CostBefore*3/4 {
		t.Errorf("%+v", s)
	}
}

func TestAThreadMayEndAtAnyRequestWithLittleLost(t *testing.T) {
	for _, commands := range []int{2, 5, 12, 25} {
		c := newThread()
		for range 8 {
			c.say("user", "next")
			for range commands {
				c.send()
				if c.Total.CostAfter > c.Total.CostBefore*110/100 {
					t.Fatalf("turns of %d commands: %+v", commands, c.Total)
				}
				c.run("make", filler(len(c.items), 6000))
			}
			c.say("assistant", "Done.")
		}
		if c.Total.Batches == 0 {
			t.Errorf("turns of %d commands had no batch", commands)
		}
	}
}

func TestLargeFixedHistoryIsNotSentAgainAndAgain(t *testing.T) {
	c := newThread()
	c.say("user", filler("a pasted file", 400_000))
	for range 12 {
		c.turn(5, 4000)
	}
	if s := c.Total; s.CostAfter > s.CostBefore*110/100 {
		t.Errorf("%+v", s)
	}
}

func TestSmallSavingWaitsForAColdCache(t *testing.T) {
	for name, cool := range map[string]func(*Moment){
		"pause": func(m *Moment) { m.At = m.At.Add(time.Hour) },
		"model": func(m *Moment) { m.Model = "another" },
	} {
		c := newThread()
		c.say("user", "look")
		output := c.run("make", filler("old", 2000))
		c.say("assistant", filler("a long reply", 40_000))
		c.send()
		c.age(1, "more")
		c.send()
		wantStubs(t, c.send())
		cool(&c.now)
		r := c.send()
		wantStubs(t, r, output)
		if r.Batch != "the cache is cold" {
			t.Errorf("%s: %q", name, r.Batch)
		}
	}
}

func TestCapReachesIntoTheTurnOnlyWhenItMust(t *testing.T) {
	c := newThread()
	wantStubs(t, c.turn(30, 8000)[30])

	c = newThread()
	c.Cap = 30_000
	for _, r := range c.turn(30, 8000) {
		if r.After > c.Cap {
			t.Errorf("%d tokens were sent", r.After)
		}
	}
	if c.Total.Batches > 5 {
		t.Errorf("%d batches", c.Total.Batches)
	}

	c = newThread()
	c.Cap = 20_000
	c.say("user", "first")
	old := c.run("make", filler("old", 60_000))
	c.say("user", "second")
	for i := range 10 {
		c.run("make", filler(i, 2000))
	}
	wantStubs(t, c.send(), old)
}

func TestCapThatCannotBeMetStillBatches(t *testing.T) {
	c := newThread()
	c.Cap = 100
	c.turn(60, 800)
	if c.Total.Batches == 0 || c.Total.Batches > 12 {
		t.Errorf("%d batches", c.Total.Batches)
	}
}

func TestRepeatedOutputKeepsItsLastCopy(t *testing.T) {
	c := newThread()
	c.say("user", "look")
	first := c.run("cat a.go", "Chunk ID: 1\nOutput:\n"+filler("a.go", 2000))
	other := c.run("cat b.go", "Chunk ID: 2\nOutput:\n"+filler("b.go", 2000))
	c.run("cat a.go", "Chunk ID: 3\nOutput:\n"+filler("a.go", 2000))
	c.age(9, "more")
	r := c.send()
	wantStubs(t, r, first, other)
	if !strings.Contains(r.Stubs[first].Text, "repeated later") {
		t.Error(r.Stubs[first].Text)
	}
}

func TestStrategiesKeepTheirKindLonger(t *testing.T) {
	const (
		read    = 3
		failure = 5
		reply   = 6
	)
	for _, test := range []struct {
		strategy, prompt string
		turns            int
		stubs            []int
	}{
		{"auto", "go on", 4, []int{read, failure, reply}},
		{"auto", "go on", 2, []int{read, failure}},
		{"refactor", "fix it", 4, []int{failure, reply}},
		{"debug", "go on", 4, []int{read, reply}},
		{"feature", "go on", 4, []int{read, failure}},
		{"auto", "Fix the crash", 4, []int{read, reply}},
		{"auto", "重构这个模块", 4, []int{failure, reply}},
		{"auto", "Implement export", 4, []int{read, failure}},
		{"debug", "go on", 6, []int{read, failure, reply}},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			c := newThread()
			c.Strategy = test.strategy
			c.say("user", "look")
			c.run("cat a.go", filler("a.go", 2000))
			c.run("make", "Exit code: 2\nWall time: 0 seconds\nOutput:\n"+filler("log", 2000))
			c.say("assistant", filler("reply", 2000))
			c.age(test.turns, test.prompt)
			wantStubs(t, c.send(), test.stubs...)
		})
	}
}

func TestCompactionGetsTheOriginalsThatFit(t *testing.T) {
	c := newThread()
	c.say("user", "look")
	older := c.run("make", filler(1, 40_000))
	newer := c.run("make", filler(2, 40_000))
	c.age(1, "more")
	wantStubs(t, c.send(), older, newer)
	c.now.Compaction = true
	wantStubs(t, c.send())
	c.Window = 25_000
	wantStubs(t, c.send(), older)
}

func TestGoingBackRestoresWhatIsRecentAgain(t *testing.T) {
	c := newThread()
	c.say("user", "look")
	output := c.run("make", filler(1, 4000))
	c.say("assistant", "Done.")
	c.age(1, "more")
	wantStubs(t, c.send(), output)
	c.items = c.items[:output+2]
	c.say("user", "try again")
	wantStubs(t, c.send())
}

func TestNoticesOfTheClientStartNoTurn(t *testing.T) {
	c := newThread()
	c.say("user", "work")
	for i := range 10 {
		c.run("make", filler(i, 4000))
	}
	c.say("user", "<hook_prompt>the review found faults</hook_prompt>")
	wantStubs(t, c.send())
}

func TestInstructionsStayWhole(t *testing.T) {
	c := newThread()
	c.Cap = 1
	c.say("user", "look")
	for i, command := range []string{
		"sed -n 1,200p ~/.codex/skills/pdf/SKILL.md", "cat api/AGENTS.md && ls", `Get-Content .agents\skills\pdf\forms.md`,
		"cat agents.override.md",
	} {
		c.run(command, filler(i, 4000))
	}
	readme := c.run("cat README.md", filler("readme", 40_000))
	c.age(9, "more")
	wantStubs(t, c.send(), readme)
}

func TestWaitingSaysWhy(t *testing.T) {
	c := newThread()
	c.turn(8, 400)
	if c.Total.Waiting != nothingOld {
		t.Errorf("in the first turn: %q", c.Total.Waiting)
	}
	c.turn(8, 400)
	if c.Total.Waiting != notWorthIt || c.Total.Batches > 0 {
		t.Errorf("in the second turn: %+v", c.Total)
	}
}
