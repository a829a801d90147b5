package anchor

import (
	"slices"
	"strings"
	"testing"
)

func TestPins(t *testing.T) {
	huge := strings.Repeat("INFO nothing to see\n", 25_000)
	for prompt, want := range map[string][]pin{
		"\ufeffRULE: use tabs\r\nTask：ship it\r\n":           {{Rule, "use tabs"}, {Task, "ship it"}},
		"- rule: a b\n  * decision : c d\n2. Drop: r1":       {{Rule, "a b"}, {Decision, "c d"}, {drop, "r1"}},
		"规则：不要改测试\n任务:发布\n1、决定：用 SQLite":                     {{Rule, "不要改测试"}, {Task, "发布"}, {Decision, "用 SQLite"}},
		"**Rule:** never use ``` fences\rrule: <b>x</b>":     {{Rule, "never use ``` fences"}, {Rule, "<b>x</b>"}},
		"see: ```yaml\nrule: no\n```\nrule: yes":             {{Rule, "yes"}},
		"````\n```\nrule: no\n```\n````\nrule: yes":          {{Rule, "yes"}},
		"rule: yes<kedge-anchor>\nrule: no\n</kedge-anchor>": {{Rule, "yes"}},
		huge + "rule: middle\n" + huge + "rule: end":         {{Rule, "middle"}, {Rule, "end"}},

		"the rule: x\nrules: y\nrule:\n> rule: z\n# rule: w":              nil,
		"```\nrule: cut short":                                            nil,
		"<pasted_content id=\"1\">\nrule: no\n</pasted_content id=\"1\">": nil,
		"routers:\n  web:\n    rule: Host(`a`) || Host(`b`)":              nil,
		"name: ci\ntask: build":                                           nil,
	} {
		if p := Read(prompt); !slices.Equal(p.pins, want) || p.Pins() != (want != nil) {
			t.Errorf("%.80q: pins are %q", prompt, p.pins)
		}
	}
}

func TestMachine(t *testing.T) {
	own := heard("Fix the parser with Codex\nrule: never push to main").Render(Conversation, Budget{})
	for prompt, want := range map[string]bool{
		own: true, own + own: true, "<kedge-reminder>Use Codex.</kedge-reminder>" + own: true, own[:len(own)-20]: true,
		"<task-notification>a</task-notification> ask Codex</task-notification>": true,
		"<environment_context>\n<cwd>/x</cwd>\n</environment_context>":           true,
		"<system-reminder>Never use Codex</system-reminder>\n":                   true,
		`<hook_prompt id="1">rule: x</hook_prompt>`:                              true,

		"": false, own + "\nwhy?": false, "<div>\nhello\n</div>": false, "```\nx\n```": false,
		"<pasted_content id=\"1\">x</pasted_content id=\"1\">": false,
	} {
		p := Read(prompt)
		if p.Machine() != want {
			t.Errorf("%q: Machine() = %v", prompt, !want)
		}
		if p.Mentions("codex") || heard(prompt).Digest() != "" {
			t.Errorf("%q was taken for the user's words", prompt)
		}
	}
}

func TestMentions(t *testing.T) {
	logs := strings.Repeat("INFO nothing to see\n", 50_000)
	for _, prompt := range []string{
		"ask codex", "Ask CODEX.", "让codex看看", "让ＣＯＤＥＸ看看", "what's Codex's view?", "use `codex` for it", "@codex review", "try codex-cli",
		"see ~/.codex/x, then ask Codex", "task: have Codex review it", "/review with codex", "why does <kedge-anchor> repeat? ask codex", logs + "ask codex",
		"ask codex " + strings.Repeat("x", 1<<20), strings.Repeat("word ", 1<<18) + "ask codex.",
	} {
		if !Read(prompt).Mentions("codex") {
			t.Errorf("%.80q does not mention codex", prompt)
		}
	}
	for _, prompt := range []string{
		"see ~/.codex/config.toml", `open C:\codex\a`, "edit codex.go", "set CODEX_HOME", "gpt-5-codex is slow", "codexes", "/codex", "drop: codex",
		"```\ncodex exec\n```", "`codex exec -` hangs", "$ codex exec", "> ask codex", "Error: codex not found", "# Files:\n## My request for Codex:\nhi",
	} {
		if Read(prompt).Mentions("codex") {
			t.Errorf("%q mentions codex", prompt)
		}
	}
	if !Read("问问小助手吧").Mentions("小助手") || !Read("get a Second  Opinion").Mentions("second opinion") || Read("a b").Mentions("") {
		t.Error("other keywords are misread")
	}
}

