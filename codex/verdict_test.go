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
	s.conclude(s.judge(true))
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
		if own := j.Status == state.JobDone; own != (want != "") || own && j.Verdict != want || !own && j.Verdict != Fail {
			t.Errorf("%q: got %s, %s", answer, j.Status, j.Verdict)
		}
	}
}

func TestInferredRuleAloneDoesNotFail(t *testing.T) {
	const breach = "- [inferred rule] a.go:1 uses tabs\n"
	for body, want := range map[string]string{
		breach:                                    PassWithNotes,
		breach + "- [low] a.go:2 a typo\n":        PassWithNotes,
		breach + "- [high] a.go:2 loses data\n":   Fail,
		breach + "- [medium] a.go:2 is slow\n":    Fail,
		breach + "1. [critical] a.go:2 crashes\n": Fail,
		"- [low] a.go:2 a typo\n":                 Fail,
		"I could not read the work.\n":            Fail,
	} {
		if j := reviewed(body + "VERDICT: FAIL"); j.Verdict != want || !strings.HasSuffix(j.Answer, want) {
			t.Errorf("%q: got %q", body, j.Answer)
		}
	}
	if j := reviewed(breach); j.Verdict != Fail || len(j.Findings) != 1 || j.Findings[0].Severity != "low" {
		t.Errorf("with no verdict: got %+v", j)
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
		if !slices.Contains([]string{Pass, PassWithNotes, Fail}, j.Verdict) || !strings.HasSuffix("\n"+j.Answer, "\nVERDICT: "+j.Verdict) {
			t.Errorf("verdict %q, answer %q", j.Verdict, j.Answer)
		}
	})
}
