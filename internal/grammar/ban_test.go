package grammar

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Whole conversations, from the words to the verdict on a call, are tested in package guard.

func TestEachFrameReadsItsExamples(t *testing.T) {
	for _, f := range frames {
		for _, example := range f.examples {
			var r banReader
			var found []Ban
			for clause := range strings.SplitSeq(banKey(example), ", ") {
				_, rest, _ := strings.Cut(banKey(example), clause)
				found = append(found, r.readFrame(f, clause+rest)...)
				r.remember(clause)
			}
			if len(found) == 0 || len(Parse(example).Limits()) == 0 {
				t.Errorf("the frame %q finds no ban in %q", f.name, example)
			}
		}
	}
}

func TestEachChoreReadsItsExamples(t *testing.T) {
	for _, row := range chores {
		var want []Ban
		for _, act := range row.acts {
			want = append(want, Ban{Act: act, Objects: row.objects})
		}
		for _, example := range row.examples {
			rule := "Don't " + example
			if hasHan(example) {
				rule = "不要" + example
			}
			if got := Bans(rule).Bans; !slices.EqualFunc(got, want, Ban.Equal) {
				t.Errorf("%q forbids %v, want %v", rule, got, want)
			}
		}
	}
}

func TestSpans(t *testing.T) {
	for rule, want := range map[string]Span{
		"Never edit vendor/":          Always,
		"Don't push":                  Always,
		"Ask before adding packages":  Always,
		"以后不要新建文件":                    Always,
		"Leave the tests alone":       ForWork,
		"No need to run the tests":    ForWork,
		"Don't commit yet":            UntilTold,
		"No edits until I confirm":    UntilTold,
		"Only edit main.go":           ForScope,
		"Don't change anything":       ForTalk,
		"Never change anything in ci": Always,
	} {
		if limits := Parse(rule).Limits(); len(limits) != 1 || limits[0].Span != want {
			t.Errorf("%q gives %v, want the span %q", rule, limits, want)
		}
	}
}

func TestBanString(t *testing.T) {
	got := fmt.Sprint(Bans("Don't touch infra/ except infra/dev. Never push to main. No new files. Don't delete tests.").Bans)
	if want := "[changing infra/ except infra/dev/ pushing to main creating any file deleting tests]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIsYes(t *testing.T) {
	yeses := []string{
		"yes", "Yes please!", "ok", "ok, go ahead", "sure, and then run the tests", "fine, do it", "y", "可以", "好的",
		"行，去吧", "同意。",
	}
	others := []string{
		"", "no", "ok, leave it", "yes but not to main", "ok now fix the header", "yes?", "continue", "不可以", "可以吗",
		"好像有问题", "先等等",
	}
	for _, s := range slices.Concat(yeses, others) {
		if want := slices.Contains(yeses, s); Parse(s).IsYes() != want {
			t.Errorf("IsYes(%q) is %v", s, !want)
		}
	}
}

func TestOffered(t *testing.T) {
	for reply, want := range map[string]Ban{
		"Done. Want me to commit and push?":        {Act: Push},
		"That needs zod. Should I install zod?":    {Act: AddDependency, Objects: []string{"zod"}},
		"May I edit vendor/lib.go to fix this?":    {Act: Change, Objects: []string{"vendor/lib.go"}},
		"Here is the plan. Shall I implement it?":  {Act: Change},
		"已经改好了。需要我提交吗？":                            {Act: Commit},
		"Let me know if you'd like me to push it.": {Act: Push},
	} {
		if got := Offered(reply); !slices.ContainsFunc(got, want.Equal) {
			t.Errorf("%q offers %v, want %v", reply, got, want)
		}
	}
	if got := Offered("I did not push. Is the header right now?"); len(got) > 0 {
		t.Errorf("a question that asks no leave offers %v", got)
	}
}

func FuzzLimits(f *testing.F) {
	for _, seed := range []string{
		"Don't read, edit or delete `a b`/ except **/*.go, ok push it", "除了 src/ 以外的文件都不要改，把 a.go 推到 main",
		"Do not:\n- commit\n- git add .", "a.go, b.go and c.go must not be changed", "use pnpm, not npm (never yarn)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		next := Parse(s).Sequel()
		for _, limit := range Parse(s).Limits() {
			if len(limit.Bans) == 0 || strings.TrimSpace(limit.Text) == "" {
				t.Errorf("an empty limit: %+v", limit)
			}
			next.Withdraws(limit)
			next.Outdates(limit, 1)
		}
		Answered(s, s)
	})
}
