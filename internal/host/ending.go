package host

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// IsUsageLimit reports whether the error that a host names, in a StopFailure
// event or in its transcript, means that the account may ask for no more.
func IsUsageLimit(name string) bool {
	switch name {
	case "rate_limit", "billing_error": // Claude Code
		return true
	case "usage_limit_exceeded": // Codex
		return true
	}
	return false
}

// UsageLimit returns when a usage limit ended the conversation's last turn, or
// the zero time. Codex has no event for that, and Claude Code's can be lost
// when it exits at once.
func (t Transcript) UsageLimit() time.Time {
	for row := range t.lastRows() {
		var failure gjson.Result
		switch {
		case row.Get("payload.type").Str == "task_started":
			return time.Time{}
		case row.Get("payload.type").Str == "task_complete":
			failure = row.Get("payload.error.codex_error_info")
		case row.Get("type").Str == "assistant":
			failure = row.Get("error")
		default:
			continue
		}
		if IsUsageLimit(failure.Str) {
			return row.Get("timestamp").Time()
		}
		return time.Time{}
	}
	return time.Time{}
}

// ProposedPlan returns the plan that Codex proposed in its last turn, or "".
// Its Stop event leaves the plan out of the reply.
func (t Transcript) ProposedPlan() string {
	for row := range t.lastRows() {
		if row.Get("payload.item.type").Str == "Plan" {
			return strings.TrimSpace(row.Get("payload.item.text").Str)
		}
		if row.Get("payload.type").Str == "task_started" {
			break
		}
	}
	return ""
}

// ApprovedPlanFile recognises the prompt with which Codex opens a new
// conversation when the user approves a plan with "clear context". It returns
// the file that holds the plan, or "" for any other prompt.
func ApprovedPlanFile(prompt string) string {
	path, opens := strings.CutPrefix(prompt, "Read the approved plan at ")
	path, closes := strings.CutSuffix(path, " and implement it.")
	if !opens || !closes || !strings.HasSuffix(path, "approved-plan.md") {
		return ""
	}
	return path
}

// ReadPlan returns the plan in a host's plan file, or "" if it cannot be read.
func ReadPlan(path string) string {
	return strings.TrimSpace(string(readEnd(path)))
}

// lastRows yields the rows at the end of the transcript, the last one first.
func (t Transcript) lastRows() iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		lines := bytes.Split(readEnd(string(t)), []byte("\n"))
		for _, line := range slices.Backward(lines) {
			// The first line may be cut, and the last may still be being written.
			if gjson.ValidBytes(line) && !yield(gjson.ParseBytes(line)) {
				return
			}
		}
	}
}

// readEnd returns the end of a regular file, which is more than any plan takes.
func readEnd(path string) []byte {
	const endSize = 256 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(info.Size(), endSize))
	n, err := file.ReadAt(end, info.Size()-int64(len(end)))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil
	}
	return end[:n]
}
