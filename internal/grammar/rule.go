package grammar

import (
	"strings"

	"kedge/internal/text"
)

// A Rule is a rule that a text states.
type Rule struct {
	Text    string // word for word, on one line
	Pattern string // the name of the pattern that found it
	Lasts   Duration
}

// A Duration is how long a rule holds.
type Duration string

// The durations.
const (
	Standing Duration = "standing" // until it is withdrawn
	Work     Duration = "work"     // until the user turns to other work
	Turn     Duration = "turn"     // until the user's next prompt
)

// A rulePattern is one way to state a rule.
type rulePattern struct {
	name  string
	lasts Duration // unless the statement says how long it holds
	form  pattern

	// The pattern must be the one that finds each example. No pattern may find a
	// counter-example. If the rule is only a part of an example, ⟦ and ⟧ mark it.
	examples        []string
	counterExamples []string
}

// Rules returns the rules that the text clearly states, in order. It would rather
// miss a rule than list something that is none. [MayBeRule] is the generous test.
func (r *Reading) Rules() []Rule {
	var rules []Rule
	for _, sentence := range r.sentences() {
		if sentence.under == banList {
			rules = append(rules, Rule{Text: ruleText(sentence.Text), Pattern: "listed-bans", Lasts: Standing})
			continue
		}
		before := len(rules)
		for _, st := range sentence.statements() {
			if rule, ok := st.rule(); ok {
				rules = append(rules, rule)
			}
		}
		if sentence.under == ruleList && len(rules) == before && !sentence.Question {
			rules = append(rules, Rule{Text: ruleText(sentence.Text), Pattern: "listed-rule", Lasts: Work})
		}
	}
	return rules
}

// These make a statement a guess or a suggestion.
var hedges = words{"maybe", "perhaps", "probably", "i guess", "might", "可能", "好像", "似乎"}

// findRule tries a statement against the table of its language.
func (st statement) findRule() (Rule, bool) {
	if st.asks {
		return Rule{}, false
	}
	table := englishRules
	if hasHan(st.key) {
		table = chineseRules
	}
	whole := skipLeadIns(st.key)
	for i := range table {
		p := &table[i]
		found := matches(p.form, st.order) || (whole != st.order && matches(p.form, whole))
		if found && !hedges.in(strings.ReplaceAll(st.key, "尽可能", "")) {
			return Rule{Text: ruleText(st.text), Pattern: p.name, Lasts: st.duration(p.lasts)}, true
		}
	}
	return Rule{}, false
}

// duration returns how long a statement says that it holds, or else usual.
func (st statement) duration(usual Duration) Duration {
	switch {
	case lastingWords.in(st.key):
		return Standing
	case forNowWords.in(st.key):
		return Turn
	case refersBack(st.key) && !strings.Contains(st.key, ","): // Nothing says what "it" is.
		return Turn
	}
	return usual
}

// ruleText returns the words of a rule without its stop, and without a link such as "but".
func ruleText(s string) string {
	s = text.Squeeze(strings.TrimRight(s, stops))
	for {
		rest, ok := links.cut(lowerASCII(s))
		if !ok {
			break
		}
		s = strings.TrimLeft(s[len(s)-len(rest):], "，,： ")
	}
	if inside := strings.Trim(s, "*"); !strings.Contains(inside, "**") {
		return inside
	}
	return s
}
