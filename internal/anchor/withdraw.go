package anchor

import (
	"slices"
	"strings"
)

// The ways to take a rule back.
var (
	permissions = cues{
		"go ahead and", "you can", "you may", "you are allowed to", "you are free to", "you are now allowed to", "we can",
		"feel free to", "it is ok to", "it is okay to", "it is fine to", "its ok to", "its fine to", "it is now ok to",
		"it is now fine to", "is fine", "are fine", "is ok", "are ok", "is okay", "are okay", "is allowed", "are allowed",
		"is now allowed", "are now allowed", "is fair game", "are fair game", "可以", "允许", "随便",
	}
	releases = cues{
		"no longer need to", "no longer have to", "do not need to", "do not have to", "no need to", "is no longer required",
		"are no longer required", "不用再", "不必再", "不需要再", "无需再",
	}
	retractions = cues{
		"forget what i said about", "ignore what i said about", "scratch what i said about", "i take back what i said about",
		"disregard what i said about", "never mind what i said about", "forget the rule", "ignore the rule", "drop the rule",
		"remove the rule", "no longer applies", "does not apply anymore", "作废", "不算数", "不再适用",
	}
	retractVerbs = cues{
		"forget", "ignore", "drop", "scrap", "scratch", "disregard", "lift", "never mind", "取消", "撤销", "撤回", "忘掉",
		"忽略",
	}
	ruleNouns = cues{"rule", "restriction", "constraint", "规则", "限制", "约束"}
	// With one of these, a permission is an exception and the rule stands.
	exceptions = cues{
		"once", "this time", "this one", "only", "except", "later", "after", "when", "tomorrow", "not", "never", "这次",
		"这一次", "只", "除了", "以后再", "之后", "不",
	}
)

// withdrawal returns a test for the rules that clause i takes back, or nil.
// If sole is set, the test counts only when one rule passes it.
func (s sentence) withdrawal(i int) (test func(rule []claim) bool, sole bool) {
	key := s.clauses[i].key
	if !permissions.in(key) && !releases.in(key) && !retractions.in(key) && !ruleNouns.in(key) || s.asks(i) || i >= s.own || s.hedged(i) {
		return nil, false
	}
	text := normal(s.span(i, i))
	if topic := retracted(text); len(topic) > 0 {
		return func(rule []claim) bool { return len(missing(topic, rule[0].words)) == 0 }, true
	}
	if leave, ok := permitted(text); ok {
		return func(rule []claim) bool { return slices.ContainsFunc(rule, leave.lifts) }, false
	}
	return nil, false
}

// retracted returns the topic of "forget what I said about X" or "ignore the X rule".
func retracted(text string) []string {
	before, after, ok := retractions.split(text)
	if !ok && ruleNouns.in(text) {
		before, after, ok = retractVerbs.split(text)
		ok = ok && (leadIns.skip(before) == "" || hasHan(before))
	}
	if !ok || negations.end(before) {
		return nil
	}
	return claimOf(before + " " + strings.ReplaceAll(after, "no-", "")).words
}

// permitted reads "you can X" and "you no longer need to X".
func permitted(text string) (leave claim, ok bool) {
	before, after, released := releases.split(text)
	if !released {
		before, after, ok = permissions.split(text)
	}
	leave = claimOf(before + " " + after)
	leave.ban = released
	verdict := ok && strings.HasPrefix(before, "the ") && leave.verb == "" && !strings.Contains(text, "allowed") // "the tests are fine"
	once := strings.Contains(text, "go ahead and") && (leave.verb == "" || !strings.HasSuffix(text, " now"))
	return leave, (ok || released) && !verdict && !once && !exceptions.in(before+" "+after)
}

// hedged reports whether the clauses around i make it a guess or an exception.
func (s sentence) hedged(i int) bool {
	key := s.clauses[i].key
	if guesses.in(key) || chineseGuesses.in(key) {
		return true
	}
	if i > 0 && isScope(s.clauses[i-1].key) && !lastingCues.are(s.clauses[i-1].key) {
		return true
	}
	return i+1 < len(s.clauses) && (qualifiers.open(s.clauses[i+1].key) || strings.HasPrefix(s.clauses[i+1].key, "just "))
}
