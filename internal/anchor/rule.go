package anchor

import (
	"strings"

	txt "kedge/internal/text"
)

// A force is how surely a clause states a rule.
type force int

const (
	none force = iota
	doubtful
	certain
)

// when returns f if ok, and otherwise none.
func when(ok bool, f force) force {
	if ok {
		return f
	}
	return none
}

var (
	// A clause that opens or ends with one of these sets the scope of the next.
	scopeOpenings = cues{
		"if", "when", "whenever", "before", "after", "unless", "while", "until", "for", "in", "on", "inside", "within",
		"under", "during", "except", "如果", "若", "当", "对于", "关于", "除非", "除了", "凡是", "遇到", "涉及", "一旦",
		"只要", "每次", "每当", "as you", "没有我", "未经", "下次", "as we",
	}
	scopeEndings = cues{"时", "时候", "之前", "前", "之后", "后", "的话", "情况下", "里", "中", "方面"}

	// A clause that opens with one of these limits or explains the rule before it.
	qualifiers = cues{
		"not", "but not", "nothing else", "unless", "except", "but only", "only if", "only when", "until", "instead",
		"rather", "or", "nor", "even", "especially", "ever", "without", "除非", "除了", "除外", "而是", "而不是", "而非",
		"直接", "改用", "包括", "尤其", "哪怕", "即使", "或", "i do not want to", "we do not want to", "to avoid", "避免",
		"以免", "直到",
	}

	// Words that link a rule to what came before, and are no part of it.
	links = cues{
		"and", "but", "also", "so", "then", "oh", "ok", "okay", "btw", "plus", "但是", "但", "另外", "还有", "并且", "而且",
		"同时", "然后", "不过", "且",
	}
)

// rule returns the rule that clause i states, with the clauses that set its
// scope or qualify it, and marks them all as spent.
func (s sentence) rule(i int) (Item, bool) {
	f := s.force(i)
	if f == none {
		return Item{}, false
	}
	first, last := i, i
	unexplained := leansBack(s.clauses[i].key)
	if unexplained && i > 0 && s.describes(i-1) {
		first, unexplained = i-1, false
	}
	if unexplained && f == doubtful {
		return Item{}, false // "don't do that" means nothing later
	}
	for first > 0 && !s.clauses[first-1].spent && isScope(s.clauses[first-1].key) {
		first--
	}
	for last+1 < len(s.clauses) && s.continues(last+1) {
		last++
	}
	for j := first; j <= last; j++ {
		s.clauses[j].spent = true
	}
	text := balance(trimOpening(s.span(first, last), links))
	return Item{Text: text, Source: Inferred, Doubtful: f == doubtful, ForNow: unexplained || lastsOneTurn(normal(veil(text)))}, true
}

// describes reports whether clause i can tell what the "it" of the next one is.
// An order cannot, since in a rule it would read as a fresh request.
func (s sentence) describes(i int) bool {
	c := s.clauses[i]
	weight, _ := weigh(taskLeadIns(c.key))
	return !c.spent && weight == 0 && !isSmallTalk(c.key)
}

// force judges clause i in its sentence.
func (s sentence) force(i int) force {
	key := s.clauses[i].key
	switch {
	case s.clauses[i].spent || i >= s.own || s.asks(i):
		return none
	case s.under == banList:
		return certain
	case i > 0 && strings.HasPrefix(key, "without ") && !s.question && subjects.open(leadIns.skip(s.clauses[i-1].key)) && !modals.in(s.clauses[i-1].key):
		return none // "it works without changing anything"
	}
	var scope string
	if i > 0 && isScope(s.clauses[i-1].key) {
		scope = s.clauses[i-1].key
	}
	var f force
	if hasHan(key) {
		f = chineseForce(key, scope)
	} else {
		f = englishForce(key, scope, s.contrasted(i))
	}
	if f == doubtful && s.specifies(i) {
		f = none
	}
	if f == none && s.under == ruleList && i == 0 {
		f = doubtful
	}
	return f
}

