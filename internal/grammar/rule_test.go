package grammar

import (
	"slices"
	"strings"
	"testing"

	"kedge/internal/text"
)

// readExample returns an example's prompt, and the rules that ⟦ and ⟧ mark in it.
func readExample(example string) (prompt string, rules []string) {
	for _, part := range strings.Split(example, "⟦")[1:] {
		rule, _, _ := strings.Cut(part, "⟧")
		rules = append(rules, text.Squeeze(rule))
	}
	return strings.NewReplacer("⟦", "", "⟧", "").Replace(example), rules
}

func ruleTexts(rules []Rule) []string {
	var texts []string
	for _, rule := range rules {
		texts = append(texts, rule.Text)
	}
	return texts
}

func TestPatternsFindTheirExamples(t *testing.T) {
	for _, p := range slices.Concat(englishRules, chineseRules) {
		if len(p.examples) == 0 {
			t.Errorf("%s has no example", p.name)
		}
		for _, example := range p.examples {
			prompt, marked := readExample(example)
			want := Rule{Text: strings.TrimRight(prompt, "."), Pattern: p.name, Lasts: p.lasts}
			if marked != nil {
				want.Text = marked[0]
			}
			if got := Rules(prompt); !slices.Equal(got, []Rule{want}) {
				t.Errorf("%q: got %v, want %v", prompt, got, want)
			}
			if !MayBeRule(prompt) {
				t.Errorf("%q is a rule, but MayBeRule says that it is none", prompt)
			}
		}
		for _, prompt := range p.counterExamples {
			if got := Rules(prompt); got != nil {
				t.Errorf("%q, a counter-example of %s: got %v", prompt, p.name, got)
			}
		}
	}
}
