package codex

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"kedge/state"
)

func TestPagesAddUpToTheAnswer(t *testing.T) {
	j := state.Job{
		ID:      "abcdefgh",
		Status:  state.JobDone,
		Answer:  strings.Repeat("a中文😀\n", 2000) + "VERDICT: PASS WITH NOTES",
		Verdict: PassWithNotes,
	}
	for limit := 1000; limit < 1012; limit++ {
		var whole strings.Builder
		for offset, cut := 0, true; cut; {
			page := Report(j, offset, limit)
			if len(page) > limit || !utf8.ValidString(page) || !strings.HasSuffix(page, "VERDICT: PASS WITH NOTES") {
				t.Fatalf("limit %d, offset %d: %q", limit, offset, page)
			}
			var mark string
			page, mark, cut = strings.Cut(page, "\n[Cut at byte ")
			whole.WriteString(page)
			_, _ = fmt.Sscan(mark, &offset)
		}
		if whole.String() != j.Answer {
			t.Errorf("limit %d: the pages differ from the answer", limit)
		}
	}
}

func TestReportOfAFailureFitsToo(t *testing.T) {
	j := state.Job{ID: "j", Status: state.JobTimedOut, Error: "too slow", Thread: "t", Answer: strings.Repeat("x", 5000)}
	if got := Report(j, 0, 1000); len(got) > 1000 || !strings.HasPrefix(got, "Job j timed out: too slow") ||
		!strings.Contains(got, "--resume j") {
		t.Errorf("got %q", got)
	}
}
