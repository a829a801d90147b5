package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

// sink is an upstream that reads a request, calls wait and answers.
func sink(b *testing.B, wait func()) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, "data: {\"type\":\"response.created\"}\n\n")
		w.(http.Flusher).Flush()
		wait()
		fmt.Fprint(w, "data: {\"type\":\"response.completed\",\"response\":{\"usage\":{\"input_tokens\":1}}}\n\n")
	}))
	b.Cleanup(server.Close)
	return server.URL + "/v1"
}

// BenchmarkProxy times a request through the proxy in turn with the same one
// sent directly. In a batch nearly all of it is shortened and saved.
func BenchmarkProxy(b *testing.B) {
	for _, kind := range []string{"between-batches", "batch"} {
		for _, mb := range []int{1, 5, 20} {
			b.Run(fmt.Sprintf("%s/%dMB", kind, mb), func(b *testing.B) {
				direct := sink(b, func() {})
				body := toolTurns(mb*115, 7500)
				base, _ := newBox(b).startProxy("--upstream", direct)
				timed := func(base, thread string) time.Duration {
					start := time.Now()
					ask(b, base, thread, body)
					return time.Since(start)
				}
				thread := "one"
				timed(base, thread)
				var floor, times []time.Duration
				for b.Loop() {
					if kind == "batch" {
						thread = fmt.Sprint(len(times))
					}
					floor = append(floor, timed(direct, thread))
					times = append(times, timed(base, thread))
				}
				added := percentile(times, 50) - percentile(floor, 50)
				b.ReportMetric(float64(added), "ns/op")
				b.ReportMetric(float64(added)/float64(len(body)), "added-ms/MB")
				b.ReportMetric(float64(percentile(times, 50))/float64(percentile(floor, 50)), "x-direct")
			})
		}
	}
}

// BenchmarkProxyStreams holds 32 answers open at once, and reports the proxy's peak memory.
func BenchmarkProxyStreams(b *testing.B) {
	const streams = 32
	for _, mb := range []int{1, 5} {
		b.Run(fmt.Sprintf("%dMB", mb), func(b *testing.B) {
			var arrived, answered sync.WaitGroup
			base, cmd := newBox(b).startProxy("--upstream", sink(b, func() { arrived.Done(); arrived.Wait() }))
			body := toolTurns(mb*115, 7500)
			for b.Loop() {
				arrived.Add(streams)
				for i := range streams {
					answered.Go(func() { ask(b, base, fmt.Sprint(i), body) })
				}
				answered.Wait()
			}
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if err != nil {
				b.Skip("only Linux tells a running process's peak memory")
			}
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			var kB float64
			_, err = fmt.Sscan(peak, &kB)
			check(b, err)
			b.ReportMetric(kB/1000, "peak-MB")
		})
	}
}
