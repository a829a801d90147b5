package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kedge/state"
	"kedge/state/statetest"
)

// inSizes runs a benchmark at the usual size and at ten times that, on a
// conversation with three pinned rules for each unit of size.
func inSizes(b *testing.B, name string, bench func(b *testing.B, in *box, size int)) {
	for _, size := range []int{1, 10} {
		b.Run(fmt.Sprintf("%s/%dx", name, size), func(b *testing.B) {
			in := newBox(b)
			in.say("one", "Port the billing importer to Go.")
			for i := range 3 * size {
				in.say("one", fmt.Sprintf("rule: keep the layout of module %d as it is", i))
			}
			bench(b, in, size)
		})
	}
}

func prose(round, size int) string {
	return strings.Repeat(fmt.Sprintf("Fix the rounding of invoice %d in the export. Never change the public API. 日志里金额少了一分。\n",
		round),
		size)
}

// sample is an event of each kind, different in each round.
func (b *box) sample(name string, round, size int) string {
	text := prose(round, size)
	id := fmt.Sprint("id", round)
	switch name {
	case "SessionStart":
		return b.event(id, name, fields{"source": "startup"})
	case "UserPromptSubmit-first":
		return b.event(id, "UserPromptSubmit", fields{"prompt": text})
	case "SessionStart-compact":
		return b.event("one", "SessionStart", fields{"source": "compact", "prompt_id": id})
	case "UserPromptSubmit":
		return b.event("one", name, fields{"prompt": text, "prompt_id": id})
	case "PreToolUse":
		return b.event("one", name, fields{"tool_name": "Bash", "tool_input": fields{"command": text}, "tool_use_id": id})
	case "PostToolUse":
		return b.event("one", name, fields{
			"tool_name":  "Write",
			"tool_input": fields{"file_path": id, "content": strings.Repeat(text, 40)},
		})
	case "SubagentStart", "SubagentStop", "TeammateIdle":
		return b.event("one", name, fields{"agent_id": fmt.Sprint("agent", round%(3*size))})
	default:
		return b.event("one", name, fields{"last_assistant_message": text, "task_id": id, "task_subject": id})
	}
}

func BenchmarkHook(b *testing.B) {
	for _, name := range []string{
		"SessionStart", "SessionStart-compact", "UserPromptSubmit-first", "UserPromptSubmit", "PreToolUse", "PostToolUse",
		"Stop", "PreCompact", "SubagentStart", "SubagentStop", "TeammateIdle", "TaskCompleted", "SessionEnd",
	} {
		inSizes(b, name, func(b *testing.B, in *box, size int) {
			againstEmpty(b, in, func(round int) time.Duration {
				if name == "SubagentStop" {
					in.timedHook(in.sample("SubagentStart", round, size))
				}
				return in.timedHook(in.sample(name, round, size))
			})
		})
	}
}

// BenchmarkCrowded is BenchmarkHook among 10,000 conversations and 1,000 jobs,
// after a conversation's 5,000th event.
func BenchmarkCrowded(b *testing.B) {
	in := newBox(b)
	in.crowd(10_000)
	names := []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionStart"}
	for i := range 5000 {
		in.timedHook(in.sample(names[i%4], -i, 1))
	}
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			againstEmpty(b, in, func(round int) time.Duration { return in.timedHook(in.sample(name, round, 1)) })
		})
	}
}

func BenchmarkMegabytePrompt(b *testing.B) {
	for name, line := range map[string]string{
		"prose": prose(0, 1), "log": "2027-01-02 09:14:07 WARN pool.go:88 must not reuse connection 41\n", "one-line": "word ",
	} {
		b.Run(name, func(b *testing.B) {
			in := newBox(b)
			text := strings.Repeat(line, 1<<20/len(line))
			var short, long []time.Duration
			for b.Loop() {
				short = append(short, in.timedHook(in.sample("UserPromptSubmit", len(short), 1)))
				long = append(long,
					in.timedHook(in.event("two", "UserPromptSubmit", fields{"prompt": text, "prompt_id": fmt.Sprint(len(long))})))
			}
			b.ReportMetric(float64(percentile(long, 50)), "ns/op")
			b.ReportMetric(float64(percentile(long, 50))/float64(percentile(short, 50)), "x-short")
		})
	}
}

// BenchmarkWriters keeps 32 hooks writing to one conversation.
func BenchmarkWriters(b *testing.B) {
	in := newBox(b)
	times := make([][]time.Duration, 32)
	for b.Loop() {
		var writers sync.WaitGroup
		for w := range times {
			writers.Go(func() {
				for round := range 20 {
					times[w] = append(times[w], in.timedHook(in.sample("UserPromptSubmit", 100*w+round, 1)))
				}
			})
		}
		writers.Wait()
	}
	all := slices.Concat(times...)
	b.ReportMetric(float64(percentile(all, 50)), "ns/op")
	b.ReportMetric(float64(percentile(all, 99))/float64(percentile(all, 50)), "p99/median")
}

func BenchmarkCommand(b *testing.B) {
	for _, line := range []string{
		"anchor", "anchor add tabs", "status", "log", "config", "try", "jobs", "delegate --session one -",
		"review --plan -",
	} {
		inSizes(b, strings.ReplaceAll(line, " ", "_"), func(b *testing.B, in *box, size int) {
			task := prose(0, 10*size) + `fake: say VERDICT: PASS`
			for range 3 * size {
				in.run(task, "delegate", "-")
			}
			againstEmpty(b, in, func(int) time.Duration { return in.timed(task, kedge, strings.Fields(line)...) })
		})
	}
}

// BenchmarkTool times calls to a running MCP server. A fake Codex answers at once.
func BenchmarkTool(b *testing.B) {
	for _, tool := range []string{"wsl_codex", "codex_review", "codex_job", "anchor", "recall"} {
		inSizes(b, tool, func(b *testing.B, in *box, size int) {
			c := in.connect()
			meta := asCodex("one", "read-only")
			task := prose(0, 10*size) + `fake: say VERDICT: PASS`
			c.call(meta, "wsl_codex", fields{"task": fmt.Sprint("fake: long ", 2000*size)})
			check(b, statetest.Open(b, in.store).UpdateThread("one", func(t *state.Thread) error {
				t.AddOriginal("abc", prose(0, 20*size))
				return nil
			}))
			args := map[string]fields{
				"wsl_codex": {"task": task}, "codex_review": {"plan": task},
				"codex_job": {"id": in.job("done").Get("id").Str}, "anchor": {"progress": "half way"}, "recall": {"id": "abc"},
			}[tool]
			againstEmpty(b, in, func(int) time.Duration {
				start := time.Now()
				if text := c.call(meta, tool, args); strings.HasPrefix(text, "error: ") {
					b.Fatal(text)
				}
				return time.Since(start)
			})
		})
	}
}

// BenchmarkSync times this disk. A hook that writes syncs twice, and four times
// for a new conversation.
func BenchmarkSync(b *testing.B) {
	f, err := os.Create(filepath.Join(b.TempDir(), "page"))
	check(b, err)
	defer f.Close()
	for b.Loop() {
		_, err := f.WriteAt(make([]byte, 4096), 0)
		check(b, err)
		check(b, f.Sync())
	}
}
