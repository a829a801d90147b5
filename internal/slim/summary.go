package slim

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A summary is what a tool's output comes down to.
type summary struct {
	exit   string   // the exit status, or ""
	files  []string // those that the call printed
	lines  []line   // those worth keeping, the most telling first
	failed bool
}

// A line is one line of an output, with the offset at which it starts.
type line struct {
	offset int
	text   string
}

// summarize returns the summary of an output.
func (e *entry) summarize() *summary {
	if e.summary == nil {
		e.summary = newSummary(e.Text, e.call)
	}
	return e.summary
}

func newSummary(output string, answered call) *summary {
	s := &summary{exit: exitStatus(output), files: answered.filesRead()}
	s.failed = (s.exit != "" && s.exit != "0") || strings.HasPrefix(output, "Script failed")
	if len(s.files) > 0 && !s.failed {
		return s // The word "error" in a file is no error.
	}
	printed := withoutEnvelope(output)
	if strings.HasPrefix(printed, `"`) && !strings.Contains(printed, "\n") {
		printed = gjson.Parse(printed).Str
	}
	printed = strings.TrimSpace(printed)
	s.lines = errorLines(printed)
	if len(s.lines) > 0 {
		s.failed = true
	}

	// A run ends with its result, and a failure often with its cause.
	count := 1
	if s.failed {
		count = 3
	}
	s.lines = append(s.lines, lastLines(printed, count)...)
	return s
}

// lastLines returns the last lines that are not blank, from the end backwards.
func lastLines(printed string, count int) (lines []line) {
	for printed != "" && len(lines) < count {
		start := strings.LastIndexByte(printed, '\n') + 1
		lines = append(lines, line{start, strings.TrimSpace(printed[start:])})
		printed = strings.TrimSpace(printed[:start])
	}
	return lines
}

// errorLines picks the first line that names an error's type, the last two signs of
// trouble, and the first such sign with the line after it.
func errorLines(printed string) []line {
	signs := signsOfTrouble(printed)
	if len(signs) == 0 {
		return nil
	}
	var typed, first, latest []line
	offset := 0
	for raw := range strings.Lines(printed) {
		l := line{offset, strings.TrimSpace(raw)}
		offset += len(raw)
		if len(first) == 1 && l.text != "" {
			first = append(first, l)
		}
		if !containsAny(raw, signs...) {
			continue
		}
		if first == nil {
			first = []line{l}
		}
		if latest == nil {
			latest = []line{l}
		} else {
			latest = []line{l, latest[0]}
		}
		if typed == nil && containsAny(raw, "Error:", "Exception", "panic:", "error[", "error TS") {
			typed = []line{l}
		}
	}
	return slices.Concat(typed, latest, first)
}

// signsOfTrouble returns the words that are worth looking for in each line. Most
// outputs have none, which is quicker to learn from the whole.
func signsOfTrouble(printed string) (signs []string) {
	if strings.Contains(printed, "rror") {
		signs = []string{"Error", "error:", "error[", "error TS"}
	}
	for _, sign := range []string{"ERR", "Exception", "panic", "FAIL", "fatal", `File "`, "错误", "失败"} {
		if strings.Contains(printed, sign) {
			signs = append(signs, sign)
		}
	}
	return signs
}
