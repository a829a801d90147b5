//go:build hosts && linux

package hosts

import (
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kedge/e2e/internal/model"
)

func (b *box) newestJob() gjson.Result {
	b.t.Helper()
	return gjson.Get(b.Run("kedge", "jobs", "--json"), "0")
}

// awaitJob waits until the newest job is done, without reading it, and returns its id.
func (b *box) awaitJob() string {
	b.t.Helper()
	eventually(b.t, "the job to be done", func() bool { return b.newestJob().Get("status").Str == "done" })
	return b.newestJob().Get("id").Str
}

func TestBackgroundJobOutlivesItsHostAndIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	claude := b.Claude.Model
	mayEnd := make(chan struct{})
	b.Codex.Model.Script(model.Reply{Text: answer, Hold: mayEnd})
	claude.Script(calls("wsl_codex", model.Args{"task": task, "background": true}))
	session := b.Claude.Print(opening)
	close(mayEnd)
	id := b.awaitJob()

	b.Claude.Print("Another conversation")
	wantCount(t, claude.Last().History(), jobsTag, 0)

	chat := b.Claude.Chat("--resume", session)
	chat.Say("go on")
	want(t, claude.Last().News(), jobsTag, id)
	claude.Script(calls("codex_job", model.Args{"id": id}))
	chat.Say("What did it find?")
	want(t, claude.Last().News(), answer)
	wantCount(t, claude.Last().History(), jobsTag, 1)
}

// By itself, `codex exec resume` forgets the thread's sandbox.
func TestResumedJobKeepsItsThreadAndSandbox(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Codex.Model.Script(model.Say(answer), addsFile)
	b.Run("kedge", "delegate", "--write", task)
	b.Run("kedge", "delegate", "--resume", b.awaitJob(), "Now write it down")

	want(t, b.Codex.Model.Last().History(), task, answer, "Now write it down")
	want(t, b.Read(addedFile), "CREATE INDEX")
}

func TestReviewReadsTheWorkAndChangesNothing(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Write("export.sql", "DELETE FROM billing;\n")
	const finding = "- [high] export.sql:1 empties a billing table"
	b.Codex.Model.Script(codexRuns("cat export.sql"), addsFile, model.Say(finding+"\nVERDICT: FAIL"))
	b.Claude.Model.Script(calls("codex_review", model.Args{}))
	b.Claude.Print(opening)

	want(t, b.Codex.Model.Last().History(), pinnedRule, "DELETE FROM billing")
	want(t, b.Claude.Model.Last().News(), finding, "VERDICT: FAIL")
	if exists(b.Path(addedFile)) {
		t.Error("the reviewer changed a file")
	}
}

// BenchmarkDelegate runs a trivial task both ways in turn, and reports the ratio of
// the medians. The model answers at once, so kedge's share is as large as it gets.
func BenchmarkDelegate(b *testing.B) {
	for name, newBox := range map[string]func(testing.TB) *box{"bare": newBox, "wired": wiredBox} {
		b.Run(name, func(b *testing.B) {
			machine := newBox(b)
			timed := func(name string, args ...string) float64 {
				start := time.Now()
				machine.Run(name, args...)
				return time.Since(start).Seconds() * 1000
			}
			var plain, delegated []float64
			for b.Loop() {
				plain = append(plain, timed("codex", "exec", "--json", "--sandbox", "read-only", "Say ok"))
				delegated = append(delegated, timed("kedge", "delegate", "Say ok"))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(plain), "codex-ms")
			b.ReportMetric(median(delegated), "kedge-ms")
			b.ReportMetric(median(delegated)/median(plain), "ratio")
		})
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
