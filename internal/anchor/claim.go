package anchor

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A claim is what a rule or a permission says, with the wording taken away.
// Withdrawing the wrong rule loses it, so claims must match closely; a rule
// left standing is only overridden by later words, as its heading says.
type claim struct {
	ban   bool
	verb  string   // "change", "add", or "" when the verb is one of the words
	words []string // the rest, as stems or single Chinese characters
	list  bool     // it names several things
}

var (
	negations = cues{
		"do not", "not", "never", "no more", "no", "avoid", "stop", "without", "off limits", "off-limits", "forbidden",
		"alone", "不要", "不许", "不准", "不得", "不允许", "不能", "不可以", "不用", "禁止", "严禁", "请勿", "避免", "别",
		"不",
	}
	// What follows one of these is the rejected half of "use X, not Y".
	rejections = cues{"instead of", "rather than", "not", "never", "而不是", "而非", "不要用", "别用", "不用"}
	// What follows one of these does not change what a rule is about.
	tails = cues{
		"unless", "without asking", "without my", "without checking", "because", "until", "除非", "因为",
	}
	listWords = cues{"and", "or", "nor", "和", "或", "以及", "与"}

	// Of each set, only one can be the choice for the same thing.
	rivals = [...]cues{
		{"tabs", "spaces"}, {"npm", "pnpm", "yarn", "bun"}, {"pip", "uv", "poetry", "conda"}, {"jest", "vitest", "mocha"}, {"pytest", "unittest"},
		{"single", "double"}, {"camelcase", "snake_case", "kebab-case"}, {"typescript", "javascript"},
		{"english", "chinese", "german", "french", "spanish", "japanese"}, {"中", "英"},
	}

	dependencyWords = cues{"deps", "dep", "library", "libraries", "libs", "packages"}

	emptyWords = cues{
		"a", "an", "the", "any", "some", "all", "new", "more", "extra", "existing", "my", "our", "your", "this", "that",
		"these", "those", "it", "them", "i", "we", "you", "me", "to", "of", "in", "on", "for", "with", "at", "from", "into",
		"about", "is", "are", "be", "do", "can", "must", "should", "will", "would", "please", "lets", "and", "or", "but", "so",
		"also", "just", "now", "again", "anymore", "ever", "always", "only", "actually", "ok", "okay", "yes", "instead", "if",
		"need", "needed", "want", "like", "necessary", "make sure", "go ahead", "going forward", "leave", "file", "files",
		"folder", "directory", "rule", "restriction", "constraint", "earlier", "freely", "directly", "从现在开始", "从现在起",
		"现在", "以后", "今后", "任何", "所有", "新的", "新", "一律", "始终", "必须", "统一", "文件", "目录", "之前", "刚才",
		"关于", "那条", "这条", "那个", "这个", "一个", "一下", "规则", "限制", "约束", "说的", "其实", "已经", "我们", "的",
		"了", "吧", "啦", "请", "你", "我", "都", "再", "也", "要", "把", "被", "就", "去",
	}
)

// terms returns the words of a normal text that carry its meaning.
func terms(s string) (words []string) {
	for s != "" {
		if rest, ok := emptyWords.cut(s); ok {
			s = rest
			continue
		}
		var word string
		if word, s = nextTerm(s); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// nextTerm cuts one stem, name or Chinese character off s, or else one other character.
func nextTerm(s string) (word, rest string) {
	n := 0
	for n < len(s) && (isWord(s[n]) || strings.IndexByte("./-+#", s[n]) >= 0) {
		n++
	}
	if n == 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r < 0xc0 || r >= 0x2000 && r < 0x3040 { // punctuation
			return "", s[size:]
		}
		return s[:size], s[size:]
	}
	word = strings.TrimRight(s[:n], "./-")
	if dependencyWords.are(word) {
		word = "dependency"
	}
	for _, ending := range [...]string{"ies", "ing", "es", "s", "e", "y"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) > 2 {
			return root, s[n:]
		}
	}
	return word, s[n:]
}

// claimOf reads a normal text as one claim.
func claimOf(s string) (c claim) {
	s, _, _ = tails.split(s)
	if before, after, ok := negations.split(s); ok {
		c.ban, s = true, before+" "+after
		if strings.HasSuffix(before, "is") || strings.HasSuffix(before, "are") || strings.HasPrefix(before, "leave") {
			c.verb = "change"
		}
	}
	c.list = listWords.in(s) || strings.ContainsAny(strings.Trim(s, ", "), ",、")
	for s != "" {
		if verb, rest := cutVerb(s); verb != "" && c.verb == "" {
			c.verb, s = verb, rest
		} else if rest, ok := emptyWords.cut(s); ok {
			s = rest
		} else {
			var word string
			if word, s = nextTerm(s); word != "" {
				c.words = append(c.words, word)
			}
		}
	}
	return c
}

// cutVerb cuts off a verb that has many synonyms, and names its kind.
func cutVerb(s string) (kind, rest string) {
	if rest, ok := chineseAddVerbs.cut(strings.TrimPrefix(s, "改")); ok {
		return "add", rest
	}
	if rest, ok := chineseChangeVerbs.cut(s); ok {
		return "change", rest
	}
	_, rest, _ = strings.Cut(s, " ")
	switch {
	case hasVerb(changeVerbs, s):
		return "change", rest
	case hasVerb(addVerbs, s):
		return "add", rest
	}
	return "", s
}

// claims reads a rule. "Use X, not Y" makes two claims.
func claims(text string) []claim {
	s := normal(text)
	chosen, rejected, ok := rejections.split(s)
	if first := claimOf(chosen); ok && !first.ban && first.verb == "add" && len(first.words) > 0 {
		second := claimOf(rejected)
		second.ban = true
		return []claim{first, second}
	}
	return []claim{claimOf(s)}
}

// sameVerb treats "no mocks" as "add no mocks".
func (c claim) sameVerb(d claim) bool {
	return c.verb == d.verb || c.verb != "change" && d.verb != "change"
}

func (c claim) sameMatter(d claim) bool {
	return c.sameVerb(d) && len(c.words) > 0 && len(missing(c.words, d.words))+len(missing(d.words, c.words)) == 0
}

// contradicts reports whether c and d cannot both hold.
func (c claim) contradicts(d claim) bool {
	if c.ban != d.ban {
		return c.sameMatter(d)
	}
	mine, theirs := missing(c.words, d.words), missing(d.words, c.words)
	return !c.ban && c.sameVerb(d) && len(mine) == 1 && len(theirs) == 1 &&
		slices.ContainsFunc(rivals[:], func(set cues) bool {
			return len(missing([]string{mine[0], theirs[0]}, terms(strings.Join(set, " ")))) == 0
		})
}

// lifts reports whether c, a permission, covers all of the rule d. It may
// say "the schema" for "the database schema", but not the other way round.
func (c claim) lifts(d claim) bool {
	if c.ban == d.ban || !c.sameVerb(d) || len(c.words) == 0 || len(missing(c.words, d.words)) > 0 {
		return false
	}
	return c.sameMatter(d) || !d.list && c.verb != "" && len(d.words)-len(c.words) <= 3 && slices.Contains(c.words, d.words[len(d.words)-1])
}

// missing returns the words that others lacks.
func missing(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return slices.Contains(others, w) })
}
