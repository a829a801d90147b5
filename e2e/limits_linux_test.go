package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"kedge/e2e/internal/build"
)

var peakProgram = sync.OnceValues(func() (string, error) { return build.Program(bin, "kedge/e2e/internal/peak", "peak") })

// peak runs kedge, and returns its peak memory in MB and what it said on stderr.
func (b *box) peak(stdin string, args ...string) (megabytes int, stderr string) {
	b.t.Helper()
	peak, err := peakProgram()
	check(b.t, err)
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Minute)
	defer cancel()
	var said strings.Builder
	cmd := exec.CommandContext(ctx, peak, append([]string{kedge}, args...)...)
	cmd.Dir = b.project
	cmd.Env = b.env
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &said
	out, err := cmd.Output()
	check(b.t, err)
	kib, err := strconv.Atoi(strings.TrimSpace(string(out)))
	check(b.t, err)
	b.t.Logf("kedge %s: %d KiB", args[0], kib)
	return kib >> 10, said.String()
}

func TestHookIsSmall(t *testing.T) {
	b := newBox(t)
	for _, name := range []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionStart-compact"} {
		if megabytes, said := b.peak(b.sample(name, 0, 10), "hook"); megabytes >= 20 || said != "" {
			t.Errorf("%s: %d MB, %s", name, megabytes, said)
		}
	}
}

func TestInputPastALimitIsRefusedInBoundedMemory(t *testing.T) {
	b := newBox(t)
	huge := strings.Repeat("x", 70<<20)
	check(t, os.WriteFile(filepath.Join(b.project, ".kedge.toml"), []byte(huge), 0o600))
	for _, test := range []struct {
		stdin, command, want string
		megabytes            int
	}{
		{`{"prompt":"` + huge, "hook", "64 MiB", 320},
		{huge, "mcp", "32 MiB", 100},
		{huge, "delegate -", "4 MiB", 40},
		{huge, "review --plan -", "4 MiB", 50},
		{"", "review --plan .kedge.toml", "1 MiB", 20},
		{"", "config", "1 MiB", 20},
	} {
		megabytes, said := b.peak(test.stdin, strings.Fields(test.command)...)
		contains(t, said, test.want)
		if megabytes > test.megabytes {
			t.Errorf("kedge %s took %d MB", test.command, megabytes)
		}
	}
}
