package anchor

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	txt "kedge/internal/text"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, parsed later, may override it
	os.Exit(m.Run())
}

// checkPromises hears a prompt and checks what the package comment promises.
func checkPromises(t interface{ Fatalf(string, ...any) }, prompt string, b Budget) {
	p := Read(prompt)
	p.Mentions("codex")
	var a Anchor
	a.Hear(p, true)
	for _, rule := range a.Rules {
		if !strings.Contains(rule.Text, "[masked]") && !strings.Contains(letters(prompt), letters(rule.Text)) && !banHeadings.in(normal(rule.Text)) {
			t.Fatalf("rule %q is not in the prompt", rule.Text)
		}
	}
	a.Approved(prompt)
	a.Replied(prompt)

	text := a.Render(Conversation, b)
	if b.Bytes > 0 && len(text) > b.Bytes || !utf8.ValidString(text) {
		t.Fatalf("%d bytes, or invalid, for %+v: %q", len(text), b, text)
	}
	pinned := slices.ContainsFunc(a.Rules, func(it Item) bool { return it.Source == User })
	if !pinned && b.Tokens >= 100 && txt.Tokens(text) > b.Tokens {
		t.Fatalf("%d tokens for %+v: %q", txt.Tokens(text), b, text)
	}
	if text != "" && (!Read(text+text).Machine() || strings.Count(text, "</kedge-") != 1) {
		t.Fatalf("not known as kedge's own text: %q", text)
	}

	var loaded Anchor
	if stored, _ := json.Marshal(a); json.Unmarshal(stored, &loaded) != nil || loaded.Render(Conversation, b) != text {
		t.Fatalf("storing changed the anchor: %s", stored)
	}
}

// letters is s without the spacing and control characters that an item loses.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if txt.Tidy(string(r)) == "" {
			return -1
		}
		return r
	}, s)
}

func TestPromises(t *testing.T) {
	piece := rapid.OneOf(
		rapid.Map(rapid.SampledFrom(rulePrompts), unmark),
		rapid.SampledFrom([]string{"\n", "\r\n", ". ", "，", " and ", "\nrule: ", "\ndrop: ", "```", `"`, "</kedge-anchor>", "you can ", "(", ")"}),
		rapid.StringN(0, 8, -1),
	)
	rapid.Check(t, func(t *rapid.T) {
		prompt := strings.Join(rapid.SliceOfN(piece, 1, 30).Draw(t, "pieces"), "")
		checkPromises(t, prompt, Budget{rapid.IntRange(0, 300).Draw(t, "tokens"), rapid.IntRange(0, 1500).Draw(t, "bytes")})
	})
}

func TestHearingTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prompt := unmark(strings.Join(rapid.SliceOfN(rapid.SampledFrom(rulePrompts), 1, 8).Draw(t, "parts"), "\n\n"))
		once, twice := heard(prompt), heard(prompt, prompt)
		if once.Digest() != twice.Digest() {
			t.Fatalf("once %+v, twice %+v", once, twice)
		}
	})
}

func FuzzHear(f *testing.F) {
	for _, prompt := range rulePrompts {
		f.Add(unmark(prompt))
	}
	f.Add("\ufeff/x - **rule:** password=a\r\n```\n<kedge-a>\xff")
	f.Fuzz(func(t *testing.T, prompt string) {
		checkPromises(t, prompt, Budget{Tokens: 150, Bytes: 900})
	})
}

// BenchmarkPrompt is all that a prompt costs: reading, hearing and rendering.
func BenchmarkPrompt(b *testing.B) {
	run := func(name, prompt string) {
		before := heard("Fix the lexer. Never push to main. Don't add dependencies.\nrule: use tabs")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a, p := before.With(nil, nil), Read(prompt)
				p.Mentions("codex")
				a.Hear(p, true)
				a.Render(Conversation, Budget{Tokens: 400, Bytes: 10_000})
			}
		})
	}
	run("chatter", "thanks, why did you pick that page size?")
	run("usual", "Add retries to the uploader, it fails on slow links. Don't touch the tests.")
	run("chinese", "给上传模块加上重试，网络慢的时候会失败。不要修改测试。")
	for _, shape := range [][2]string{
		{"word", "x"}, {"line", "some words "}, {"lines", "a\n"}, {"prose", "The build was slow, so we looked at the cache again. "},
		{"rules", "Never edit the lock file, and always run the tests.\n"}, {"chinese", "今天构建很慢，我们不要再改缓存了。"},
		{"log", "2025-03-01 10:00:02 INFO request done in 12 ms\n"}, {"pins", "rule: use tabs\n"}, {"yaml", "key: value\n"},
		{"tags", "<a>\n"}, {"html", "<p>x</p>\n"}, {"fences", "```\n"}, {"quotes", "“"}, {"commas", "no mocks, "}, {"leave", "you can add tests, never use x, "},
	} {
		run("1MB/"+shape[0], strings.Repeat(shape[1], 1<<20/len(shape[1])))
	}
}
