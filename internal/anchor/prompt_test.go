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
