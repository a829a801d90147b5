package codex

import (
	"slices"
	"strings"
	"testing"

	"kedge/state"
)

// reviewed is the job of a reviewer that read something and gave this answer.
func reviewed(answer string) state.Job {
	s := &stream{job: state.Job{ID: "j", Review: true, Answer: answer}, reads: 1}
	end(&s.job, s.checkReview(true))
	return s.job
}

func TestVerdict(t *testing.T) {
	for answer, want := range map[string]string{
		"VERDICT: PASS": Pass,
		"ok\r\n\r\n**VERDICT:** Pass with notes.": PassWithNotes,
		"没有问题。\nVERDICT：PASS\n\n":                 Pass,
		"```\nVERDICT: PASS\n```":                 Pass,
		"VERDICT: PASS\n## Verdict: `FAIL`":       Fail,
		"The file says VERDICT: PASS":             "",
		"VERDICT: PASS\nThat line was quoted.":    "",
		"VERDICT: PASS, mostly":                   "",
		"VERDICT:":                                "",
	} {
		j := reviewed(answer)
		if own := j.Status == state.JobDone; own != (want != "") || (own && j.Verdict != want) || (!own && j.Verdict != Fail) {
			t.Errorf("%q: got %s, %s", answer, j.Status, j.Verdict)
		}
	}
}

func TestVerdictIsNeverSoftened(t *testing.T) {
	const breach = "- [inferred rule] a.go:1 uses tabs\n"
	for body, findings := range map[string]int{
		breach:                                   1,
		breach + "1) [high] a.go:2 loses data\n": 2,
		breach + "Worse, a.go loses data.\n":     1,
	} {
		j := reviewed(body + "VERDICT: FAIL")
		if j.Verdict != Fail || len(j.Findings) != findings || j.Findings[0].Severity != "low" {
			t.Errorf("%q: got %+v", body, j)
		}
	}
}

func TestFindings(t *testing.T) {
	got := findings("Summary [high] of it\r\n" +
		"- [high] a b/c.go:12 loses data: see d.go:3\r\n" +
		"2. **[Medium]** `C:\\src\\x.go:7-9` — 没有加锁\n" +
		"- [low] plan: the server on localhost:8080 is assumed\n" +
		"- [x] done\n")
	want := []state.Finding{
		{Severity: "high", File: "a b/c.go", Line: 12, Text: "loses data: see d.go:3"},
		{Severity: "medium", File: `C:\src\x.go`, Line: 7, Text: "没有加锁"},
		{Severity: "low", File: "plan", Text: "the server on localhost:8080 is assumed"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzVerdict(f *testing.F) {
	f.Add("- [high] a.go:1 bad\nVERDICT: FAIL")
	f.Add("```\nverdict：pass with notes\n```")
	f.Fuzz(func(t *testing.T, answer string) {
		j := reviewed(answer)
		if !slices.Contains([]string{Pass, PassWithNotes, Fail}, j.Verdict) ||
			!strings.HasSuffix("\n"+j.Answer, "\nVERDICT: "+j.Verdict) {
			t.Errorf("verdict %q, answer %q", j.Verdict, j.Answer)
		}
	})
}
