//go:build hosts && linux

package hosts

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"kedge/e2e/internal/model"
)

// timedCommand is run by neither host, since its time would drown the hook's. Each refuses it after the hook.
const timedCommand = "make test && git status --short > status.txt"

// BenchmarkToolCall measures the time that kedge adds to each tool call in the
// real hosts, with an enforced rule in force: through the server, and through a
// process. Three boxes take turns, of which one has no kedge.
func BenchmarkToolCall(b *testing.B) {
	for _, run := range []struct {
		name, host string
		timeCalls  func(conversation) []float64
	}{
		{"codex", "codex", timeCodexCalls},
		{"claude", "claude", timeClaudeCalls},
		{"claude-in-a-row", "claude", timeClaudeCallsInARow},
	} {
		b.Run(run.name, func(b *testing.B) {
			start := func(in *box) conversation {
				in.WriteJSON(".claude/settings.json", object{"permissions": object{"deny": []string{"Bash(make:*)"}}})
				return conversationStarts[run.host](in)
			}
			chats := []conversation{start(newBox(b)), start(installedBox(b)), start(installedBox(b, "--process-hooks"))}
			for _, c := range chats[1:] {
				if c.wrote("x", vendorRule) {
					b.Fatal("the rule is not enforced")
				}
			}
			times := make([][]float64, len(chats))
			for b.Loop() {
				for i, c := range chats {
					c.Clear()
					times[i] = append(times[i], run.timeCalls(c)...)
				}
			}
			byServer := lowerQuartile(times[1]) - lowerQuartile(times[0])
			byProcess := lowerQuartile(times[2]) - lowerQuartile(times[0])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(byServer, "server-ms")
			b.ReportMetric(byProcess, "process-ms")
			b.ReportMetric(byServer/byProcess, "ratio")
		})
	}
}

// lowerQuartile is less disturbed than the median by whatever else the machine does.
func lowerQuartile(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/4]
}

// callsInARow is how many calls one reply makes. That leaves out most of the
// time, and the noise, of the request to the model between two replies.
const callsInARow = 20

// timeCodexCalls returns the milliseconds for each call, where one script makes many in a row.
func timeCodexCalls(c conversation) []float64 {
	script := fmt.Sprintf(`for (let i = 0; i < %d; i++) {
		try { await tools.exec_command({cmd: %q, sandbox_permissions: "require_escalated", justification: "timing"}) } catch {}
	}`, callsInARow, timedCommand)
	return timeInARow(c, model.Reply{Tool: "exec", Input: script})
}

// timeClaudeCalls returns the milliseconds for each call, where each reply makes one.
func timeClaudeCalls(c conversation) []float64 {
	return timeReplies(c, claudeRuns(timedCommand), 20)
}

// timeClaudeCallsInARow returns the milliseconds for each call, where each reply makes many.
func timeClaudeCallsInARow(c conversation) []float64 {
	reply := claudeRuns(timedCommand)
	reply.Times = callsInARow
	return timeInARow(c, reply)
}

// timeInARow returns the milliseconds for each call of a reply that makes callsInARow.
func timeInARow(c conversation, reply model.Reply) []float64 {
	times := timeReplies(c, reply, 6)
	for i := range times {
		times[i] /= callsInARow
	}
	return times
}

// timeReplies has the model give one reply many times in a turn, and returns the
// milliseconds from each to the next request. The first, which warms up, is left out.
func timeReplies(c conversation, reply model.Reply, count int) []float64 {
	arrivals := make(chan time.Time, count+1)
	reply.When = func(r model.Request) bool {
		if r.Main() {
			arrivals <- time.Now()
		}
		return r.Main()
	}
	for range count + 1 {
		c.Script(reply)
	}
	c.Say(vendorRule)
	<-arrivals
	var times []float64
	last := <-arrivals
	for range count - 1 {
		next := <-arrivals
		times = append(times, next.Sub(last).Seconds()*1000)
		last = next
	}
	return times
}
