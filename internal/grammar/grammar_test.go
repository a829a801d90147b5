package grammar

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"kedge/internal/text"
)

// A cue that is not spelt as normalize writes it could never match.
func TestCuesAreNormalized(t *testing.T) {
	asTyped := map[string]bool{"gluedOrders": true, "runOnOrders": true} // These are matched before a text is normalized.
	files, _ := filepath.Glob("*.go")
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if spec, ok := n.(*ast.ValueSpec); ok && asTyped[spec.Names[0].Name] {
				return false
			}
			seen := map[string]bool{}
			for _, cue := range cuesIn(n) {
				if cue == "" || normalize(cue) != cue || seen[cue] {
					t.Errorf("%s: the cue %q is repeated, or is not written as %q", name, cue, normalize(cue))
				}
				seen[cue] = true
			}
			return true
		})
	}
}

// cuesIn returns the cues of a node that is a words literal.
func cuesIn(n ast.Node) []string {
	list, ok := n.(*ast.CompositeLit)
	if !ok {
		return nil
	}
	if name, ok := list.Type.(*ast.Ident); !ok || name.Name != "words" {
		return nil
	}
	var cues []string
	for _, element := range list.Elts {
		if literal, ok := element.(*ast.BasicLit); ok {
			cue, _ := strconv.Unquote(literal.Value)
			cues = append(cues, cue)
		}
	}
	return cues
}

func TestTraditionalCharactersPairUp(t *testing.T) {
	if Fold(traditional) != simplified {
		t.Errorf("the traditional characters fold to %s", Fold(traditional))
	}
}

// Whatever the text, each part that is returned is a part of it.
func FuzzRead(f *testing.F) {
	for _, p := range append(chineseRules, englishRules...) {
		f.Add(strings.Join(p.examples, "\n"))
	}
	f.Add("Do not:\r\n\r\n- (a, b\n1.\xff（，'")
	f.Fuzz(func(t *testing.T, s string) {
		for _, sentence := range Sentences(s) {
			if !strings.HasPrefix(s[sentence.Start:], sentence.Text) {
				t.Fatalf("the sentence %+v is not at its offset", sentence)
			}
			for _, c := range sentence.Clauses() {
				if !strings.HasPrefix(sentence.Text[c.Start:], c.Text) {
					t.Fatalf("the clause %+v is not at its offset in %q", c, sentence.Text)
				}
			}
		}
		for _, rule := range Parse(s).Rules() {
			if utf8.ValidString(s) && (rule.Text == "" || !strings.Contains(text.Squeeze(s), rule.Text)) {
				t.Fatalf("the rule %q is not word for word", rule.Text)
			}
		}
		readPrompt(s)
		Outcome(s)
		Question(s)
		SaysNothing(s)
		TrimPlanHeading(s)
	})
}

// readPrompt asks of a prompt all that a hook does.
func readPrompt(s string) {
	said := Parse(s)
	said.Withdrawn([]string{"never push to main", "不要改数据库"})
	said.Rules()
	said.Limits()
	said.Sequel()
	said.IsRequest()
	said.IsAnswer()
	said.IsCorrection()
	MayBeRule(s)
	Language(s)
	Mentions(s, "codex")
}

// The speed in MB/s should be the same for a text and for a hundred times as much.
func BenchmarkReadPrompt(b *testing.B) {
	for _, c := range []struct{ name, prompt string }{
		{"english", "The importer drops quoted fields, can you fix it and add a test? Never edit files under vendor/. "},
		{"chinese", "导入的时候带引号的字段会丢失，帮我修复并加一个测试。不要改数据库。"},
		{"unpunctuated", "fix it dont stop and never if when 不要 "},
	} {
		for _, times := range []int{1, 100, 10000} {
			prompt := strings.Repeat(c.prompt, times)
			b.Run(c.name+"/x"+strconv.Itoa(times), func(b *testing.B) {
				b.SetBytes(int64(len(prompt)))
				for b.Loop() {
					readPrompt(prompt)
				}
			})
		}
	}
}
