package anchor

import (
	"fmt"
	"slices"
	"strings"

	txt "kedge/internal/text"
)

const maxProblems = 5

// Hear does to the anchor everything that a user's prompt does, and returns
// what the user should be told went wrong. Rules are inferred only if infer is
// set; the task is learned either way.
func (a *Anchor) Hear(p Prompt, infer bool) (problems []string) {
	if p.machine {
		return nil
	}
	a.Rules = slices.DeleteFunc(a.Rules, func(it Item) bool { return it.ForNow })
	a.Approved(p.plan)
	said := sentences(p.own)
	var words strings.Builder
	for _, s := range said {
		words.WriteString(veil(s.text) + " ")
	}
	if l := language(words.String()); l != "" {
		a.Language = l
	}
	// Pins go first, so that a drop: line names what the user last saw.
	h := hearing{Anchor: a}
	problems = h.pin(p)
	for _, s := range said {
		for i := range s.clauses {
			if h.withdraw(s, i) {
				continue
			}
			if rule, ok := s.rule(i); ok && infer {
				h.infer(rule)
			}
		}
	}
	a.follow(said, p.command)
	return problems
}

// A hearing is the work on one prompt.
type hearing struct {
	*Anchor
	read map[string][]claim // by rule text, since each rule meets many clauses
}

func (h *hearing) claims(rule Item) []claim {
	if h.read == nil {
		h.read = map[string][]claim{}
	}
	if h.read[rule.Text] == nil {
		h.read[rule.Text] = claims(rule.Text)
	}
	return h.read[rule.Text]
}

// revocable reports whether ordinary words can withdraw the item.
func (it Item) revocable() bool { return it.Source == Inferred || it.Source == Model }

func (h *hearing) pin(p Prompt) (problems []string) {
	for _, pin := range p.pins {
		var it Item
		var err error
		if pin.kind == drop {
			_, err = h.Drop(pin.text, User)
		} else {
			it, err = h.Add(pin.kind, pin.text, User)
		}
		if err != nil {
			problems = append(problems, err.Error())
		} else if pin.kind == Rule {
			h.overrule(it)
		}
	}
	if n := len(problems) - maxProblems; n > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("%d more pin or drop lines failed", n))
	}
	if p.unread > 0 {
		problems = append(problems, fmt.Sprintf("only the first %d pin lines of a prompt are read: %d were not", maxPins, p.unread))
	}
	return problems
}

// withdraw removes the rules that clause i takes back, and reports whether it is such a clause.
func (h *hearing) withdraw(s sentence, i int) bool {
	test, sole := s.withdrawal(i)
	if test == nil {
		return false
	}
	left := slices.DeleteFunc(slices.Clone(h.Rules), func(it Item) bool { return it.revocable() && test(h.claims(it)) })
	if gone := len(h.Rules) - len(left); gone == 1 || gone > 1 && !sole {
		h.Rules, s.clauses[i].spent = left, true
	}
	return s.clauses[i].spent || sole
}

// overrule removes the revocable rules that a newer one contradicts.
func (h *hearing) overrule(newer Item) {
	h.Rules = slices.DeleteFunc(h.Rules, func(old Item) bool {
		return old.revocable() && old.Text != newer.Text && slices.ContainsFunc(h.claims(old), func(c claim) bool {
			return slices.ContainsFunc(h.claims(newer), c.contradicts)
		})
	})
}

func (h *hearing) infer(rule Item) {
	if !txt.Fits(rule.Text, maxUnpinnedRunes) {
		return // a rule is verbatim or not at all
	}
	if !rule.ForNow {
		h.overrule(rule)
	}
	_, _ = h.keep(&h.Rules, Rule, rule) // refused only when stronger rules fill the anchor
}
