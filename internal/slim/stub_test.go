package slim

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// stubOf returns the stub of an output, with its id left out.
func stubOf(tool, input, output string) string {
	items := []Item{
		ParseItem(encode(object{"type": "function_call", "call_id": "c", "name": tool, "arguments": input})),
		ParseItem(encode(object{"type": "function_call_output", "call_id": "c", "output": output})),
	}
	stub := survey(items, 0, Options{}).stub(1)
	return strings.Replace(stub.Text, "; recall "+stub.ID, "", 1)
}

func TestStubHoldsTheConclusion(t *testing.T) {
	noise := filler("noise", 3000)
	shell := func(exit, text string) string {
		return "Chunk ID: 63b288\nWall time: 0.1 seconds\nProcess exited with code " + exit + "\nOriginal token count: 9\nOutput:\n" + text
	}
	for name, test := range map[string]struct{ tool, input, output, want string }{
		"success": {"exec_command", `{"cmd":"pytest"}`, shell("0", noise+"41 passed in 2s\n"), "[kedge cut this output; exit 0]\n41 passed in 2s"},
		"python": {
			"exec_command", `{"cmd":"python a.py"}`,
			shell("1", noise+"Traceback (most recent call last):\r\n  File \"a.py\", line 7, in load\r\n    row[key]\r\nKeyError: 'id'\r\n"),
			"[kedge cut this output; exit 1]\nFile \"a.py\", line 7, in load\nrow[key]\nKeyError: 'id'",
		},
		"go test in code mode": {
			"exec", `text(await tools.exec_command({cmd: "go test"}))`,
			"Script completed\nWall time 0.1 seconds\nOutput:\n\n" + encode(object{"exit_code": 1, "output": noise + "--- FAIL: TestSum\n    sum_test.go:9: got 3\n" + noise}),
			"[kedge cut this output; exit 1]\n--- FAIL: TestSum\nsum_test.go:9: got 3\nline of noise",
		},
		"compiler without a keyword": {
			"shell", `{"command":["bash","-lc","go build"]}`, "Exit code: 1\nOutput:\n" + noise + "# app\n./a.go:3:2: undefined: x\n./a.go:4:2: undefined: y\n",
			"[kedge cut this output; exit 1]\n# app\n./a.go:3:2: undefined: x\n./a.go:4:2: undefined: y",
		},
		"the type among many": {
			"bash", `{"command":"node a"}`, filler("ERROR retry", 900) + "TypeError: x is not a function\n" + filler("ERROR retry", 900) + "[exit code: 1]",
			"[kedge cut this output; exit 1]\nTypeError: x is not a function\nline of ERROR retry\n[exit code: 1]",
		},
		"a file that speaks of errors": {
			"exec_command", `{"cmd":"cd src && sed -n '1,200p' a.py; nl -ba b.py | head"}`, shell("0", noise+"raise KeyError: x\n"),
			"[kedge cut this output; exit 0; read a.py, b.py]",
		},
		"a file in code mode":   {"exec", `text(await tools.exec_command({"cmd": "cat 说明.md"}))`, noise, "[kedge cut this output; read 说明.md]"},
		"a file by its tool":    {"read_file", `{"path":"src/a.go"}`, noise, "[kedge cut this output; read src/a.go]"},
		"writing is no reading": {"shell", `{"command":["bash","-lc","cat > a.go"]}`, noise, "[kedge cut this output]\nline of noise"},
	} {
		if got := stubOf(test.tool, test.input, test.output); got != test.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, test.want)
		}
	}
}

func TestGistEndsWithASentence(t *testing.T) {
	for text, want := range map[string]string{
		"The cache was\nstale. I cleared it, and then " + filler(1, 99): "The cache was stale.",
		"缓存已经过期了。" + strings.Repeat("然后", 99):                           "缓存已经过期了。",
		strings.Repeat("长", 99):                                         strings.Repeat("长", 12) + "…",
	} {
		if got := gist(text, 40); got != want {
			t.Errorf("got %q, want %q", got, want)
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
