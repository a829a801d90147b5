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
	for name, timeCalls := range map[string]func(conversation) []float64{"codex": timeCodexCalls, "claude": timeClaudeCalls} {
		b.Run(name, func(b *testing.B) {
			start := func(in *box) conversation {
				in.WriteJSON(".claude/settings.json", object{"permissions": object{"deny": []string{"Bash(make:*)"}}})
				return conversationStarts[name](in)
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
					times[i] = append(times[i], timeCalls(c)...)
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

// timeCodexCalls returns the milliseconds for each call. One script makes many in a row.
func timeCodexCalls(c conversation) []float64 {
	const calls = 20
	script := fmt.Sprintf(`for (let i = 0; i < %d; i++) {
		try { await tools.exec_command({cmd: %q, sandbox_permissions: "require_escalated", justification: "timing"}) } catch {}
	}`, calls, timedCommand)
	times := timeReplies(c, model.Reply{Tool: "exec", Input: script}, 6)
	for i := range times {
		times[i] /= calls
	}
	return times
}

// timeClaudeCalls returns the milliseconds for each call.
func timeClaudeCalls(c conversation) []float64 {
	return timeReplies(c, claudeRuns(timedCommand), 20)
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
