package grammar

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// A statement is a main clause with the clauses that limit it, such as "for SQL"
// before it and "unless I ask" after it. Cutting those off would change its meaning.
type statement struct {
	text  string // word for word
	key   string // the keys of its clauses, joined by commas
	order string // the key from the main clause on, without lead-ins such as "please"
	asks  bool   // it is a question, and not a polite order

	// rule returns the rule that it states, if it does. It keeps its result.
	// Only findStatements sets it, so it is not for the statements that bans are read from.
	rule func() (Rule, bool)
}

// maxStatement is the length in bytes past which a statement is not tried
// against patterns. It keeps the time for a prompt linear in its size.
const maxStatement = 600

// findStatements returns what the user says in a sentence. It leaves out anything
// that the sentence reports as somebody else's words.
func (s Sentence) findStatements() []statement {
	clauses := s.Clauses()
	clauses = clauses[:s.ownClauses(clauses)]
	var all []statement
	for first := 0; first < len(clauses); {
		main := first
		for main+1 < len(clauses) && introduces(clauses[main].Key, clauses[main+1].Key) {
			main++
		}
		stop := main + 1
		for stop < len(clauses) && !s.closesAside(clauses[stop-1]) && continues(clauses[stop-1].Key, clauses[stop].Key) {
			stop++
		}
		st := statement{
			text:  s.span(clauses[first], clauses[stop-1]),
			key:   joinKeys(clauses[first:stop]),
			order: skipLeadIns(joinKeys(clauses[main:stop])),
		}
		st.asks = isQuestion(clauses[main].Key) || (s.Question && stop == len(clauses) && !politeOpenings.opens(clauses[0].Key))
		st.rule = sync.OnceValues(st.findRule)
		if len(st.key) <= maxStatement && !s.limitsDescription(clauses, main) {
			all = append(all, st)
		}
		first = stop
	}
	return all
}

// limitsDescription reports whether clause i is a proviso of something that is
// no order, as in "it was merged, without changing the API".
func (s Sentence) limitsDescription(clauses []Clause, i int) bool {
	if !provisos.opens(clauses[i].Key) {
		return false
	}
	for i--; i >= 0; i-- {
		if !s.closesAside(clauses[i]) {
			return describes(clauses[i].Key)
		}
	}
	return false
}

// span returns the words from one clause to another, with the bracket that closes
// an aside among them.
func (s Sentence) span(first, last Clause) string {
	words := s.Text[first.Start:last.end()]
	if first != last && s.closesAside(last) && strings.ContainsAny(words, "(（") {
		_, size := utf8.DecodeRuneInString(s.Text[last.end():])
		return s.Text[first.Start : last.end()+size]
	}
	return words
}

// closesAside reports whether a closing bracket follows a clause.
func (s Sentence) closesAside(c Clause) bool {
	rest := s.Text[c.end():]
	return strings.HasPrefix(rest, ")") || strings.HasPrefix(rest, "）")
}

func joinKeys(clauses []Clause) string {
	if len(clauses) == 1 {
		return clauses[0].Key
	}
	keys := make([]string, len(clauses))
	for i, c := range clauses {
		keys[i] = c.Key
	}
	return strings.Join(keys, ", ")
}

// leadIn matches words that may stand before an order without changing it.
var leadIn = either{leadIns, links, politeOpenings, chineseLeadIns}

// skipLeadIns returns a key without its lead-ins. It stops at a ban, so "you must not" becomes "must not".
func skipLeadIns(key string) string {
	for !bans.opens(key) {
		rest, ok := leadIn.cut(key)
		if !ok {
			break
		}
		key = strings.TrimLeft(rest, ", ")
	}
	return key
}

var (
	// These tie a clause to the one before, and are no part of a rule.
	links = words{
		"and", "but", "also", "so", "then", "oh", "ok", "okay", "btw", "但是", "但", "另外", "还有", "并且", "而且", "同时", "然后", "不过",
	}
	// A clause that opens or ends with one of these says when or where the next one holds.
	conditionOpenings = words{
		"if", "when", "whenever", "before", "after", "unless", "until", "for", "in", "every time", "each time",
		"如果", "对于", "除非", "除了", "遇到", "每次", "未经", "没有我",
	}
	conditionEndings = words{"时", "时候", "前", "后", "的话"}
	// These only look like conditions.
	asides = words{"for example", "in fact", "after that", "目前"}
	// A clause that opens with one of these limits the one before.
	qualifiers = words{
		"not", "unless", "except", "but only", "until", "instead", "or", "even", "ever", "without asking", "only if",
		"only when", "but not", "除非", "除了", "而是", "而不是", "包括", "哪怕", "直到", "即使",
	}
)

