package codex

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"kedge/internal/text"
	"kedge/state"
)

// MaxAnswer is how many bytes of an answer are shown at once.
const MaxAnswer = 200_000

// Report tells a model or a user how a job stands: its answer, or why there is
// none. The answer is shown from byte offset, and cut so that the whole text
// fits limit bytes (0: MaxAnswer).
func Report(j state.Job, offset, limit int) string {
	var head string
	switch {
	case !j.Ended():
		return fmt.Sprintf("Job %s is %s (%s; last activity %v ago). Wait for it with the codex_job tool or `kedge jobs wait %[1]s`.",
			j.ID, j.Status, cmp.Or(j.Step, "starting"), time.Since(j.Active).Round(time.Second))
	case j.Status != state.JobDone && !j.Review: // a review's answer says why itself
		head = Failure(j)
		if j.Answer != "" {
			head += "\n\nIts last message:\n"
		}
	}
	return head + Page(j, offset, cmp.Or(limit, MaxAnswer)-len(head))
}

// Failure says why an ended job is not done, and how to go on.
func Failure(j state.Job) string {
	text := fmt.Sprintf("Job %s %s: %s", j.ID, strings.ReplaceAll(j.Status, "_", " "), j.Error)
	if j.Status == state.JobCancelled {
		text = fmt.Sprintf("Job %s was cancelled.", j.ID)
	}
	if j.Status == state.JobTimedOut && j.Step != "" {
		text += "\nIts last step: " + j.Step
	}
	if j.Thread != "" {
		text += fmt.Sprintf("\nIts thread, %s, can be resumed: `kedge delegate --resume %s`, or resume=%[2]q in wsl_codex.", j.Thread, j.ID)
	}
	return text
}

// Page is a job's answer from byte offset, in at most limit bytes. If that is
// not all, a mark says how to read on; a review still ends in its verdict.
func Page(j state.Job, offset, limit int) string {
	const markSize = 250
	from := len(text.Head(j.Answer, max(offset, 0)))
	if limit = min(limit, MaxAnswer); len(j.Answer)-from <= limit {
		return j.Answer[from:]
	}
	to := len(text.Head(j.Answer, from+max(limit-markSize, 4)))
	page := j.Answer[from:to] + fmt.Sprintf(
		"\n[Cut at byte %d of %d. Read on with the codex_job tool (offset %[1]d) or `kedge jobs show %[3]s --offset %[1]d`; --full prints it all.]",
		to, len(j.Answer), j.ID)
	if j.Verdict != "" {
		page += "\n" + verdictPrefix + j.Verdict
	}
	return page
}

// Events calls each for every entry in a job's log, and with follow goes on
// until the job or ctx ends.
func (r Runner) Events(ctx context.Context, id string, follow bool, each func(state.JobEvent)) error {
	j, err := r.Job(id)
	if err != nil {
		return err
	}
	seen := 0
	catchUp := func() error {
		events, total, err := r.Store.JobLog(j.ID, seen)
		for _, e := range events {
			each(e)
		}
		seen = total
		return err
	}
	if follow {
		// The last reading reports a failure that lasts.
		if _, err := r.follow(ctx, j, func(state.Job) { _ = catchUp() }); err != nil {
			return err
		}
	}
	return catchUp()
}

// LogLine is one event as text.
func LogLine(e state.JobEvent) string {
	return e.At.Local().Format(time.TimeOnly) + "  " + strings.ReplaceAll(e.Text, "\n", "\n          ")
}
