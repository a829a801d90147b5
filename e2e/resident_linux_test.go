package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"kedge/internal/host"
)

// BenchmarkResident times a tool event through the server against the same event
// through a process, with an enforced rule in force.
func BenchmarkResident(b *testing.B) {
	inSizes(b, "PreToolUse", func(b *testing.B, in *box, size int) {
		in.say("one", "rule: never run git push")
		c := in.connect()
		event := in.shellEvent("one", strings.Repeat("go test ./... && ", size)+"git status")
		var server, process []time.Duration
		for b.Loop() {
			// A host sends many in a row, so one process does not stand between each two.
			for range 20 {
				start := time.Now()
				c.sendEvent(host.Claude, event)
				server = append(server, time.Since(start))
			}
			process = append(process, in.timedHook(event))
		}
		b.ReportMetric(float64(percentile(server, 50)), "ns/op")
		b.ReportMetric(float64(percentile(server, 50))/float64(percentile(process, 50)), "x-process")
	})
}

// BenchmarkServerMemory sends 100,000 tool events of 100 conversations, of which one in 1,000 is stopped.
func BenchmarkServerMemory(b *testing.B) {
	const limitMB = 30
	in := newBox(b)
	in.env = append(in.env, "KEDGE_ANCHOR_RULES=never run git push")
	for b.Loop() {
		c := in.connect()
		for i := range 100_000 {
			command := fmt.Sprintf("go test ./pkg%d/...", i)
			if i%1000 == 999 {
				command = "git push"
			}
			if c.stops(fmt.Sprint("conversation", i/1000), command) != (command == "git push") {
				b.Fatalf("the wrong answer for %s", command)
			}
		}
		peak := peakMB(b, c.server.Process.Pid)
		b.ReportMetric(peak, "peak-MB")
		if peak >= limitMB {
			b.Errorf("the server has grown to %.0f MB", peak)
		}
	}
}

// peakMB returns the most memory that a running process has had.
func peakMB(t testing.TB, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	check(t, err)
	_, value, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, err = fmt.Sscan(value, &kib)
	check(t, err)
	return kib / 1024
}
