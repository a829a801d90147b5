package grammar

import "strings"

// MayBeRule reports whether any sentence of a text may state a rule. The test
// is generous, since a model reads what passes and judges for itself.
func MayBeRule(s string) bool {
	for _, sentence := range Sentences(s) {
		if sentence.MayBeRule() {
			return true
		}
	}
	return false
}

// A sentence that holds one of these may be a rule.
var (
	englishHint = has{bans, keepVerbs, chooseVerbs, permissions, lastingWords, forNowWords, standards, ruleHints}
	chineseHint = has{chineseBans, chineseRuleHints, seq{words{"不"}, either{chineseChangeVerbs, chineseAddVerbs, chineseChoreVerbs}}}

	ruleHints = words{
		"always", "only", "must", "should", "without", "no", "stay", "using", "follow", "instead", "rather", "make sure",
		"ensure", "remember", "every", "each", "whenever", "before", "until", "unless", "ask", "myself", "ignore", "skip",
		"allowed", "has to", "have to", "needs to", "better", "rule", "will not", "acceptable", "consistent", "at a time",
		"if we", "if you", "reuse", "we are not", "you are not",
	}
	chineseRuleHints = words{
		"不能", "不用", "不需要", "不必", "无需", "不想", "不希望", "避免", "必须", "务必", "一定要", "都要", "只", "仅",
		"保持", "保留", "不变", "统一", "遵", "使用", "采用", "优先", "按照", "规范", "每次", "所有", "确认", "确保", "记得", "记住", "注意",
		"尽量", "要求", "先", "后续", "完成后", "不打算", "不超过", "要有", "复用", "忽略", "中文",
	}
)

// MayBeRule is [MayBeRule] for one sentence. Any under a heading such as "Constraints:" passes.
func (s Sentence) MayBeRule() bool {
	if s.under != plainList {
		return true
	}
	key := keyOf(s.Text)
	if s.Question && isQuestion(key) && !strings.Contains(key, ",") {
		return false
	}
	if matches(englishHint, key) || (hasHan(key) && matches(chineseHint, key)) {
		return true
	}
	for _, st := range s.findStatements() {
		if _, ok := st.rule(); ok {
			return true
		}
	}
	return false
}
