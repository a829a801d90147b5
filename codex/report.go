package codex

import (
	"cmp"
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
// fits limit bytes. A limit of 0 means MaxAnswer.
func Report(j state.Job, offset, limit int) string {
	if !j.Ended() {
		idle := time.Since(j.Active).Round(time.Second)
		report := fmt.Sprintf("Job %s is %s (%s; last activity %v ago). "+
			"Wait for it with the codex_job tool or `kedge jobs wait %[1]s`.",
			j.ID, j.Status, cmp.Or(j.Step, "starting"), idle)
		if j.EndsWithHost {
			report += " " + EndsWithHost
		}
		return report
	}
	var head string
	if j.Status != state.JobDone && !j.Review { // A review's answer says why itself.
		head = Failure(j)
		if j.Answer != "" {
			head += "\n\nIts last message:\n"
		}
	}
	return head + Page(j, offset, cmp.Or(limit, MaxAnswer)-len(head))
}

// EndsWithHost is the warning for a job that cannot outlive its host.
const EndsWithHost = "Windows will end the job if the program that started it exits; it can then be resumed."

// Failure says why an ended job is not done, and how to go on.
func Failure(j state.Job) string {
	failure := fmt.Sprintf("Job %s %s: %s", j.ID, strings.ReplaceAll(j.Status, "_", " "), j.Error)
	if j.Status == state.JobCancelled {
		failure = fmt.Sprintf("Job %s was cancelled.", j.ID)
	}
	if j.Status == state.JobTimedOut && j.Step != "" {
		failure += "\nIts last step: " + j.Step
	}
	if j.Thread != "" {
		failure += fmt.Sprintf("\nIts thread, %s, can be resumed: `kedge delegate --resume %s`, or resume=%[2]q in wsl_codex.",
			j.Thread, j.ID)
	}
	return failure
}

// Page returns a job's answer from byte offset, in at most limit bytes. If that
// is not all of it, a mark says how to read on, and a review still ends in its verdict.
func Page(j state.Job, offset, limit int) string {
	page, cut := PageOf(j.Answer, offset, limit, "kedge jobs show "+j.ID)
	if cut && j.Verdict != "" {
		page += "\n" + verdictPrefix + j.Verdict
	}
	return page
}

// PageOf is Page for any text, which command prints.
func PageOf(whole string, offset, limit int, command string) (page string, cut bool) {
	const markSize = 250
	limit = min(limit, MaxAnswer)
	from := len(text.Head(whole, max(offset, 0)))
	if len(whole)-from <= limit {
		return whole[from:], false
	}
	page = text.Head(whole[from:], max(limit-markSize, 4))
	mark := fmt.Sprintf("\n[Cut at byte %d of %d. Read on with the codex_job tool (offset %[1]d) or `%[3]s --offset %[1]d`; "+
		"--full prints it all.]",
		from+len(page), len(whole), command)
	return page + mark, true
}

// Summary tells in a few lines what an ended job has changed, and what can be
// done about that. It is empty for a job that could not write.
func Summary(j state.Job) string {
	if !j.Ended() || !j.Writes() || (j.Started.IsZero() && j.Changes == "") {
		return ""
	}
	lines := []string{fmt.Sprintf("Job %s changed %s", j.ID, ChangeCount(j))}
	if len(j.Files) > 0 {
		lines[0] += ": " + someOf(j.Files)
	}
	if j.Partial != "" {
		lines = append(lines, fmt.Sprintf("That list is partial: %s, so it has only what Codex's edit tool reported.", j.Partial))
	}
	if len(j.Uncovered) > 0 {
		lines = append(lines,
			"No diff, apply or undo covers these, which Git ignores or which lie outside the checkout: "+someOf(j.Uncovered))
	}
	if len(j.Breaches) > 0 {
		lines = append(lines, "These changes break the conversation's rules:"+oneToALine(j.Breaches))
	}
	if next := nextStep(j); next != "" {
		lines = append(lines, next)
	}
	return strings.Join(lines, "\n")
}

// ChangeCount counts a job's changes, as in "3 files (+10 -4)".
func ChangeCount(j state.Job) string {
	if j.Lines == (state.Lines{}) {
		return countFiles(len(j.Files))
	}
	return fmt.Sprintf("%s (+%d -%d)", countFiles(len(j.Files)), j.Lines.Added, j.Lines.Removed)
}

func nextStep(j state.Job) string {
	switch j.Changes {
	case state.ChangesWaiting:
		return fmt.Sprintf("The work waits in %s. `kedge jobs diff %s` shows it, "+
			"`kedge jobs apply %[2]s` merges it (not files that Git ignores), "+
			"and `kedge jobs discard %[2]s` drops it.", j.Worktree, j.ID)
	case state.ChangesInterrupted:
		return fmt.Sprintf("An apply or undo was cut short. `kedge jobs apply %s` or `kedge jobs undo %[1]s` finishes it.", j.ID)
	case state.ChangesUndone, state.ChangesDiscarded:
		return fmt.Sprintf("That was %s. `kedge jobs apply %s` brings it back.", j.Changes, j.ID)
	case state.ChangesApplied:
		if len(j.Files) > len(j.Uncovered) {
			return fmt.Sprintf("`kedge jobs diff %s` shows the changes, and `kedge jobs undo %[1]s` takes them back.", j.ID)
		}
	}
	return ""
}

func countFiles(n int) string {
	switch n {
	case 0:
		return "no files"
	case 1:
		return "1 file"
	}
	return fmt.Sprint(n, " files")
}

// someOf lists the first of many names on one line, and counts the rest.
func someOf(names []string) string {
	const shown = 20
	list := text.OneLine(strings.Join(names[:min(len(names), shown)], ", "))
	if len(names) > shown {
		list += fmt.Sprintf(", and %d more", len(names)-shown)
	}
	return list
}

// describeFiles counts files and names the first of them.
func describeFiles(names []string) string {
	if len(names) == 0 {
		return countFiles(0)
	}
	return fmt.Sprintf("%s (%s)", countFiles(len(names)), someOf(names))
}

// oneToALine lists names, each on a new line.
func oneToALine(names []string) string {
	const shown = 200
	var list strings.Builder
	for _, name := range names[:min(len(names), shown)] {
		list.WriteString("\n  " + text.OneLine(name))
	}
	if len(names) > shown {
		fmt.Fprintf(&list, "\n  and %d more", len(names)-shown)
	}
	return list.String()
}

// Status returns a job's status, with a review's own verdict, or with where
// its changes stand if they are not simply in the user's files.
func Status(j state.Job) string {
	switch {
	case j.Review && j.Status == state.JobDone:
		return j.Status + ": " + j.Verdict
	case j.Changes == state.ChangesWaiting:
		return j.Status + ", to apply"
	case j.Changes == "" || (j.Changes == state.ChangesApplied && j.Worktree == ""):
		return j.Status
	}
	return j.Status + ", " + j.Changes
}
