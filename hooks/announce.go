package hooks

import (
	"fmt"
	"strconv"

	"kedge/internal/anchor"
	"kedge/internal/text"
)

// announce shows the user one line for each change to the anchor.
func (s *step) announce(changes []anchor.Change) {
	const maxLines = 8
	unshown := 0
	for i, change := range changes {
		if change.Pattern != "" {
			found := change.Item.ID + " matches the pattern " + strconv.Quote(change.Pattern)
			s.reply.Patterns = append(s.reply.Patterns, found)
			s.explain("%s", found)
		}
		if i < maxLines || change.Masked {
			s.reply.notify(s.describe(change))
		} else {
			unshown++
		}
	}
	if unshown > 0 {
		s.reply.notify(fmt.Sprintf(s.localize("and %d more changes; `kedge anchor` shows them", "另有 %d 项改动，见 `kedge anchor`"), unshown))
	}
}

func (s *step) describe(change anchor.Change) string {
	const shownRunes = 100
	it := change.Item
	line := s.actionName(change.Action)
	if it.ID != "" {
		line += " " + it.ID
	}
	line += ": " + text.Clip(it.Text, shownRunes)
	if it.Source == anchor.ProjectPin {
		line += s.localize(" (a project rule, for every conversation in this project)", "（项目规则，涉及本项目的所有对话）")
	}
	switch {
	case change.Masked:
		line += s.localize(" (a part looked like a credential, and was masked)", "（其中一部分像是凭据，已被遮盖）")
	case it.ForNow && change.Action == anchor.Noted && s.session.Anchor.Enforces(it):
		line += s.localize(" (for now)", "（暂时有效）") // The guard may hold it past this turn.
	case it.ForNow && change.Action == anchor.Noted:
		line += s.localize(" (for this turn)", "（仅限本轮）")
	}
	return line
}

func (s *step) actionName(action anchor.Action) string {
	switch action {
	case anchor.Pinned:
		return s.localize("pinned", "已固定")
	case anchor.Noted:
		return s.localize("noted", "已记下")
	case anchor.Dropped:
		return s.localize("dropped", "已删除")
	case anchor.Withdrawn:
		return s.localize("withdrawn", "已撤回")
	}
	return s.localize("rewound", "已随回退撤销")
}
