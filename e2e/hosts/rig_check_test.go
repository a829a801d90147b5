//go:build hosts && linux

package hosts

import (
	"os"
	"strings"
	"testing"
	"time"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// check ends the test on an error.
func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until done reports true.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// want checks that text holds every part.
func want(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, tail(text))
		}
	}
}

// wantCount checks that text holds part exactly n times.
func wantCount(t testing.TB, text, part string, n int) {
	t.Helper()
	if got := strings.Count(text, part); got != n {
		t.Errorf("%q occurs %d times, want %d, in:\n%s", part, got, n, tail(text))
	}
}

// tail drops the host's long built-in prompt from a failure message.
func tail(text string) string {
	return strings.ToValidUTF8(text[max(0, len(text)-4000):], "")
}
