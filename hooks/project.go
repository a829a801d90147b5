package hooks

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"kedge/internal/anchor"
	"kedge/internal/grammar"
	"kedge/internal/prompt"
)

// findProject puts the conversation in its project. A cwd follows the model
// around, so it names the project only at a start, or if nothing has yet.
func (s *step) findProject() {
	dir := s.session.Project
	source := s.event.text("source")
	if dir == "" || source == "startup" || source == "resume" {
		dir = cmp.Or(os.Getenv(s.Host.ProjectVariable), s.event.Dir, dir)
	}
	if dir != s.session.Project || s.session.Root == "" {
		s.Store.MoveTo(s.session, dir)
	}
}

// A project's rules are in a file of their own, which these steps write at
// once. Each write can be repeated without harm, since a handler may run twice.

// changeProjectRules carries out what a prompt says about the project's rules.
// learned is what the prompt did to the anchor, and the result adds to it.
func (s *step) changeProjectRules(p prompt.Prompt, learned anchor.Learned) anchor.Learned {
	result := anchor.Learned{Problems: learned.Problems}
	for _, change := range learned.Changes {
		if err := s.dropFromProject(change); err != nil {
			result.Problems = append(result.Problems, fmt.Sprintf("the project rule %s was not dropped: %v", change.Item.ID, err))
			continue
		}
		result.Changes = append(result.Changes, change)
	}
	for _, pin := range p.Pins {
		if pin.Kind != prompt.ProjectRule {
			continue
		}
		rule, err := s.Store.PinForProject(s.session.Root, pin.Text)
		if err != nil {
			result.Problems = append(result.Problems, "the project rule was not pinned: "+err.Error())
			continue
		}
		result.Changes = append(result.Changes, anchor.Change{Action: anchor.Pinned, Item: rule, Masked: rule.WasMasked(pin.Text)})
		result.Changes = append(result.Changes, s.session.Anchor.PinnedForProject(rule)...)
	}
	return result
}

// dropFromProject makes the drop of a project rule hold for every conversation.
// It does nothing for any other change.
func (s *step) dropFromProject(change anchor.Change) error {
	if change.Action != anchor.Dropped || change.Item.Source != anchor.ProjectPin {
		return nil
	}
	err := s.Store.DropFromProject(s.session.Root, change.Item.ID)
	if err != nil {
		s.session.Anchor.ProjectPins = append(s.session.Anchor.ProjectPins, change.Item) // The rule still holds.
	}
	return err
}

// offerProjectRules shows the user the line that would keep a rule for the
// project, when they have just stated it in a third conversation.
func (s *step) offerProjectRules(changes []anchor.Change) {
	var keys []string
	wordsOf := map[string]string{}
	for _, change := range changes {
		if s.statesOwnRule(change) {
			key := grammar.RuleKey(change.Item.Text)
			keys = append(keys, key)
			wordsOf[key] = change.Item.Text
		}
	}
	third, err := s.Store.CountRules(s.session, keys)
	if err != nil {
		s.explain("the rules were not counted for the project: %v", err)
		return
	}
	for _, key := range third {
		s.reply.notify(s.localize(
			"you have said this in three conversations. To keep it for the whole project, send: project rule: ",
			"这条规则你已在三个对话中说过。要让它在整个项目中生效，请发送：项目规则：",
		) + wordsOf[key])
	}
}

// statesOwnRule reports whether a change is the user stating a rule that
// outlasts the turn, and that holds in this conversation alone.
func (s *step) statesOwnRule(change anchor.Change) bool {
	stated := change.Action == anchor.Pinned || change.Action == anchor.Noted
	isRule := slices.ContainsFunc(s.session.Anchor.Rules, func(rule anchor.Item) bool { return rule.ID == change.Item.ID })
	return stated && isRule && !change.Item.ForNow && !s.session.Anchor.HasProjectPin(change.Item.Text)
}
