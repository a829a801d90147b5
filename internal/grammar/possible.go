package grammar

import "strings"

// MayBeRule reports whether any sentence of a text may state a rule. The test
// is generous, since a model reads what passes and judges for itself.
func MayBeRule(s string) bool {
	for _, sentence := range Sentences(s) {
		if sentence.mayBeRule() {
			return true
		}
	}
	return false
}

// PossibleRules returns the sentences of a text that [MayBeRule] accepts, and
// those under a heading such as "Constraints:".
func PossibleRules(s string) []Sentence {
	var possible []Sentence
	for _, sentence := range Sentences(s) {
		if sentence.mayBeRule() {
			possible = append(possible, sentence)
		}
	}
	return possible
}

// A sentence that holds one of these may be a rule.
var (
	ruleHints = words{
		"do not", "never", "always", "only", "must", "should", "avoid", "without", "no", "not to", "lets not", "you can not", "stop",
		"keep", "keeping", "leave", "preserve", "maintain", "stay", "use", "using", "prefer", "stick", "follow", "instead", "rather",
		"make sure", "ensure", "remember", "every", "each", "whenever", "before", "until", "unless", "ask", "myself", "ignore", "skip",
		"allowed", "off limits", "feel free", "you can", "has to", "have to", "needs to", "better", "convention", "rule", "mine",
		"will not", "acceptable", "consistent", "at a time", "if we", "if you", "reuse",
	}
	chineseRuleHints = words{
		"不能", "不可", "不用", "不需要", "不必", "无需", "不想", "不希望", "避免", "必须", "务必", "一定要", "都要", "只", "仅", "保持", "保留",
		"不变", "使用", "采用", "统一", "遵", "按照", "规范", "每次", "所有", "确认", "确保", "记得", "记住", "注意", "尽量", "优先", "要求", "先",
		"可以", "后续", "完成后", "不打算", "不超过", "要有", "复用", "忽略", "中文",
	}
)

func (s Sentence) mayBeRule() bool {
	if s.under != plainList {
		return true
	}
	key := keyOf(s.Text)
	if s.Question && isQuestion(key) && !strings.Contains(key, ",") {
		return false
	}
	if ruleHints.in(key) || lastingWords.in(key) || forNowWords.in(key) {
		return true
	}
	if hasHan(key) && (chineseRuleHints.in(key) || chineseBans.in(key)) {
		return true
	}
	for _, st := range s.statements() {
		if _, ok := st.rule(); ok {
			return true
		}
	}
	return false
}