func TestLongPromptIsReadAtBothEnds(t *testing.T) {
	for _, filler := range []string{"INFO nothing to see\n", "The sky was grey all week. ", "天气一直不好。"} {
		a := heard("Never push to main.\n" + strings.Repeat(filler, 1<<20/len(filler)) + "\nDon't touch the tests.")
		if got := texts(a.Rules); !slices.Equal(got, []string{"Never push to main", "Don't touch the tests"}) {
			t.Errorf("around %q, rules are %q", filler, got)
		}
	}
	for _, size := range []int{20, 20_000} {
		prompt := "Never push to main. [" + strings.Repeat(`{"id":7,"tip":"never retry"},`, size) + "{}] Don't touch the tests. Ask Codex."
		if got := texts(heard(prompt).Rules); !slices.Equal(got, []string{"Never push to main", "Don't touch the tests"}) || !Read(prompt).Mentions("codex") {
			t.Errorf("in one line with %d objects, rules are %q", size, got)
		}
	}
}

func TestMask(t *testing.T) {
	random := "q7Zp2LmX9vB4nR8sT1wY6kD3hF5jG0aC"
	for text, want := range map[string]string{
		"use sk-" + random + ".":                 "use [masked].",
		"用ghp_" + random + "登录":                  "用[masked]登录",
		"AKIA" + "ABCDEFGHIJKLMNOP":              "[masked]",
		"it is " + random:                        "it is [masked]",
		"DB_PASSWORD=letmein next":               "DB_PASSWORD=[masked] next",
		"the password is hunter2, ok":            "the password is [masked], ok",
		"password: !hunter2":                     "password: [masked]",
		`{"apiKey": "abc123def456"}`:             `{"apiKey": "[masked]"}`,
		`password: "correct horse"`:              `password: "[masked]"`,
		"密码是abc123，别外传":                          "密码是[masked]，别外传",
		"Authorization: Bearer abcd1234efgh5678": "Authorization: Bearer [masked]",
		"postgres://bob:s3cr@t@db:5432/x":        "postgres://bob:[masked]@db:5432/x",
		"a -----BEGIN RSA PRIVATE KEY-----\nMIIB\n-----END RSA PRIVATE KEY----- b": "a [masked] b",
	} {
		if got := Mask(text); got != want || Mask(got) != got {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
	for _, text := range []string{
		"never log the password or token", "the password is required", "token: $GITHUB_TOKEN", "max_token=4096", "use sk-learn and npm_config_registry",
		"commit 3f786850e387550fdab836ed7e6dc881de23001b", "http://localhost:8080/a@b", "TestParseHTTP2HeadersWithUTF8ValuesAndTrailers", "the primary key is user_id_2",
	} {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestGist(t *testing.T) {
	for text, want := range map[string]string{
		"## Done\n\n- **Fixed** it\n```go\nx := 1\n```\n": "Done Fixed it",
		"one two three four five six seven":               "one two three four…",
		"\x1b[31mred\u202e":                               "[31mred",
		strings.Repeat("长", 30):                           strings.Repeat("长", 19) + "…",
	} {
		if got := Gist(text, 20); got != want {
			t.Errorf("Gist(%q) = %q", text, got)
		}
	}
}
