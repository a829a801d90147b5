package codex

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"kedge/state"
)

// replay feeds output to a new stream, in writes of at most size bytes.
func replay(output []byte, size int) *stream {
	s := &stream{job: state.Job{ID: "j", Dir: filepath.FromSlash("/home/dev/project")}}
	w := &lineWriter{each: s.read}
	for chunk := range slices.Chunk(output, size) {
		_, _ = w.Write(chunk)
	}
	w.flush()
	return s
}

// recorded returns a stream that the real Codex wrote.
func recorded(t testing.TB, name string) []byte {
	output, err := os.ReadFile(filepath.Join("testdata", "exec", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestStreamsThatAnswer(t *testing.T) {
	for name, want := range map[string]struct {
		answer       string
		steps, reads int
		files        []string
	}{
		"success":               {answer: "Hello."},
		"command":               {answer: "Done.", steps: 2, reads: 1},
		"tools-mixed":           {answer: "All done.", steps: 4, reads: 2, files: []string{"hello.txt"}},
		"subagent":              {answer: "done", steps: 2},
		"mcp-timeout":           {answer: "done", steps: 2, reads: 1},
		"stream-cut-recovered":  {answer: "Whole."},
		"error-429-retry-after": {answer: "done"},
	} {
		s := replay(bytes.ReplaceAll(recorded(t, name), []byte("\n"), []byte("\r\n")), 7)
		if !s.answered() || s.job.Answer != want.answer || s.steps != want.steps || s.reads != want.reads ||
			!slices.Equal(s.job.Files, want.files) || s.job.Thread == "" || s.job.Tokens.Input == 0 {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestStreamsThatFail(t *testing.T) {
	for name, want := range map[string]string{
		"error-400":              "Codex said: scripted failure",
		"error-401":              "not logged in",
		"error-429":              "out of quota",
		"error-429-usage-limit":  "try again at 2:26 PM",
		"error-500":              "server down",
		"error-context-length":   "out of context",
		"server-down-bounded":    "server down",
		"stream-cut":             "server down",
		"sigterm":                "exit status 1",
		"prompt-blocked-by-hook": "no answer",
	} {
		s := replay(recorded(t, name), 4096)
		code := 1
		if s.completed {
			code = 0
		}
		if got := explain(s, code, "", nil).Error(); s.answered() || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestJunkNeverLeavesAnEarlierMessageAsTheAnswer(t *testing.T) {
	const (
		first = `{"type":"item.completed","item":{"type":"agent_message","text":"Let me look."}}` + "\n"
		last  = `{"type":"item.completed","item":{"type":"agent_message","text":"The answer."}}`
		done  = "\n" + `{"type":"turn.completed"}`
	)
	for name, c := range map[string]struct {
		line      string
		recovered bool
	}{
		"text before":    {"loading..." + last, true},
		"colours before": {"\x1b[2K\r" + last, true},
		"JSON before":    {`{"level":"warn"}` + last, true},
		"half an event":  {`{"type":"item.started","item":{"command":"l` + last, true},
		"text after":     {last + "bye", true},
		"text inside":    {last[:70] + "oops\n" + last[70:], false},
		"a flood before": {strings.Repeat("x", maxLine) + last, false},
		"braces galore":  {strings.Repeat(`{"a":`, 1000) + last, false},
	} {
		s := replay([]byte(first+c.line+done), 4096)
		if s.answered() != c.recovered || (c.recovered && s.job.Answer != "The answer.") {
			t.Errorf("%s: answered = %v, with %q", name, s.answered(), s.job.Answer)
		}
	}
}

func TestLinePastTheLimit(t *testing.T) {
	for shift := range 8 { // so that the cut falls in each part of a character and an escape
		text := strings.Repeat("a", shift) + strings.Repeat(`中\n`, maxLine/4)
		s := replay([]byte(`{"type":"item.completed","item":{"type":"agent_message","text":"`+text+`"}}
{"type":"turn.completed"}`), 32<<10)
		if answer := s.job.Answer; !s.answered() || len(answer) < maxLine/2 || !utf8.ValidString(answer) ||
			!strings.Contains(answer, "the rest is in") {
			t.Errorf("shift %d: the answer has %d bytes and ends %q", shift, len(answer), answer[max(len(answer)-100, 0):])
		}
	}
}

func TestStderrKeepsItsEnd(t *testing.T) {
	var stderr tailWriter
	for range 1000 {
		_, _ = stderr.Write([]byte(strings.Repeat("中", 100)))
	}
	_, _ = stderr.Write([]byte("end"))
	if got := stderr.String(); len(got) > maxStderr || len(got) < maxStderr-3 || !strings.HasSuffix(got, "end") ||
		!utf8.ValidString(got) {
		t.Errorf("kept %d bytes", len(got))
	}
}

func FuzzStream(f *testing.F) {
	f.Add(recorded(f, "tools-mixed"), uint8(9))
	f.Add([]byte(`{"type":"thread.started","thread_id":"--last"}`), uint8(0))
	f.Fuzz(func(t *testing.T, output []byte, size uint8) {
		s := replay(output, int(size)+1)
		whole := replay(output, len(output)+1)
		if s.job.Answer != whole.job.Answer || s.steps != whole.steps || len(s.events) != len(whole.events) {
			t.Error("the size of the writes matters")
		}
		if strings.HasPrefix(s.job.Thread, "-") {
			t.Errorf("the thread %q would be a flag", s.job.Thread)
		}
	})
}
