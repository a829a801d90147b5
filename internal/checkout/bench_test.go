//go:build unix

package checkout

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkSnapshot reports the times of the snapshots before and after a job as
// multiples of `git status`, with ten files edited.
// The first snapshot of a checkout reads every file, so
// it is reported apart.
func BenchmarkSnapshot(b *testing.B) {
	for _, files := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			r := newRepo(b, b.TempDir(), "git config gc.auto 0")
			write := func(i int, text string) {
				dir := r.path(fmt.Sprintf("module%d/package%d", i/500, i/20))
				must(b, os.MkdirAll(dir, 0o755))
				must(b, os.WriteFile(fmt.Sprintf("%s/file%d.go", dir, i), []byte(text), 0o644))
			}
			for i := range files {
				write(i, strings.Repeat(fmt.Sprintln("// line of file", i%100), 100))
			}
			time.Sleep(time.Second) // Git reads again any file that is as new as its index.
			r.sh("git add -A; git commit -qm first")
			for i := range 10 {
				write(i*400, fmt.Sprintln("edit", i))
			}

			timed := func(work func() error) float64 {
				start := time.Now()
				must(b, work())
				return time.Since(start).Seconds() * 1000
			}
			snapshot := func() error { return r.Snapshot(b.Context(), "job") }
			first := timed(snapshot)
			comparison := func() error {
				_, err := r.Since(b.Context(), "job", r.scratch+"/changes")
				return err
			}
			var statuses, snapshots, comparisons []float64
			for b.Loop() {
				statuses = append(statuses, timed(exec.Command("git", "-C", r.Top, "status").Run))
				snapshots = append(snapshots, timed(snapshot))
				comparisons = append(comparisons, timed(comparison))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(statuses), "status-ms")
			b.ReportMetric(median(snapshots)/median(statuses), "before-ratio")
			b.ReportMetric(median(comparisons)/median(statuses), "after-ratio")
			b.ReportMetric(first/median(statuses), "first-ratio")
		})
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
