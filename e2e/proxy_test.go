package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/e2e/internal/model"
)

// startProxy runs `kedge proxy` on a free port, and returns its base URL.
func (b *box) startProxy(args ...string) (base string, cmd *exec.Cmd) {
	cmd = b.command("", append([]string{"proxy", "--listen", "127.0.0.1:0"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	check(b.t, err)
	check(b.t, cmd.Start())
	b.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	_, err = fmt.Fscanf(bufio.NewReader(stdout), "Listening on %s", &base)
	check(b.t, err)
	return base, cmd
}

// toolOutput is about size bytes of a command's output.
func toolOutput(turn, size int) string {
	line := fmt.Sprintf("\tif err := step(%d, \"正常\"); err != nil { return nil, err }\n", turn)
	return strings.Repeat(line, size/len(line))
}

// toolTurns is a request at the start of a turn, after so many that each ran a command.
func toolTurns(turns, outputSize int) []byte {
	var input []fields
	for turn := range turns {
		id := fmt.Sprint("call_", turn)
		input = append(input,
			fields{"role": "user", "content": fmt.Sprint("Run step ", turn)},
			fields{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": `{"cmd":"make step"}`},
			fields{"type": "function_call_output", "call_id": id, "output": toolOutput(turn, outputSize)},
			fields{"role": "assistant", "content": "Done."})
	}
	body, _ := json.Marshal(fields{"model": "m", "input": append(input, fields{"role": "user", "content": "Go on"})})
	return body
}

// ask sends a request of one thread and reads the answer. Any goroutine may call it.
func ask(t testing.TB, base, thread string, body []byte) {
	request, _ := http.NewRequest(http.MethodPost, base+"/responses", bytes.NewReader(body))
	request.Header.Set("Thread-Id", thread)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return
	}
	defer answer.Body.Close()
	if text, err := io.ReadAll(answer.Body); err != nil || answer.StatusCode != http.StatusOK {
		t.Errorf("%s: %s %v", answer.Status, text, err)
	}
}

func TestRecallServesOnlyItsOwnConversation(t *testing.T) {
	b := newBox(t)
	upstream := model.New(t)
	base, _ := b.startProxy("--upstream", upstream.URL+"/v1")
	ask(t, base, "A", toolTurns(6, 60_000))
	stub := upstream.Requests()[0].Get("input.2.output").Str
	id := regexp.MustCompile(`recall (\w+)`).FindStringSubmatch(stub)[1]
	original := toolOutput(0, 60_000)

	if b.run("", "recall", id) != original || gjson.Get(b.run("", "recall", id, "--session", "A", "--json"), "text").Str != original {
		t.Error("kedge recall does not print the original")
	}
	contains(t, b.run("", "status"), "Proxy, 1 thread", "1 with a batch", "17% less")

	c := b.connect()
	whole := ""
	offset := 0
	for more := true; more; offset = len(whole) {
		var part string
		part, _, more = strings.Cut(c.call(asCodex("A", "read-only"), "recall", fields{"id": id, "offset": offset}), "\n[")
		whole += part
	}
	if whole != original {
		t.Errorf("the parts do not add up to the original: %.200s", whole)
	}
	contains(t, c.call(asCodex("A", "read-only"), "recall", fields{"id": id, "offset": 1 << 30}), "error: no part")
	contains(t, c.call(asCodex("B", "read-only"), "recall", fields{"id": id}), "error: there is no original")
	contains(t, c.call(nil, "recall", fields{"id": id}), "error: ", "cannot tell which conversation")
	b.env = append(b.env, "CODEX_THREAD_ID=B")
	_, stderr, _ := b.try("", "recall", id)
	contains(t, stderr, "there is no original")
}

func TestProxyTakesNewSettingsAndOutlivesWrongOnes(t *testing.T) {
	b := newBox(t)
	upstream := model.New(t)
	base, _ := b.startProxy("--upstream", upstream.URL+"/v1")
	for i, settings := range []string{"proxy.temperature = 0.5", "proxy.temperature = 'hot'"} {
		check(t, os.WriteFile(filepath.Join(b.store, "config.toml"), []byte(settings), 0o600))
		ask(t, base, "A", toolTurns(0, 0))
		if got := upstream.Requests()[i].Get("temperature").Raw; got != "0.5" {
			t.Errorf("with %s the temperature is %q", settings, got)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
