package anchor

import (
	"slices"
	"strconv"

	"kedge/internal/grammar"
)

// projectPinPrefix starts the ID of a rule that is pinned for a project.
const projectPinPrefix = "g"

// ProjectPins are the rules that the user has pinned for every conversation in
// one project. They have the limits of a conversation's pins.
type ProjectPins struct {
	Rules  []Item `json:"rules,omitempty"`
	LastID int    `json:"last_id,omitempty"`
}

// Add pins a rule and returns it. A repeated rule is kept once.
func (p *ProjectPins) Add(words string) (Item, error) {
	list := Anchor{Rules: p.Rules, LastID: p.LastID}
	it, err := list.Add(Rule, words, User)
	if err != nil || list.LastID == p.LastID {
		return it, err
	}
	p.LastID++
	it.ID = projectPinPrefix + strconv.Itoa(p.LastID)
	it.Source = ProjectPin
	p.Rules = append(p.Rules, it)
	return it, nil
}

// Remove takes out the rule with this ID, if it is there.
func (p *ProjectPins) Remove(id string) {
	p.Rules = slices.DeleteFunc(p.Rules, func(it Item) bool { return it.ID == id })
}

// PinnedForProject brings the anchor in line with a rule that its user has just
// pinned for the project. The conversation's own copy of the rule goes, so that
// one drop removes it. It returns the unpinned rules that the new one contradicts.
func (a *Anchor) PinnedForProject(rule Item) []Change {
	if a.Language == "" {
		a.Language = grammar.Language(rule.Text)
	}
	if !a.HasProjectPin(rule.Text) {
		a.ProjectPins = append(slices.Clip(a.ProjectPins), rule)
	}
	for _, own := range filter(a.Rules, func(it Item) bool { return grammar.SameRule(it.Text, rule.Text) }) {
		a.remove(Removal{Item: own})
	}
	a.dropLimits(rule)
	return a.withdraw(grammar.Parse(rule.Text))
}

// HasProjectPin reports whether the project has a rule with these words.
func (a Anchor) HasProjectPin(words string) bool {
	return slices.ContainsFunc(a.ProjectPins, func(it Item) bool { return grammar.SameRule(it.Text, words) })
}
