package anchor

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"kedge/internal/prompt"
	"kedge/internal/text"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line, parsed later, may override it.
	os.Exit(m.Run())
}

var somePrompts = []string{
	"Fix the lexer, but don't touch the tests", "never push to main", "wait, no", "yes", "you can push to main now",
	"Do not:\n- edit gen.go\n- add mocks", "给上传模块加上重试，不要修改测试", "算了", strings.Repeat("and so on, ", 40),
}

// A tester is a test, a fuzz target or a property.
type tester interface{ Fatalf(string, ...any) }

// checkPromises plays a conversation, and checks what the package comment promises.
func checkPromises(t tester, prompts []string, b Budget) {
	var a Anchor
	var typed string
	for _, message := range prompts {
		say(&a, message)
		a.Replied(message)
		typed += " " + text.Squeeze(prompt.Read(message).Words)
	}
	checkVerbatim(t, a, typed, b)
	checkRendering(t, a, b)
}

func checkVerbatim(t tester, a Anchor, typed string, b Budget) {
	for _, rule := range a.Rules {
		if rule.Source == Inferred && !strings.Contains(typed, rule.Text) {
			t.Fatalf("the rule %q was never said", rule.Text)
		}
	}
	e := newExcerpt(a.Record.Said())
	e.choose(b.space(b.RecordTokens), room{})
	for _, entry := range e.record() {
		for words := range strings.SplitSeq(strings.ReplaceAll(entry.Words, struckMark, prompt.Cut), prompt.Cut) {
			if !strings.Contains(entry.Words, "[dr") && !strings.Contains(typed, text.Squeeze(words)) {
				t.Fatalf("%q was never said", words)
			}
		}
	}
}

func checkRendering(t tester, a Anchor, b Budget) {
	for _, to := range []Audience{Conversation, Job} {
		told := a.Render(to, b)
		if (b.Bytes > 0 && len(told) > b.Bytes) || !utf8.ValidString(told) {
			t.Fatalf("%d bytes, or invalid, for %+v: %q", len(told), b, told)
		}
		pinned := a.TaskSource == User || slices.ContainsFunc(slices.Concat(a.Rules, a.Decisions), Item.Pinned)
		if !pinned && b.Tokens >= 100 && text.Tokens(told) > b.Tokens+b.RecordTokens {
			t.Fatalf("%d tokens for %+v: %q", text.Tokens(told), b, told)
		}
		if told != "" && (!prompt.Read(told+told).Machine || strings.Count(told, "</kedge-") != 1) {
			t.Fatalf("not known as kedge's own text: %q", told)
		}
		if len(a.Rules) > 0 && told == "" && (b.Bytes == 0 || b.Bytes > 400) {
			t.Fatalf("nothing is told within %+v", b)
		}
	}

	loaded := Anchor{Record: a.Record}
	stored, _ := json.Marshal(a)
	if json.Unmarshal(stored, &loaded) != nil || loaded.Render(Conversation, b) != a.Render(Conversation, b) {
		t.Fatalf("storing changed the anchor: %s", stored)
	}
}

func TestPromises(t *testing.T) {
	piece := rapid.OneOf(
		rapid.SampledFrom(somePrompts),
		rapid.SampledFrom([]string{"\n", "\r\n", ". ", "，", "\nrule: ", "\ndrop: ", "\ndrop: r1\n", "```", `"`, endTag}),
		rapid.StringN(0, 8, -1),
	)
	message := rapid.Map(rapid.SliceOfN(piece, 1, 10), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		checkPromises(t, rapid.SliceOfN(message, 1, 12).Draw(t, "prompts"), Budget{
			Tokens:       rapid.IntRange(0, 300).Draw(t, "tokens"),
			RecordTokens: rapid.IntRange(0, 400).Draw(t, "record"),
			Bytes:        rapid.IntRange(0, 2500).Draw(t, "bytes"),
			Kept:         rapid.IntRange(0, 300).Draw(t, "kept"),
		})
	})
}

func FuzzLearn(f *testing.F) {
	for i, message := range somePrompts {
		f.Add(message, somePrompts[len(somePrompts)-1-i])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		checkPromises(t, []string{first, second}, Budget{Tokens: 150, RecordTokens: 100, Bytes: 900})
	})
}

// BenchmarkLearn is all that the anchor costs for one prompt.
func BenchmarkLearn(b *testing.B) {
	before := heard("Fix the lexer. Never push to main. Don't add dependencies.\nrule: use tabs")
	for name, message := range map[string]string{
		"chatter":     "thanks, why did you pick that page size?",
		"usual":       "Add retries to the uploader, it fails on slow links. Don't touch the tests.",
		"chinese":     "给上传模块加上重试，网络慢的时候会失败。不要修改测试。",
		"1MB/rules":   strings.Repeat("Never edit the lock file, and always run the tests.\n", 20_000),
		"1MB/chinese": strings.Repeat("今天构建很慢，我们不要再改缓存了。", 20_000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a := before.With(nil, nil)
				say(&a, message)
			}
		})
	}
}

// BenchmarkFullRecord is what the largest record costs after a compaction, and to trim.
func BenchmarkFullRecord(b *testing.B) {
	for name, message := range map[string]func(int) string{
		"usual":       func(i int) string { return fmt.Sprintf("Write page %d. %s", i, somePrompts[i%len(somePrompts)]) },
		"corrections": func(i int) string { return fmt.Sprint("no, tab ", i) },
		"sentences":   func(int) string { return strings.Repeat("no x. ", 1000) },
	} {
		var a Anchor
		for i := 0; a.Record.Size() <= MaxRecordBytes; i++ {
			say(&a, message(i))
		}
		b.Run("render/"+name, func(b *testing.B) {
			for b.Loop() {
				restored(a)
			}
		})
		b.Run("trim/"+name, func(b *testing.B) {
			for b.Loop() {
				a.Record.Trim()
			}
		})
	}
}
