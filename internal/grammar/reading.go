package grammar

import (
	"sync"

	"kedge/internal/text"
)

// A Reading answers questions about one text. A hook asks a dozen of them about
// each prompt, and they share most of their work. So each step of the work is
// done when it is first needed, and then kept.
//
// The steps' results are shared. A caller may change a list that it is given,
// but not the lists within that one, such as a limit's bans.
type Reading struct {
	text string

	opening       func() string
	sentences     func() []readSentence
	withdrawals   func() []withdrawal
	banStatements func() []statement
	limits        func() []Limit
	permits       func() []Ban
	isYes         func() bool
}

// A readSentence is a sentence with its statements.
type readSentence struct {
	Sentence
	statements func() []statement
}

// Parse returns the reading of a text. It does no work yet.
func Parse(s string) *Reading {
	r := &Reading{text: s}
	r.opening = sync.OnceValue(func() string { return opening(s) })
	r.sentences = sync.OnceValue(r.findSentences)
	r.withdrawals = sync.OnceValue(r.findWithdrawals)
	r.banStatements = sync.OnceValue(r.findBanStatements)
	r.limits = sync.OnceValue(r.findLimits)
	r.permits = sync.OnceValue(r.findPermits)
	r.isYes = sync.OnceValue(r.findYes)
	return r
}

// Text returns the text that is read.
func (r *Reading) Text() string { return r.text }

// head returns the reading of the text's first n bytes.
func (r *Reading) head(n int) *Reading {
	if len(r.text) <= n {
		return r
	}
	return Parse(text.Head(r.text, n))
}

func (r *Reading) findSentences() []readSentence {
	var all []readSentence
	for _, sentence := range Sentences(r.text) {
		all = append(all, sentence.read())
	}
	return all
}

func (s Sentence) read() readSentence { return readSentence{s, sync.OnceValue(s.findStatements)} }
