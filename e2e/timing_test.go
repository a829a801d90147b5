package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"kedge/e2e/internal/build"
)

var emptyProgram = sync.OnceValues(func() (string, error) {
	return build.Program(bin, "kedge/e2e/internal/empty", "empty")
})

// timed runs a program with input from a file, so that nothing else is timed.
func (b *box) timed(input, program string, args ...string) time.Duration {
	stdin, err := os.CreateTemp(b.dir, "stdin")
	if err != nil {
		b.t.Error(err)
		return 0
	}
	defer os.Remove(stdin.Name())
	defer stdin.Close()
	_, _ = stdin.WriteAt([]byte(input), 0)
	cmd := exec.Command(program, args...)
	cmd.Dir = b.project
	cmd.Env = b.env
	cmd.Stdin = stdin
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.t.Errorf("%s %v: %v", program, args, err)
	}
	return time.Since(start)
}

func (b *box) timedHook(event string) time.Duration {
	return b.timed(event, kedge, "hook", "--host", "claude")
}

// againstEmpty times work in turn with the empty program, and reports the ratio
// of the medians, which holds on a noisy machine too.
func againstEmpty(b *testing.B, in *box, work func(round int) time.Duration) {
	empty, err := emptyProgram()
	check(b, err)
	var floor, times []time.Duration
	for b.Loop() {
		floor = append(floor, in.timed("{}", empty))
		times = append(times, work(len(times)))
	}
	b.ReportMetric(float64(percentile(times, 50)), "ns/op")
	b.ReportMetric(float64(percentile(times, 50))/float64(percentile(floor, 50)), "x-empty")
	if faults, err := os.ReadFile(filepath.Join(in.store, "faults.log")); err == nil {
		b.Errorf("what was timed had failed:\n%s", faults)
	}
}

func percentile(times []time.Duration, p int) time.Duration {
	slices.Sort(times)
	return times[len(times)*p/100]
}