// specifies reports whether clause i is likely a detail of one change: it is
// buried in a long sentence, or depends on the program's state.
func (s sentence) specifies(i int) bool {
	const longSentence = 28 // tokens
	key, before := s.clauses[i].key, ""
	if i > 0 {
		before = s.clauses[i-1].key
	}
	buried := !hasHan(key) && (txt.Tokens(key) > longSentence || i > 0 && txt.Tokens(s.text) > longSentence && !isTopic(key))
	both := before + " " + key
	sharesSubject := strings.HasPrefix(key, "but do not ") && strings.HasPrefix(before, "the ") // "the filters work but don't persist"
	return s.under != ruleList && (buried || sharesSubject || stateCues.in(both) && !addressCues.in(both))
}

var (
	stateCues   = cues{"if", "when", "如果", "时候"}
	addressCues = cues{"you", "possible", "necessary", "needed", "你", "me", "even if", "code", "代码"}
)

// asks reports whether clause i is a question, and not a polite order.
func (s sentence) asks(i int) bool {
	key := links.skip(s.clauses[i].key)
	if hasHan(key) {
		return chineseQuestions.in(withoutLookalikes(key)) || s.question && i == len(s.clauses)-1
	}
	if politeOpenings.open(key) || i > 0 && politeOpenings.open(links.skip(s.clauses[0].key)) {
		return false
	}
	return questionOpenings.open(key) || s.question && (i == len(s.clauses)-1 || s.clauses[i+1].key == "right")
}

// contrasted reports whether the next clause is the "not Y" of "use X, not Y".
func (s sentence) contrasted(i int) bool {
	return i+1 < len(s.clauses) && contrasts.open(s.clauses[i+1].key)
}

// continues reports whether clause i goes on with the rule before it. Cutting
// off a list or an exception would change the rule, so in English whatever does
// not clearly start afresh is kept.
func (s sentence) continues(i int) bool {
	key := s.clauses[i].key
	if qualifiers.are(s.clauses[i-1].key) || qualifiers.open(key) || strings.HasPrefix(key, "never ") && !isVerb(key[len("never "):]) {
		return true
	}
	closed := balance(s.span(i-1, i-1)) != s.span(i-1, i-1)
	if hasHan(key) || closed || sequels.open(key) || s.force(i) != none || s.asks(i) {
		return false
	}
	if before := s.clauses[i-1].key; !strings.Contains(key, " ") || bans.open(before) && len(before) < len("do not refactor ") {
		return !smallTalk.are(key) // a list of things, or of verbs
	}
	rest := leadIns.skip(key)
	return !isVerb(rest) && !subjects.open(rest) && !subjects.open(links.skip(key)) && !finiteVerbs.in(rest) && !smallTalk.open(rest) &&
		(!isScope(key) || i == len(s.clauses)-1)
}

func isScope(key string) bool {
	key = links.skip(key)
	return scopeOpenings.open(key) && !asides.open(key) || scopeEndings.end(key) || lastingCues.are(key) || forNowCues.are(key)
}

var (
	asides = cues{
		"for example", "for instance", "in fact", "in short", "in addition", "on second thought", "after that", "当前", "当然",
	}
	sequels     = cues{"then", "and then", "after that"}
	bareObjects = cues{
		"it", "that", "this", "them", "those", "it again", "that again", "this again", "it here", "it alone", "it as is",
		"it as it is", "这样", "这样做", "这么做", "那样", "它",
	}
)

// leansBack reports whether a clause needs the one before it to mean anything.
// "Don't overthink it" does not.
func leansBack(key string) bool {
	return bareObjects.end(key) && len(key) < 32 && !strings.Contains(key, " over")
}

// trimOpening returns text without the cues that open it, in any letter case.
func trimOpening(text string, opening cues) string {
	lower := []byte(text)
	for i, c := range lower {
		if isLetter(c) {
			lower[i] |= 0x20
		}
	}
	rest := string(lower)
	for n := 0; n != len(rest); {
		n = len(rest)
		rest = strings.TrimLeft(opening.skip(rest), "，、： ")
	}
	return text[len(text)-len(rest):]
}

// balance drops the closing bracket of an aside that opened before text.
func balance(text string) string {
	if strings.Count(text, "(") < strings.Count(text, ")") || strings.Count(text, "（") < strings.Count(text, "）") {
		return strings.TrimSuffix(strings.TrimSuffix(text, ")"), "）")
	}
	return text
}