// introduces reports whether a clause belongs with the next one: it is a
// condition, or it names the thing that the next one calls "it".
func introduces(key, next string) bool {
	if refersBack(next) && (copulas.in(key) || strings.Contains(key, "是")) {
		return bans.opens(skipLeadIns(next)) || keepVerbs.opens(skipLeadIns(next)) || chineseBans.in(next)
	}
	key = links.skip(key)
	if asides.opens(key) {
		return false
	}
	return conditionOpenings.opens(key) || conditionEndings.ends(key) || lastingWords.has(key) || forNowWords.has(key)
}

// continues reports whether a clause goes on with the one before it, as an
// exception or as the next item of a list.
func continues(before, key string) bool {
	if qualifiers.opens(key) || qualifiers.has(before) {
		return true
	}
	if hasHan(key) || hasHan(before) {
		return false
	}
	if rest, ok := strings.CutPrefix(key, "never "); ok { // "in cents, never floats"
		return wordCount(rest) <= 3 && !matches(anyVerb, rest)
	}
	if verb, ok := bans.cut(skipLeadIns(before)); ok && wordCount(verb) == 1 { // "don't move, rename or delete it"
		return !bans.opens(key)
	}
	const longItem = 4 // words
	return wordCount(key) <= longItem && skipLeadIns(before) != "" && !startsAfresh(key)
}

// startsAfresh reports whether an English key opens as a clause of its own does.
func startsAfresh(key string) bool {
	key = links.skip(key)
	return skipLeadIns(key) != key || matches(anyVerb, key) || bans.opens(key) || newOrders.opens(key) || provisos.opens(key) ||
		subjects.opens(key) || smallTalk.opens(key) || conditionOpenings.opens(key) || copulas.in(key)
}

var (
	politeOpenings   = words{"can you", "could you", "would you", "can we", "could we", "please"}
	questionOpenings = words{
		"why", "what", "how", "where", "which", "is", "are", "does", "did", "should we", "should i", "do i", "do we",
		"do you", "do not you",
	}
	chineseQuestionWords = words{
		"吗", "呢", "是不是", "要不要", "能不能", "需不需要", "会不会", "有没有", "是否", "为什么", "怎么", "如何", "能否",
		"可不可以",
	}
)

// isQuestion reports whether a clause is worded as a question.
func isQuestion(key string) bool {
	if hasHan(key) {
		return chineseQuestionWords.in(key)
	}
	return questionOpenings.opens(links.skip(key))
}

var (
	// After one of these, a sentence goes on in somebody else's words.
	reportingVerbs = words{
		"says", "said", "docs say", "told me", "wrote", "according to",
		"他说", "它说", "写着", "文档说", "里说",
	}
	// These are the user's own words, said again.
	ownSpeech = words{"i said", "i already said", "that said", "我说"}
	// Before a colon, these announce what a program printed.
	outputWords = words{
		"error", "errors", "warning", "log", "logs", "output", "i get",
		"报错", "日志", "输出", "错误", "提示",
	}
)

// ownClauses counts the clauses before a sentence turns to reported speech.
func (s Sentence) ownClauses(clauses []Clause) int {
	for i, c := range clauses {
		rest := s.Text[c.end():]
		beforeColon := strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "：")
		if beforeColon && outputWords.ends(c.Key) {
			return i + 1
		}
		speaker, _, reports := reportingVerbs.split(c.Key)
		if !reports || ownSpeech.in(c.Key) {
			continue
		}
		// "Never change what the log says" is the user's own order.
		if order := skipLeadIns(speaker); !bans.opens(order) && !matches(anyVerb, order) && !chineseBans.in(order) {
			return i
		}
	}
	return len(clauses)
}
