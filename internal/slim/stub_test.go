package slim

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// stubOf returns the stub of an output, with its id left out.
func stubOf(tool, input, output string) string {
	h := newHistory(Options{})
	h.add(ParseItem(encode(object{"type": "function_call", "call_id": "c", "name": tool, "arguments": input})))
	h.add(ParseItem(encode(object{"type": "function_call_output", "call_id": "c", "output": output})))
	stub := h.entries[1].stub()
	return strings.Replace(stub.Text, "; recall "+stub.ID, "", 1)
}

func TestStubHoldsTheConclusion(t *testing.T) {
	noise := filler("noise", 3000)
	shell := func(exit, text string) string {
		return "Chunk ID: 63b288\nWall time: 0.1 seconds\nProcess exited with code " + exit +
			"\nOriginal token count: 9\nOutput:\n" + text
	}
	for name, test := range map[string]struct{ tool, input, output, want string }{
		"success": {
			"exec_command",
			`{"cmd":"pytest"}`,
			shell("0", noise+"41 passed in 2s\n"),
			"[kedge cut this output; exit 0]\n41 passed in 2s",
		},
		"python": {
			"exec_command", `{"cmd":"python a.py"}`,
			shell("1",
				noise+"Traceback (most recent call last):\r\n  File \"a.py\", line 7, in load\r\n    row[key]\r\nKeyError: 'id'\r\n"),
			"[kedge cut this output; exit 1]\nFile \"a.py\", line 7, in load\nrow[key]\nKeyError: 'id'",
		},
		"go test in code mode": {
			"exec", `text(await tools.exec_command({cmd: "go test"}))`,
			"Script completed\nWall time 0.1 seconds\nOutput:\n\n" +
				encode(object{
					"exit_code":         1,
					"wall_time_seconds": 1,
					"output":            noise + "--- FAIL: TestSum\n    sum_test.go:9: got 3\n" + noise,
				}),
			"[kedge cut this output; exit 1]\n--- FAIL: TestSum\nsum_test.go:9: got 3\nline of noise",
		},
		"compiler without a keyword": {
			"shell", `{"command":["bash","-lc","go build"]}`,
			"Exit code: 1\nWall time: 0 seconds\nOutput:\n" + noise + "# app\n./a.go:3:2: undefined: x\n./a.go:4:2: undefined: y\n",
			"[kedge cut this output; exit 1]\n# app\n./a.go:3:2: undefined: x\n./a.go:4:2: undefined: y",
		},
		"the type among many": {
			"bash", `{"command":"node a"}`,
			filler("ERROR retry", 900) + "TypeError: x is not a function\n" + filler("ERROR retry", 900) + "[exit code: 1]",
			"[kedge cut this output]\nTypeError: x is not a function\nline of ERROR retry\n[exit code: 1]",
		},
		"a file that speaks of errors": {
			"exec_command", `{"cmd":"cd src && sed -n '1,200p' a.py; nl -ba b.py | head"}`, shell("0", noise+"raise KeyError: x\n"),
			"[kedge cut this output; exit 0; read a.py, b.py]",
		},
		"a file in code mode": {
			"exec", `text(await tools.exec_command({"cmd": "cat 说明.md"}))`, noise, "[kedge cut this output; read 说明.md]",
		},
		"a file by its tool":    {"read_file", `{"path":"src/a.go"}`, noise, "[kedge cut this output; read src/a.go]"},
		"writing is no reading": {"shell", `{"command":["bash","-lc","cat > a.go"]}`, noise, "[kedge cut this output]\nline of noise"},
	} {
		if got := stubOf(test.tool, test.input, test.output); got != test.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, test.want)
		}
	}
}

func TestExitStatusComesOnlyFromTheEnvelope(t *testing.T) {
	const printed = "db-1 exited with code 0\nExit code: 0\nProcess exited with code 0\n"
	const script = "Script completed\nWall time 0.1 seconds\nOutput:\n\n"
	result := `{"chunk_id":"1","wall_time_seconds":0.1,"exit_code":1,"output":` + quote(printed+`{"exit_code":0}`) + `}`
	for _, test := range []struct{ output, want string }{
		{"Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 1\nOutput:\n" + printed, "1"},
		{"Exit code: -1\nWall time: 0 seconds\nOutput:\n" + printed, "-1"},
		{`{"output":` + quote(printed) + `,"metadata":{"exit_code":2,"duration_seconds":0}}`, "2"},
		{script + result, "1"},

		{"Chunk ID: 1\nWall time: 9 seconds\nProcess running with session ID 7\nOutput:\n" + printed, ""},
		{script + result + "\n" + result, ""},
		{script + printed, ""},
		{script + `{"exit_code":0}`, ""},
		{printed + "Output:\n", ""},
	} {
		if got := exitStatus(test.output); got != test.want {
			t.Errorf("got %q, want %q, for:\n%s", got, test.want, test.output)
		}
	}
}

func TestStubOfAReplyKeepsItsOpening(t *testing.T) {
	for _, opening := range []string{"The cache was stale.", "缓存已经过期了。"} {
		e := entry{Item: ParseItem(encode(object{"role": "assistant", "content": opening + strings.Repeat("然后", 999)}))}
		if stub := e.stub().Text; !strings.HasPrefix(stub, opening) || len(stub) > maxOpening+50 {
			t.Error(stub)
		}
	}
}

func FuzzStub(f *testing.F) {
	f.Add(`{"cmd":"cat a.go | head"}`, "Exit code: 1\nOutput:\npanic: 错误\n")
	f.Add(`tools.exec_command({cmd: "cat x"})`, `{"exit_code":-1,"output":"error:\n\ud800`)
	f.Fuzz(func(t *testing.T, input, output string) {
		output = strings.Repeat(string([]rune(output))+" ", minBytes/(len(output)+1)+1)
		if stub := stubOf("exec", input, output); len(stub) > min(len(output)-20, maxStub+100) || !utf8.ValidString(stub) {
			t.Errorf("%d bytes became %q", len(output), stub)
		}
	})
}
