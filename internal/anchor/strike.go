package anchor

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// struckMark stands where the user's words were retracted.
const struckMark = "[dropped]"

// A striker takes the words of retracted items out of texts.
type striker struct {
	keys map[string]bool // of whole sentences and rules, however they are spelt
	// quotes go wherever they stand. A pin is not among them, since it may be as
	// short as one word that other sentences use as well.
	quotes []string
}

func (s *striker) add(it Item) {
	if s.keys == nil {
		s.keys = map[string]bool{}
	}
	s.keys[grammar.RuleKey(it.Text)] = true
	if it.Source == Inferred && !slices.Contains(s.quotes, it.Text) {
		s.quotes = append(s.quotes, it.Text)
	}
}

// strike replaces each statement of a retracted item with a mark.
func (s *striker) strike(words string) string {
	if len(s.keys) == 0 {
		return words
	}
	for _, sentence := range slices.Backward(grammar.Sentences(words)) {
		whole := text.Squeeze(sentence.Text)
		if left := s.strikeSentence(whole); left != whole {
			words = words[:sentence.Start] + left + words[sentence.Start+len(sentence.Text):]
		}
	}
	return words
}

func (s *striker) strikeSentence(sentence string) string {
	if s.keys[grammar.RuleKey(sentence)] {
		return struckMark
	}
	for _, rule := range grammar.Parse(sentence).Rules() {
		if s.keys[grammar.RuleKey(rule.Text)] {
			sentence = strings.ReplaceAll(sentence, rule.Text, struckMark)
		}
	}
	for _, quote := range s.quotes {
		sentence = strings.ReplaceAll(sentence, quote, struckMark)
	}
	return sentence
}
