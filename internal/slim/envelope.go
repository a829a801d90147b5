package slim

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/internal/text"
)

// Codex wraps what a command printed in an envelope, which has one of three forms:
//
//   - lines such as "Wall time: …" and "Process exited with code 1", and then "Output:";
//   - in code mode, "Script completed" and such lines, and then what the script printed,
//     which is usually a JSON object with "exit_code" and "output";
//   - in older versions, a JSON object with "output" and "metadata".
const (
	headerEnd = "\nOutput:\n"
	// maxHeader is how many bytes of the envelope can come before what was printed.
	maxHeader = 300
)

// withoutEnvelope drops the start of the envelope, which differs from run to run.
// Of the JSON forms, what is left starts with a JSON string.
func withoutEnvelope(output string) string {
	const key = `"output":`
	start := text.Head(output, maxHeader)
	if at := strings.Index(start, key); at >= 0 && strings.Contains(start[:at], "{") {
		return strings.TrimLeft(output[at+len(key):], " ")
	}
	if at := strings.Index(start, headerEnd); at >= 0 {
		return output[at+len(headerEnd):]
	}
	return output
}

// exitStatus returns a command's exit status from the envelope, or "" if that gives
// none. What the command printed is never searched, since it may speak of others.
func exitStatus(output string) string {
	if strings.HasPrefix(output, `{"output":`) && gjson.Get(output, "metadata.duration_seconds").Exists() {
		return integer(gjson.Get(output, "metadata.exit_code").Raw)
	}
	header, _, found := strings.Cut(text.Head(output, maxHeader), headerEnd)
	if !found || !strings.Contains(header, "Wall time") {
		return ""
	}
	if strings.HasPrefix(header, "Script ") {
		// A script that printed the results of several commands has no one status.
		printed := strings.TrimSpace(output[len(header)+len(headerEnd):])
		if !strings.HasPrefix(printed, "{") || strings.Count(printed, `"wall_time_seconds":`) != 1 {
			return ""
		}
		return integer(gjson.Get(printed, "exit_code").Raw)
	}
	for line := range strings.SplitSeq(header, "\n") {
		for _, label := range []string{"Process exited with code ", "Exit code: "} {
			if status, ok := strings.CutPrefix(line, label); ok {
				return integer(status)
			}
		}
	}
	return ""
}

// integer returns s if it is a whole number, and otherwise "".
func integer(s string) string {
	n, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
