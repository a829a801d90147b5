package grammar

import (
	"slices"
	"strings"
)

// SameRule reports whether two rules say the same, whatever their wording.
func SameRule(a, b string) bool { return RuleKey(a) == RuleKey(b) }

// RuleKey returns a text that is equal for two rules if they say the same.
func RuleKey(rule string) string { return skipLeadIns(normalize(strings.TrimRight(rule, stops))) }

// Withdrawn returns the indexes of the earlier rules that the text takes back or
// contradicts, in order. In doubt a rule stays.
func (r *Reading) Withdrawn(rules []string) []int {
	if len(rules) == 0 || len(r.withdrawals()) == 0 {
		return nil
	}
	var earlier [][]claim
	for _, rule := range rules {
		earlier = append(earlier, claimsOf(rule))
	}
	var withdrawn []int
	for _, w := range r.withdrawals() {
		withdrawn = append(withdrawn, w.targets(earlier)...)
	}
	slices.Sort(withdrawn)
	return slices.Compact(withdrawn)
}

func (r *Reading) findWithdrawals() []withdrawal {
	var all []withdrawal
	for _, sentence := range r.sentences() {
		for _, st := range sentence.statements() {
			if w, ok := st.withdrawal(); ok {
				all = append(all, w)
			}
		}
	}
	return all
}

// A withdrawal is a statement that may end earlier rules. One field is set.
type withdrawal struct {
	topic      []string // "forget what I said about dependencies"
	permission *claim   // "you can add dependencies now"
	newRule    []claim  // "always use spaces"
}

// targets returns the indexes of the rules that w ends.
func (w withdrawal) targets(rules [][]claim) []int {
	var ended []int
	for i, rule := range rules {
		if slices.ContainsFunc(rule, w.ends) {
			ended = append(ended, i)
		}
	}
	if w.topic != nil && len(ended) > 1 {
		return nil // The topic does not say which rule is meant.
	}
	return ended
}

func (w withdrawal) ends(rule claim) bool {
	switch {
	case w.topic != nil:
		return rule.covers(w.topic)
	case w.permission != nil:
		return w.permission.lifts(rule)
	}
	return slices.ContainsFunc(w.newRule, rule.contradicts)
}

// The ways to take a rule back.
var (
	retractions  = words{"forget what i said about", "ignore what i said about", "no longer applies", "作废"}
	retractVerbs = words{"forget", "ignore", "drop", "取消", "撤销", "忽略"}
	ruleNouns    = words{"rule", "restriction", "规则", "限制"}
	permissions  = words{
		"you can", "you may", "we can", "feel free to", "it is ok to", "it is fine to", "is fine now", "are fine now",
		"are allowed", "it is okay to", "可以", "允许",
	}
	releases = words{
		"no longer need to", "do not need to", "do not have to", "no need to", "no longer have to",
		"不用再", "不需要再",
	}
	// With one of these, a permission is an exception and the rule stands.
	exceptions = words{
		"once", "this time", "this one", "only", "except", "later", "after", "when", "if i", "not", "这次", "只", "除了",
		"之后", "不",
	}
)

// withdrawal reads a statement as one that may end earlier rules.
func (st statement) withdrawal() (withdrawal, bool) {
	if st.asks {
		return withdrawal{}, false
	}
	if topic := st.retractedTopic(); topic != nil {
		return withdrawal{topic: topic}, true
	}
	if permission, ok := st.permission(); ok {
		return withdrawal{permission: &permission}, true
	}
	if rule, ok := st.rule(); ok && rule.Lasts != Turn {
		return withdrawal{newRule: claimsOf(rule.Text)}, true
	}
	return withdrawal{}, false
}

// retractedTopic returns the X of "forget what I said about X" or "ignore the X rule".
func (st statement) retractedTopic() []string {
	cues := retractions
	if retractVerbs.opens(st.order) && ruleNouns.in(st.order) {
		cues = retractVerbs
	}
	if !cues.in(st.key) {
		return nil
	}
	before, after, _ := cues.split(normalize(st.text))
	if negations.ends(before) {
		return nil
	}
	return claimOf(before + " " + after).terms
}

// permission reads "you can X" and "you no longer need to X".
func (st statement) permission() (claim, bool) {
	cues := permissions
	released := releases.in(st.key)
	if released {
		cues = releases
	}
	if !cues.in(st.key) || hedges.in(st.key) {
		return claim{}, false
	}
	before, after, _ := cues.split(normalize(st.text))
	rest := before + " " + after
	permission := claimOf(rest)
	permission.forbids = released
	return permission, !exceptions.in(rest)
}
