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
	maxFindings   = 200
	// inferredRule is the label of a finding whose only ground is a rule that kedge inferred.
	inferredRule = "inferred rule"

	digits = "0123456789"
	// decoration is what Markdown and habit put around a line.
	decoration = "*_`#. \t\r"
	// listMarks is what may stand before an item of a list.
	listMarks = "-+•>()（）、" + digits + decoration
)

// checkReview says why a reviewer's answer is no review, if it is not.
// mustRead is set if the work was not in the prompt.
func (s *stream) checkReview(mustRead bool) error {
	_, verdict := splitVerdict(s.job.Answer)
	switch {
	case s.reads == 0 && (mustRead || s.misses > 0):
		return fmt.Errorf("the reviewer read nothing: no command of its worked; "+
			"see `kedge jobs logs %s`, and `kedge doctor` for Codex's sandbox", s.job.ID)
	case verdict == "":
		return errors.New("the reviewer's answer does not end in a verdict; run the review again")
	case !slices.Contains([]string{Pass, PassWithNotes, Fail}, verdict):
		return fmt.Errorf("the reviewer gave %q, which is not a verdict; run the review again", gist(verdict))
	}
	return nil
}

// setVerdict gives an ended review its verdict, and makes that the answer's
// last line. The verdict is the reviewer's own, or Fail if there was no review.
func setVerdict(j *state.Job) {
	body, verdict := splitVerdict(j.Answer)
	j.Findings = findings(body)
	if j.Status != state.JobDone {
		body += "\n\nThe review did not count: " + j.Error
		verdict = Fail
	}
	j.Verdict = verdict
	j.Answer = strings.TrimSpace(body + "\n\n" + verdictPrefix + verdict)
}

// splitVerdict takes the verdict line off the end of an answer. One anywhere
// else may be a quotation, and does not count.
func splitVerdict(answer string) (body, verdict string) {
	answer = strings.TrimSpace(answer)
	// The line may stand in a code fence, whose closing mark belongs to the body.
	lineEnd := len(strings.TrimRight(answer, decoration+"\n"))
	lineStart := strings.LastIndexByte(answer[:lineEnd], '\n') + 1
	line := strings.Replace(answer[lineStart:lineEnd], "：", ":", 1)

	label, verdict, _ := strings.Cut(line, ":")
	if !strings.EqualFold(strings.Trim(label, decoration), "verdict") {
		return answer, ""
	}
	body = answer[:lineStart] + strings.TrimLeft(answer[lineEnd:], decoration)
	return strings.TrimSpace(body), strings.ToUpper(strings.Trim(verdict, decoration))
}

// findings reads the lines of the form "- [severity] file:line text".
func findings(body string) []state.Finding {
	var found []state.Finding
	for line := range strings.Lines(body) {
		if f, ok := parseFinding(line); ok && len(found) < maxFindings {
			found = append(found, f)
		}
	}
	return found
}

func parseFinding(line string) (f state.Finding, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(line, listMarks), "[")
	if !ok {
		return f, false
	}
	label, rest, _ := strings.Cut(rest, "]")
	switch label = strings.ToLower(label); label {
	case "high", "medium", "low":
		f.Severity = label
	case inferredRule:
		f.Severity = "low"
	default:
		return f, false
	}
	f.File, f.Line, rest = splitLocation(strings.TrimLeft(rest, "*` "))
	f.Text = strings.TrimSpace(strings.TrimLeft(rest, "*`:-–— "))
	return f, true
}

// splitLocation splits "file:line rest". The file may hold spaces and a drive's
// colon, and the line may be a range. With no line, the file is the first word.
func splitLocation(finding string) (file string, line int, rest string) {
	drive := finding[:min(len("C:"), len(finding))]
	file, rest, _ = strings.Cut(finding[len(drive):], ":")
	number := strings.TrimSuffix(rest, strings.TrimLeft(rest, digits))
	if line, err := strconv.Atoi(number); err == nil {
		return strings.TrimRight(drive+file, "`"), line, strings.TrimLeft(rest, digits+"-:")
	}
	file, rest, _ = strings.Cut(finding, " ")
	return strings.TrimRight(file, "`*:\r\n"), 0, rest
}
