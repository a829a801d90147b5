//go:build hosts && linux

package hosts

import (
	"testing"

	"kedge/e2e/internal/model"
)

func TestForkHasTheRulesInItsFirstTurn(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	parent := b.Claude.Print(opening)
	// Claude Code copies the transcript in less time than a real model takes to answer.
	// The brackets keep this command from finding itself there.
	wait := claudeRuns(`until grep -qs 'requestSession[I]d' ~/.claude/projects/*/$CLAUDE_CODE_SESSION_ID.jsonl; do sleep 0.1; done`)
	delegate := calls("wsl_codex", model.Args{"task": task})
	delegate.Tokens = 990_000
	b.Claude.Model.Script(wait, delegate, model.Say("<summary>SUMMARY-OF-THE-PAST</summary>"))
	b.Claude.Print("go on", "--resume", parent, "--fork-session")

	want(t, b.Codex.Model.Last().History(), pinnedRule)
	want(t, b.Claude.Model.Last().History(), "SUMMARY-OF-THE-PAST")
	want(t, newestAnchor(b.Claude.Model.Last()), pinnedRule)
}
