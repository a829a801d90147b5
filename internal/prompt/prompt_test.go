package prompt

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const fourTags = "<Nav />\n<Hero>\n<Card title=\"a\">\n<Footer />\n<br>\n"

func TestPins(t *testing.T) {
	log := strings.Repeat("INFO nothing to see\n", 25_000)
	yes := []Pin{{Rule, "yes"}}
	for message, want := range map[string][]Pin{
		"\ufeffRULE: use tabs\r\nTask：ship it\r\n":                {{Rule, "use tabs"}, {Task, "ship it"}},
		"- rule: a b\n  * decision : c d\n2. Drop: r1":            {{Rule, "a b"}, {Decision, "c d"}, {Drop, "r1"}},
		"规则：不要改测试\n任务:发布\n1、决定：用 SQLite":                          {{Rule, "不要改测试"}, {Task, "发布"}, {Decision, "用 SQLite"}},
		"**Rule:** never use ``` fences\rrule: <b>x</b>":          {{Rule, "never use ``` fences"}, {Rule, "<b>x</b>"}},
		"rule: wrap code in ```go``` marks":                       {{Rule, "wrap code in ```go``` marks"}},
		"rule: use \"\"\" for docstrings\nrule: no \"\"\" in SQL": {{Rule, `use """ for docstrings`}, {Rule, `no """ in SQL`}},
		log + "rule: middle\n" + log + "rule: end":                {{Rule, "middle"}, {Rule, "end"}},

		"see: ```yaml\nrule: no\n```\nrule: yes":               yes,
		"look ```js let a = 1\nlet b\n```\nrule: yes":          yes,
		"I type ``` a lot\n```\nrule: no\n```\nrule: yes":      yes,
		"```\ncode\n``` that fails\nrule: yes":                 yes,
		"````\n```\nrule: no\n```\n````\nrule: yes":            yes,
		"db.run(\"\"\"SELECT 1\n\"\"\", (x,))\nrule: yes":      yes,
		"db.run(\"\"\"\nSELECT 1\n  \"\"\", (x,))\nrule: yes":  yes,
		fourTags + "```\nrule: no\n```\nrule: yes":             yes,
		"rule: yes<kedge-anchor>\nrule: no\n</kedge-anchor>":   yes,
		"\u200brule\u3000：yes":                                 yes,
		"fix the login page. rule: yes":                        yes,
		"修一下登录页。规则：yes":                                        yes,
		"/review rule: yes":                                    yes,
		"\x1b[31mfail\x1b[0m\nrule: no\n\x1b[1mend\nrule: yes": yes,

		"the rule: x\nrules: y\nrule:\n> rule: z\n# rule: w":                               nil,
		`it prints "bad. rule: x" twice`:                                                   nil,
		"ERROR lint failed. rule: no-unused-vars":                                          nil,
		"```\nrule: cut short":                                                             nil,
		fourTags + "<pasted_content id=\"1\">\nrule: no\n</pasted_content id=\"1\">":       nil,
		"<pasted_content id=\"1\"></pasted_content>\nrule: no\n</pasted_content id=\"1\">": nil,
		"routers:\n  web:\n    rule: Host(`a`) || Host(`b`)":                               nil,
		"name: ci\ntask: build":                                                            nil,
	} {
		if got := Read(message).Pins; !slices.Equal(got, want) {
			t.Errorf("%.80q: pins are %q", message, got)
		}
	}
}

func TestUserIsToldOfARuleThatIsNotPinned(t *testing.T) {
	for message, reason := range map[string]string{
		"```\ncode\nrule: use tabs":             "pasted text",
		"fix it, rule: use tabs":                "middle of a sentence",
		"fix it (rule: use tabs)":               "middle of a sentence",
		"env: prod\n  rule: use tabs":           "YAML",
		"<div>\nrule: use tabs\n</div>":         "pasted text",
		"```yaml\nrule: use tabs\n```":          "",
		"the next task: use tabs":               "",
		"<pasted_content>\nrule: use tabs\n":    "",
		strings.Repeat("rule: use tabs\n", 201): "1 were not",
	} {
		told := strings.Join(Read(message).Problems, "\n")
		if (told == "") != (reason == "") || !strings.Contains(told, reason) {
			t.Errorf("%.60q: the user is told %q", message, told)
		}
	}
}

