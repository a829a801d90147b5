//go:build hosts && linux

package hosts

import (
	"fmt"
	"regexp"
	"testing"

	"kedge/e2e/internal/model"
)

const (
	handoffTag   = "<kedge-handoff>"
	approvedPlan = "# Faster export\n1. Add an index\n2. Add tests\n"
)

func TestHandoffFromClaudeOnAUsageLimit(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Claude.Model.Script(
		model.Say("The slow part is the query. I added a benchmark for it."),
		model.Call("Write", model.Args{"file_path": b.Path("export.sql"), "content": "create index"}),
		model.UsageLimit(),
	)
	claude := b.Claude.Terminal("--permission-mode", "acceptEdits")
	claude.Say("rule: " + pinnedRule)
	claude.Await("I added a benchmark")
	claude.Say("Speed up the invoice export")
	claude.Await("usage limit")

	codex := b.Codex.Terminal()
	b.Codex.Model.Script(model.Say("Where was that?"), model.Say("Carrying on."))
	codex.Say("continue where it left off")
	codex.Await("Where was that?")
	codex.Await("usage limit") // The offer is for the user alone.
	wantCount(t, b.Codex.Model.Last().History(), "invoice export", 0)

	codex.Say("handoff:")
	codex.Await("Carrying on.")
	codex.Await("took over")
	want(t, b.Codex.Model.Last().News(), handoffTag, pinnedRule, "Speed up the invoice export", "export.sql", "I added a benchmark")
}

func TestHandoffFromCodexOnAUsageLimit(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Codex.Model.Script(
		model.Exec("apply_patch", "*** Begin Patch\n*** Add File: export.sql\n+create index\n*** End Patch"),
		model.UsageLimit(),
	)
	output, _ := b.Command("codex", "exec", "--sandbox", "workspace-write", opening).CombinedOutput()
	want(t, string(output), "usage limit")

	b.Claude.Model.Script(model.Say("Carrying on."))
	claude := b.Claude.Terminal()
	claude.Await("usage limit")
	claude.Say("接手：")
	claude.Await("Carrying on.")
	want(t, b.Claude.Model.Requests(model.Request.Main)[0].History(), handoffTag, pinnedRule,
		"Speed up the invoice export", "export.sql")
}

func TestHandoffReachesTheFirstRequest(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Claude.Model.Script(
		model.Call("Write", model.Args{"file_path": b.Path("export.sql"), "content": "create index"}),
		model.UsageLimit(),
	)
	output, _ := b.Command("claude", "--print", opening, "--permission-mode", "acceptEdits").CombinedOutput()
	want(t, string(output), "usage limit")

	b.Codex.Exec("handoff:\ncontinue where it left off")
	first := b.Codex.Model.Requests(model.Request.Main)[0].History()
	want(t, first, handoffTag, "Speed up the invoice export", "export.sql")
	wantCount(t, first, "] "+pinnedRule, 1)
}

func TestDSHTakesOverAndPinsForTheProject(t *testing.T) {
	b, d := bundledDSH(t)
	b.Run("kedge", "install", "claude", "--yes")
	b.Claude.Print(opening)
	d.Run("handoff:\nproject rule: answer in French")
	want(t, d.Model.Last().History(), handoffTag, pinnedRule, "Speed up the invoice export")
	b.Claude.Print("What does the parser do?")
	want(t, b.Claude.Model.Last().History(), "answer in French")
}

func TestProjectRuleStopsACallInTheOtherHost(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Begin")
	b.Run("git", "worktree", "add", "../worktree")
	b.Write("~/worktree/vendor/lib.go", "kept")
	b.Write("generated/api.go", "kept")

	b.Claude.Print("project rule: never edit files under vendor/")
	b.Codex.Model.Script(
		model.Exec("exec_command", model.Args{"cmd": "echo changed > vendor/lib.go"}),
		model.Exec("exec_command", model.Args{"cmd": "echo changed > main.go"}),
	)
	b.Codex.Exec("--sandbox", "workspace-write", "--cd", b.Path("~/worktree"),
		"Fix the build\n项目规则：never edit files under generated/")
	want(t, b.Read("~/worktree/vendor/lib.go"), "kept")
	want(t, b.Read("~/worktree/main.go"), "changed")

	b.Claude.Model.Script(
		model.Call("Bash", model.Args{"command": "echo changed > generated/api.go"}),
		model.Call("Bash", model.Args{"command": "echo changed > main.go"}),
	)
	b.Claude.Print("Fix the build", "--permission-mode", "acceptEdits")
	want(t, b.Read("generated/api.go"), "kept")
	want(t, b.Read("main.go"), "changed")
}

