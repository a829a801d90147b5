package grammar

import (
	"slices"
	"strings"
)

// A claim is what a rule or a permission says, with the wording taken away.
// Withdrawing the wrong rule loses it, so two claims must match closely.
type claim struct {
	forbids bool
	verb    verbKind
	terms   []string // the other words that matter, as stems or single Chinese characters
	several bool     // it names more than one thing
}

// A verbKind stands for a verb that has many synonyms.
type verbKind int

const (
	otherVerb  verbKind = iota // the verb, if there is one, is among the terms
	changeVerb                 // "touch", "edit", 改
	addVerb                    // "add", "use", 引入
)

var (
	negations = words{"not", "no", "不能", "不可以", "不用", "不"}
	// These forbid a change with no verb: "leave the tests alone".
	untouchable = words{"alone", "off limits", "off-limits"}
	// What follows one of these is the rejected half of "use X, not Y".
	rejections = words{"instead of", "rather than", "not", "never", "而不是", "而非", "不要用", "别用"}
	// What follows one of these does not change what a rule is about.
	reasons    = words{"unless", "without asking", "without my", "because", "until", "除非", "因为"}
	listJoints = words{"and", "or", "nor", "和", "或", "以及", "、"}
	// These verbs are no synonyms of "change" or "add", though the same patterns take them.
	narrowVerbs = words{"remove", "delete", "move", "rename", "revert", "删除", "删"}

	fillers = words{
		"a", "an", "the", "this", "any", "all", "new", "more", "my", "that", "it", "i", "you", "to", "of", "in", "on", "for", "with",
		"under", "about", "is", "are", "must", "please", "or", "just", "now", "again", "anymore", "too", "always", "only",
		"actually", "yes", "instead", "if", "need", "want", "leave", "file", "files", "folder", "rule", "restriction",
		"现在", "任何", "新", "必须", "文件", "之前", "刚才", "关于", "那条", "规则", "限制", "的", "了", "吧", "请", "你",
		"都", "再", "要",
	}
	dependencyWords = words{"deps", "library", "libraries", "packages"}

	forbiddingWords = either{bans, chineseBans, negations}
	emptyWords      = either{lastingWords, fillers, links}
	anyAddVerb      = either{addVerbs, chineseAddVerbs, words{"改用"}}
	anyChangeVerb   = either{changeVerbs, chineseChangeVerbs}

	// Of each set, only one can be the choice for the same thing.
	rivals = [...]words{
		{"tabs", "spaces"},
		{"npm", "pnpm", "yarn", "bun"},
		{"pip", "uv", "poetry", "conda"},
		{"jest", "vitest"},
		{"single", "double"},
		{"camelcase", "snake_case"},
		{"typescript", "javascript"},
		{"english", "chinese", "german", "french", "spanish", "japanese"},
		{"中", "英"},
	}
)

// claimsOf reads the words of a rule. "Use X, not Y" makes two claims.
func claimsOf(rule string) []claim {
	s := normalize(rule)
	if chosen, rejected, ok := rejections.split(s); ok {
		choice := claimOf(chosen)
		if !choice.forbids && choice.verb == addVerb && len(choice.terms) > 0 {
			refusal := claimOf(rejected)
			refusal.forbids = true
			return []claim{choice, refusal}
		}
	}
	return []claim{claimOf(s)}
}

// claimOf reads a normalized text as one claim.
func claimOf(s string) claim {
	s, _, _ = reasons.split(s)
	s = strings.Trim(s, ", ")
	var c claim
	c.several = listJoints.in(s) || strings.Contains(s, ",")
	for s != "" {
		s = c.read(s)
	}
	return c
}

// read adds the first word or phrase of s to the claim, and returns the rest.
func (c *claim) read(s string) string {
	if rest, ok := untouchable.cut(s); ok {
		c.forbids = true
		c.verb = changeVerb
		return rest
	}
	if rest, ok := forbiddingWords.cut(s); ok {
		c.forbids = true
		return rest
	}
	if kind, rest := cutVerb(s); kind != otherVerb && c.verb == otherVerb {
		c.verb = kind
		return rest
	}
	if rest, ok := emptyWords.cut(s); ok {
		return rest
	}
	rest := skipWord(s)
	word := strings.TrimSpace(s[:len(s)-len(rest)])
	if isWordByte(word[0]) || hasHan(word) {
		c.terms = append(c.terms, stem(word))
	}
	return rest
}

// cutVerb cuts off a verb that has many synonyms, and returns its kind.
func cutVerb(s string) (verbKind, string) {
	if narrowVerbs.opens(s) {
		return otherVerb, s
	}
	if rest, ok := anyAddVerb.cut(s); ok {
		return addVerb, rest
	}
	if rest, ok := anyChangeVerb.cut(s); ok {
		return changeVerb, rest
	}
	return otherVerb, s
}

// stem returns the part of an English word that its other forms share.
func stem(word string) string {
	if dependencyWords.has(word) {
		word = "dependency"
	}
	for _, ending := range [...]string{"ies", "ing", "es", "s", "e", "y"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) > 2 {
			return root
		}
	}
	return word
}

// sameVerb treats "no mocks" as "add no mocks".
func (c claim) sameVerb(d claim) bool { return (c.verb == changeVerb) == (d.verb == changeVerb) }

// sameMatter reports whether c and d speak of the same deed, to forbid it or not.
func (c claim) sameMatter(d claim) bool {
	return c.sameVerb(d) && len(c.terms) > 0 && d.covers(c.terms) && c.covers(d.terms)
}

// covers reports whether c has all of the terms.
func (c claim) covers(terms []string) bool { return len(c.lacking(terms)) == 0 }

// lacking returns the terms that c does not have.
func (c claim) lacking(terms []string) []string {
	var lacked []string
	for _, term := range terms {
		if !slices.Contains(c.terms, term) {
			lacked = append(lacked, term)
		}
	}
	return lacked
}

// contradicts reports whether c and d cannot both hold.
func (c claim) contradicts(d claim) bool {
	if c.forbids != d.forbids {
		return c.sameMatter(d)
	}
	if c.forbids || !c.sameVerb(d) {
		return false
	}
	mine := d.lacking(c.terms)
	theirs := c.lacking(d.terms)
	if len(mine) != 1 || len(theirs) != 1 {
		return false
	}
	return slices.ContainsFunc(rivals[:], func(set words) bool { return hasStem(set, mine[0]) && hasStem(set, theirs[0]) })
}

func hasStem(set words, term string) bool {
	return slices.ContainsFunc(set, func(word string) bool { return stem(word) == term })
}

// lifts reports whether c, a permission, covers all of a rule. It may say "the
// schema" for "the database schema", but not the other way round.
func (c claim) lifts(rule claim) bool {
	if c.forbids == rule.forbids || !c.sameVerb(rule) || len(c.terms) == 0 || !rule.covers(c.terms) {
		return false
	}
	if c.sameMatter(rule) {
		return true
	}
	const mostLeftOut = 3 // terms
	namesHead := slices.Contains(c.terms, rule.terms[len(rule.terms)-1])
	return namesHead && !rule.several && c.verb != otherVerb && len(rule.terms)-len(c.terms) <= mostLeftOut
}
