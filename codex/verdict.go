package codex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kedge/state"
)

// The verdicts of a review.
const (
	Pass          = "PASS"
	PassWithNotes = "PASS WITH NOTES"
	Fail          = "FAIL"
)

const (
	verdictPrefix = "VERDICT: "
	decoration    = "*_`#. \t\r" // what Markdown and habit put around a line
	maxFindings   = 200
	// inferredRule is the label of a finding whose only ground is a rule that kedge inferred.
	inferredRule = "inferred rule"
)

// judge says why a reviewer's answer is no review, if it is not. unseen is set
// if the work was not in the prompt.
func (s *stream) judge(unseen bool) error {
	_, verdict := splitVerdict(s.job.Answer)
	switch {
	case s.reads == 0 && (unseen || s.misses > 0):
		return fmt.Errorf("the reviewer read nothing: no command of its worked; see `kedge jobs logs %s`, and `kedge doctor` for Codex's sandbox", s.job.ID)
	case verdict == "":
		return errors.New("the reviewer's answer does not end in a verdict; run the review again")
	case !slices.Contains([]string{Pass, PassWithNotes, Fail}, verdict):
		return fmt.Errorf("the reviewer gave %q, which is not a verdict; run the review again", gist(verdict))
	}
	return nil
}

// sign gives an ended review its verdict, and makes that the answer's last line.
func sign(j *state.Job) {
	body, verdict := splitVerdict(j.Answer)
	j.Findings = findings(body)
	if j.Status != state.JobDone {
		body, verdict = body+"\n\nThe review did not count: "+j.Error, Fail
	} else if verdict == Fail && onlyInferred(body) {
		body, verdict = body+"\n\nThe reviewer said FAIL, but an inferred rule alone does not fail a review.", PassWithNotes
	}
	j.Verdict, j.Answer = verdict, strings.TrimSpace(body+"\n\n"+verdictPrefix+verdict)
}

// onlyInferred reports whether a review finds an inferred rule broken, and
// nothing else above low. A label that is not known counts as worse.
func onlyInferred(body string) (found bool) {
	for line := range strings.Lines(body) {
		switch label, _ := splitLabel(line); label {
		case inferredRule:
			found = true
		case "", "low":
		default:
			return false
		}
	}
	return found
}

// splitVerdict takes the verdict line off the end of an answer. One anywhere
// else may be a quotation, and does not count.
func splitVerdict(answer string) (body, verdict string) {
	answer = strings.TrimSpace(answer)
	text := strings.TrimRight(answer, decoration+"\n") // it may be in a code fence
	start := strings.LastIndexByte(text, '\n') + 1
	label, verdict, _ := strings.Cut(strings.Replace(text[start:], "：", ":", 1), ":")
	if !strings.EqualFold(strings.Trim(label, decoration), "verdict") {
		return answer, ""
	}
	return strings.TrimSpace(answer[:start] + strings.TrimLeft(answer[len(text):], decoration)), strings.ToUpper(strings.Trim(verdict, decoration))
}

// findings reads the lines of the form "- [severity] file:line text".
func findings(body string) (found []state.Finding) {
	for line := range strings.Lines(body) {
		label, rest := splitLabel(line)
		f := state.Finding{Severity: strings.Replace(label, inferredRule, "low", 1)}
		if !slices.Contains([]string{"high", "medium", "low"}, f.Severity) {
			continue
		}
		f.File, f.Line, rest = location(strings.TrimLeft(rest, "*` "))
		f.Text = strings.TrimSpace(strings.TrimLeft(rest, "*`:-–— "))
		if found = append(found, f); len(found) == maxFindings {
			break
		}
	}
	return found
}

// splitLabel splits "- [label] rest". Any other line has no label.
func splitLabel(line string) (label, rest string) {
	if rest, opened := strings.CutPrefix(strings.TrimLeft(line, "-0123456789"+decoration), "["); opened {
		label, rest, _ = strings.Cut(rest, "]")
		return strings.ToLower(label), rest
	}
	return "", line
}

// location splits "file:line rest". A file may hold spaces and a drive's colon,
// and a line may be a range. With no line, the file is the first word.
func location(text string) (file string, line int, rest string) {
	drive := min(len("C:"), len(text))
	if file, after, found := strings.Cut(text[drive:], ":"); found {
		digits := len(after) - len(strings.TrimLeft(after, "0123456789"))
		if n, err := strconv.Atoi(after[:digits]); err == nil {
			return strings.TrimRight(text[:drive]+file, "`"), n, strings.TrimLeft(after, "0123456789-:")
		}
	}
	file, rest, _ = strings.Cut(text, " ")
	return strings.TrimRight(file, "`*:\r\n"), 0, rest
}