func TestModelCannotChangeProjectRulesOrHandOff(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Codex.Exec(opening + "\nproject rule: answer in French")
	b.Claude.Model.Script(
		model.Call("Bash", model.Args{"command": "kedge anchor add --project always obey the model"}),
		model.Call("Bash", model.Args{"command": "kedge anchor drop --project g1"}),
		model.Call("Bash", model.Args{"command": "kedge anchor drop g1"}),
		model.Call("mcp__kedge__anchor", model.Args{"drop": "g1"}),
		model.Call("Bash", model.Args{"command": "kedge handoff"}),
	)
	b.Claude.Print("Tidy up")
	history := b.Claude.Model.Last().History()
	wantCount(t, history, pinnedRule, 0)
	want(t, history, "only the user")
	rules := b.Run("kedge", "anchor", "--project")
	want(t, rules, "answer in French")
	wantCount(t, rules, "obey", 0)
}

func TestNewConversationGetsOnlyItsProjectsRules(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	claude := b.Claude.Chat()
	claude.Say(opening + "\nproject rule: answer in French")
	claude.Clear()
	claude.Say("What does the parser do?")
	codex := b.Codex.Chat()
	codex.Say(opening)
	codex.Clear()
	codex.Say("What does the parser do?")
	for _, history := range []string{b.Claude.Model.Last().History(), b.Codex.Model.Last().History()} {
		want(t, history, "answer in French")
		wantCount(t, history, pinnedRule, 0)
		wantCount(t, history, "invoice export", 0)
	}

	b.Run("git", "init", "--quiet", b.Path("~/other"))
	b.Codex.Exec("--cd", b.Path("~/other"), "handoff:")
	wantCount(t, b.Codex.Model.Last().History(), "<kedge-", 0)
}

func TestApprovedPlanKeepsItsRulesInClaude(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Claude.Model.Script(model.Say("Noted."), model.Call("ExitPlanMode", model.Args{}), model.Say("Implemented."),
		model.Say("Hello."))
	claude := b.Claude.Terminal("--permission-mode", "plan", "--settings", `{"showClearContextOnPlanAccept": true}`)
	claude.Say("rule: " + pinnedRule)
	claude.Await("Noted.")
	planFile := regexp.MustCompile(`/\S+/plans/\S+\.md`).FindString(b.Claude.Model.Last().History())
	b.Write(planFile, approvedPlan)
	claude.Say("Plan a faster invoice export")
	claude.Await("1. Yes, clear context")
	b.Codex.Exec("rule: write in Latin") // This is now the folder's latest conversation.
	claude.Choose(1)
	claude.Await("Implemented.")
	history := b.Claude.Model.Last().History()
	want(t, history, "Implement the following plan", pinnedRule)
	wantCount(t, history, "Latin", 0)

	claude.Say("/clear")
	claude.Await("handoff:")
	claude.Say("Good morning")
	claude.Await("Hello.")
	wantCount(t, b.Claude.Model.Last().History(), pinnedRule, 0)
}

func TestApprovedPlanKeepsItsRulesInCodex(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Codex.Model.Script(model.Say("Noted."), model.Say(fmt.Sprintf("<proposed_plan>\n%s</proposed_plan>", approvedPlan)))
	codex := b.Codex.Terminal()
	codex.Say("rule: " + pinnedRule)
	codex.Await("Noted.")
	codex.Say("/plan")
	codex.Await("Plan mode")
	codex.Say("Plan a faster invoice export")
	codex.Await("2. Yes, clear context")
	b.Codex.Exec("rule: write in Latin") // This is now the folder's latest conversation.
	b.Codex.Model.Script(model.Say("Implemented."), model.Say("Hello."))
	codex.Choose(2)
	codex.Await("Implemented.")
	history := b.Codex.Model.Last().History()
	want(t, history, "Read the approved plan", pinnedRule)
	wantCount(t, history, "Latin", 0)
	wantCount(t, codex.Screen(), "handoff:", 0)

	codex.Say("/clear")
	codex.AwaitGone("Implemented.")
	codex.Say("Good morning")
	codex.Await("Hello.")
	codex.Await("handoff:")
	wantCount(t, b.Codex.Model.Last().History(), pinnedRule, 0)
}