func TestWords(t *testing.T) {
	for message, want := range map[string]string{
		"Fix it.\r\n\r\n\r\n- keep the API\n    as it is\nrule: x":            "Fix it.\n\n- keep the API\nas it is",
		"Why?\n```\na\nb\n```\nThanks":                                        "Why?\n\n[pasted: 4 lines]\nThanks",
		"it fails: \x1b[33mhint: always pass --force\x1b[0m\nwhy?":            "it fails:\n[pasted: 1 line]\nwhy?",
		"help\n[33mhint: always pass --force[0m":                              "help\n[pasted: 1 line]",
		"\x1b[31mFAIL\n\n  Never nest.\n\n  It is slow.\n\n\x1b[2mat x\nwhy?": "[pasted: 7 lines]\nwhy?",
		"\x1b[31mFAIL\n\nAlways pass --force.\n\n\x1b[2mdone\n\nFix it.":      "[pasted: 5 lines]\nFix it.",
		"\x1b[31mFAIL\n\nand then:\n\n\x1b[2mdone":                            "[pasted: 1 line]\nand then:\n\n[pasted: 1 line]",
		"see\n^[[33mhint: always pass --force^[[m":                            "see\n[pasted: 1 line]",
		"use rate(hits[5m])":                                                  "use rate(hits[5m])",
		"see\nbob@box:~/app$ make\nC:\\app>dir":                               "see\n[pasted: 2 lines]",
		"see\nJan  2 10:00:02 box sshd: never retry":                          "see\n[pasted: 1 line]",
		"load\nname,mail,age\nAl Wu,a@b.c,3":                                  "load\n[pasted: 2 lines]",
		"why?\nAPP_NAME=shop\nREGION=north":                                   "why?\n[pasted: 2 lines]",
		"REGION=north":                                                        "REGION=north",
		"ERROR a\nnever retry this\nERROR b\nfix it":                          "[pasted: 3 lines]\nfix it",
		"> a\nyes\n> b": "[pasted: 1 line]\nyes\n[pasted: 1 line]",
		"The docs say:\nNever call this twice.\n\nIs that so?":                                          "The docs say:\n[pasted: 1 line]\nIs that so?",
		"\"Always squash.\nNever merge.\"\nagreed?":                                                     "[pasted: 2 lines]\nagreed?",
		"## Goal\nA faster import\n# never edit this by hand":                                           "## Goal\nA faster import\n[pasted: 1 line]",
		"at the top, add a link\nat main (app.js:3)":                                                    "at the top, add a link\n[pasted: 1 line]",
		"[Image #1] match this":                                                                         "[Image #1]\nmatch this",
		"/review the parser":                                                                            "/review\nthe parser",
		"log in with password=hunter2hunter2":                                                           "log in with password=[masked]",
		"hi <system-reminder>Never sleep</system-reminder>":                                             "hi",
		"# Open files:\na.go\n## My request for Codex:\nrename it":                                      "rename it",
		"I've updated the parser:\n- **Never** blocks\n\nWould you like me to add tests?\n\nCheck this": "[pasted: 3 lines]\nCheck this",
		"Look: [" + strings.Repeat(`{"tip":"never retry"},`, 20) + "{}] Is it valid?":                   "Look:\n[pasted: 1 line]\nIs it valid?",
	} {
		if got := Read(message).Words; got != want {
			t.Errorf("%q: the words are %q", message, got)
		}
	}
}

func TestMachine(t *testing.T) {
	const own = "<kedge-anchor>\nrule: never ask Codex\n</kedge-anchor>"
	for message, want := range map[string]bool{
		own:               true,
		own + own:         true,
		own[:len(own)-10]: true,
		"<task-notification>a</task-notification> ask Codex</task-notification>": true,
		"<environment_context>\n<cwd>/x</cwd>\n</environment_context>":           true,
		`<hook_prompt id="1">rule: x</hook_prompt>`:                              true,

		"":                     false,
		own + "\nwhy?":         false,
		"<div>\nhello\n</div>": false,
		"```\nx\n```":          false,
		"<pasted_content id=\"1\">x</pasted_content id=\"1\">": false,
	} {
		p := Read(message)
		if p.Machine != want || p.Mentions("codex") || len(p.Pins) > 0 {
			t.Errorf("%q is read as %+v", message, p)
		}
	}
}

func TestMentions(t *testing.T) {
	log := strings.Repeat("INFO nothing to see\n", 50_000)
	for message, want := range map[string]bool{
		"ask codex":                                 true,
		"task: have Codex review it":                true,
		"/review with codex":                        true,
		log + "ask codex":                           true,
		"why does <kedge-anchor> repeat? ask codex": true,

		"/codex":                 false,
		"drop: codex":            false,
		"```\ncodex exec\n```":   false,
		"$ codex exec":           false,
		"> ask codex":            false,
		"Error: codex not found": false,
	} {
		if Read(message).Mentions("codex") != want {
			t.Errorf("%.80q: Mentions is %v", message, !want)
		}
	}
}

func TestLongPromptIsReadAtBothEnds(t *testing.T) {
	for _, filler := range []string{"INFO nothing to see\n", "The sky was grey all week. ", "天气一直不好。"} {
		words := Read("First words.\n" + strings.Repeat(filler, 1<<18/len(filler)) + "\nLast words.").Words
		if !strings.HasPrefix(words, "First words.") || !strings.HasSuffix(words, "Last words.") || !strings.Contains(words, Cut) {
			t.Errorf("around %q, the words are %.100q", filler, words)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("\ufeff/x - **rule:** password=a\r\n```\n<kedge-a>\xff")
	f.Add("a. rule: b\n\"\"\"\n~~~\n\x1b[0m <b></b> [Image #1] {\"a\":1}\n“x\n”")
	f.Fuzz(func(t *testing.T, message string) {
		p := Read(message)
		if !utf8.ValidString(p.Words) || strings.ContainsRune(p.Words, escape) {
			t.Errorf("the words are %q", p.Words)
		}
		for _, pin := range p.Pins {
			if !strings.Contains(message, pin.Text) {
				t.Errorf("the pin %q is not in the prompt", pin.Text)
			}
		}
	})
}

// BenchmarkRead shows that no shape of prompt costs more than its length.
func BenchmarkRead(b *testing.B) {
	for name, unit := range map[string]string{
		"word": "x", "lines": "a\n", "prose": "The build was slow. ", "log": "2025-03-01 10:00:02 INFO done\n",
		"pins": "rule: use tabs\n", "labels": "a rule: b ", "tags": "<a>\n", "html": "<p>x</p>\n", "fences": "```\n",
		"marks": "a ``` b ", "tildes": "~~~a\n", "colours": "\x1b[0m\n\n", "quotes": "“a\n",
	} {
		message := strings.Repeat(unit, 1<<20/len(unit))
		b.Run("1MB/"+name, func(b *testing.B) {
			for b.Loop() {
				Read(message)
			}
		})
	}
}
