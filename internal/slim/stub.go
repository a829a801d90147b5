package slim

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Bounds in bytes. A stub is also at most about half of what it replaces.
const maxStub, maxLine, maxGist = 640, 160, 240

// stub writes what stands in for an item.
func (h *history) stub(i int) Stub {
	it := &h.items[i]
	room := min(len(it.Text)/2, maxStub)
	mark := func(facts ...string) string {
		return "[kedge " + strings.Join(append(facts, "recall "+it.ID()), "; ") + "]"
	}
	if it.Kind == Reply {
		return Stub{it.ID(), gist(it.Text, min(room, maxGist)) + " " + mark("cut this reply")}
	}

	c := conclude(it.Text, h.calls[i])
	facts := []string{"cut this output"}
	if c.exit != "" {
		facts = append(facts, "exit "+c.exit)
	}
	if len(c.files) > 0 {
		files := clip(strings.Join(c.files, ", "), min(room/2, maxLine))
		facts, room = append(facts, "read "+files), room-len(files)
	}
	if last, repeated := h.repeats[i]; repeated && !last {
		facts = append(facts, "repeated later")
	}
	var kept []line
	for _, l := range c.lines {
		l.text = clip(l.text, maxLine)
		if len(l.text) <= room && !slices.ContainsFunc(kept, func(k line) bool { return k.text == l.text }) {
			kept, room = append(kept, l), room-len(l.text)
		}
	}
	slices.SortFunc(kept, func(a, b line) int { return cmp.Compare(a.number, b.number) })
	text := []string{mark(facts...)}
	for _, l := range kept {
		text = append(text, l.text)
	}
	return Stub{it.ID(), strings.Join(text, "\n")}
}

// gist is how a reply starts, up to the end of a sentence if one is near.
func gist(text string, limit int) string {
	text = clip(strings.Join(strings.Fields(clip(text, 4*limit)), " "), limit)
	end := max(strings.LastIndex(text, ". ")+len("."), strings.LastIndex(text, "。")+len("。"))
	if end > limit/3 {
		return text[:end]
	}
	return text
}

func clip(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit-len("…")] + "…"
	}
	return strings.ToValidUTF8(text, "") // a broken escape in an output is no character either
}

// A conclusion is what an output comes down to.
type conclusion struct {
	exit   string   // the status, if it is given
	files  []string // that the call printed
	lines  []line   // the most telling first
	failed bool
}

type line struct {
	number int
	text   string
}

func conclude(output string, by call) conclusion {
	c := conclusion{exit: exitStatus(output), files: by.filesRead()}
	c.failed = c.exit != "" && c.exit != "0" || strings.HasPrefix(output, "Script failed")
	if len(c.files) > 0 && !c.failed {
		return c // the word "error" in a file is no error
	}
	body := unwrap(output)
	if strings.HasPrefix(body, `"`) && !strings.Contains(body, "\n") {
		body = gjson.Parse(body).Str
	}
	body = strings.TrimSpace(body)
	c.lines = errorLines(body)
	c.failed = c.failed || len(c.lines) > 0

	// A run ends with its summary, and a failure often with its cause.
	for n := 0; body != "" && (n == 0 || c.failed && n < 3); n++ {
		at := strings.LastIndexByte(body, '\n') + 1
		c.lines = append(c.lines, line{at, strings.TrimSpace(body[at:])})
		body = strings.TrimSpace(body[:at])
	}
	return c
}

// errorLines picks the first line that names an error's type, the first sign of
// trouble with the line after it, and the last two signs. Lines are numbered by offset.
func errorLines(body string) []line {
	// Most outputs hold none of these, which is quicker to learn from the whole.
	signs := slices.DeleteFunc([]string{"rror", "ERR", "Exception", "panic", "FAIL", "fatal", "File \"", "错误", "失败"},
		func(sign string) bool { return !strings.Contains(body, sign) })
	if i := slices.Index(signs, "rror"); i >= 0 {
		signs = slices.Replace(signs, i, i+1, "Error", "error:", "error[", "error TS")
	}
	if len(signs) == 0 {
		return nil
	}
	var typed, first, last []line
	at := 0
	for text := range strings.Lines(body) {
		l := line{at, strings.TrimSpace(text)}
		at += len(text)
		sign := containsAny(text, signs...)
		if len(first) == 0 && sign || len(first) == 1 && l.text != "" {
			first = append(first, l)
		}
		if sign {
			last = append([]line{l}, last[:min(len(last), 1)]...)
		}
		if sign && typed == nil && containsAny(text, "Error:", "Exception", "panic:", "error[", "error TS") {
			typed = []line{l}
		}
	}
	return slices.Concat(typed, last, first)
}

// envelope is how far into an output the tool's own notes reach, in bytes.
const envelope = 300

// unwrap drops what Codex puts before a command's output, which differs from
// run to run. In code mode what is left starts with a JSON string.
func unwrap(output string) string {
	head := output[:min(len(output), envelope)]
	if at := strings.Index(head, `"output":`); at >= 0 && strings.Contains(head[:at], "{") {
		return strings.TrimLeft(output[at+len(`"output":`):], " ")
	}
	if at := strings.Index(head, "\nOutput:\n"); at >= 0 {
		return output[at+len("\nOutput:\n"):]
	}
	return output
}

// exitStatus finds a command's exit status at either end of its output.
func exitStatus(output string) string {
	ends := strings.ToLower(output[:min(len(output), envelope)] + "\n" + output[max(len(output)-envelope, 0):])
	for _, label := range []string{"exited with code", "exit code", "exit_code", "exit status"} {
		_, rest, _ := strings.Cut(ends, label)
		var status int64
		if _, err := fmt.Sscanf(strings.TrimLeft(rest, `": `), "%d", &status); err == nil {
			return strconv.FormatInt(status, 10)
		}
	}
	return ""
}
