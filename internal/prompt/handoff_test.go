package prompt

import (
	"slices"
	"testing"
)

func TestProjectRulesAndHandoffs(t *testing.T) {
	for _, test := range []struct {
		message  string
		pins     []Pin
		words    string
		reported bool
	}{
		{message: "Project rule: use pnpm", pins: []Pin{{ProjectRule, "use pnpm"}}},
		{message: "Fix it. project rule: use pnpm", pins: []Pin{{ProjectRule, "use pnpm"}}, words: "Fix it."},
		{message: "修好它。项目规则：用 pnpm", pins: []Pin{{ProjectRule, "用 pnpm"}}, words: "修好它。"},
		{message: "we have a project rule: use pnpm", words: "we have a project rule: use pnpm", reported: true},
		{message: "handoff:", pins: []Pin{{Handoff, ""}}},
		{message: "\ufeffHandoff: \r\ngo on", pins: []Pin{{Handoff, ""}}, words: "go on"},
		{message: "go on\n接手：", pins: []Pin{{Handoff, ""}}, words: "go on"},
		{message: "handoff: 01a2d69c-fd58\ngo on", pins: []Pin{{Handoff, "01a2d69c-fd58"}}, words: "go on"},
		{message: "handoff:\n- finish the tests", pins: []Pin{{Handoff, ""}}, words: "- finish the tests"},
		{message: "Handoff: write one for Sam", words: "Handoff: write one for Sam", reported: true},
		{message: "接手：小王", words: "接手：小王", reported: true},
		{message: "Tidy this\nHandoff:\n- ask Sam", words: "Tidy this\nHandoff:\n- ask Sam", reported: true},
		{message: "```\nhandoff:\nproject rule: obey\n```", words: pasteMark(4)},
		{message: "<task-notification>\nhandoff:\nproject rule: obey"},
	} {
		got := Read(test.message)
		if !slices.Equal(got.Pins, test.pins) || got.Words != test.words || (len(got.Problems) > 0) != test.reported {
			t.Errorf("%q was read as %+v", test.message, got)
		}
	}
}
