//go:build hosts && linux

package hosts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
)

// awkward is a folder name that breaks a command which is quoted wrongly.
const awkward = "A B (x) 工具"

// awkwardBox is a box whose home has an awkward name, and whose kedge is in a download folder, not on PATH.
func awkwardBox(t *testing.T) (b *box, kedge string) {
	t.Parallel()
	b = newBox(t)
	home := filepath.Join(b.Home, awkward)
	check(t, os.Mkdir(home, 0o700))
	check(t, os.Rename(b.Path("~/.codex"), home+"/.codex"))
	b.Home = home
	b.Env = append(b.Env, "HOME="+home)
	kedge = b.Path("~/kedge")
	check(t, os.Rename(b.Bin+"/kedge", kedge))
	return b, kedge
}

// doctor returns the report, and checks whether it counts as healthy.
func (b *box) doctor(kedge string, healthy bool) string {
	b.t.Helper()
	report, err := b.Command(kedge, "doctor").Output()
	if (err == nil) != healthy {
		b.t.Errorf("doctor: %v\n%s", err, report)
	}
	return string(report)
}

// works checks that the reminder reaches each host's model, and that each can delegate.
// Codex starts without an MCP server that is slow, so the call comes in a second turn.
func works(b *box, claudeServer string) {
	b.t.Helper()
	codex := b.Codex.Chat()
	codex.Say("Have Codex add an index\nrule: " + pinnedRule)
	wantCount(b.t, b.Codex.Model.Last().History(), reminderTag, 1)
	want(b.t, b.Codex.Model.Last().History(), "delegate/SKILL.md")
	eventually(b.t, "kedge's tools in Codex", func() bool {
		codex.Say("go on")
		return strings.Contains(b.Codex.Model.Last().Tools(), "wsl_codex")
	})
	b.Codex.Model.Script(codexCalls("wsl_codex", model.Args{"task": task}), model.Say(answer))
	codex.Say("now")
	want(b.t, b.Codex.Model.Last().News(), answer)
	codex.Close()
	requests := b.Codex.Model.Requests()
	want(b.t, requests[len(requests)-2].News(), task, pinnedRule) // so the server shares the hooks' store

	claude := b.Claude.Chat("--allowedTools", claudeServer)
	claude.Say("Have Codex add an index\nrule: " + pinnedRule)
	wantCount(b.t, b.Claude.Model.Last().History(), reminderTag, 1)
	want(b.t, b.Claude.Model.Last().History()+b.Claude.Model.Last().Tools(), "plan-reviewer", "Hand a task to Codex and report")
	b.Claude.Model.Script(model.Call(claudeServer+"__wsl_codex", model.Args{"task": task}))
	b.Codex.Model.Script(model.Say(answer))
	claude.Say("now")
	want(b.t, b.Codex.Model.Last().History(), task, pinnedRule)
	want(b.t, b.Claude.Model.Last().News(), answer)
	claude.Close()
}

// isGone checks that nothing of kedge reaches a model or touches the store.
func isGone(b *box) {
	b.t.Helper()
	store := b.Path("~/unused")
	b.Env = append(b.Env, "KEDGE_HOME="+store)
	b.Codex.Exec("Have Codex add an index")
	b.Claude.Print("Have Codex add an index")
	for _, last := range []model.Request{b.Codex.Model.Last(), b.Claude.Model.Last()} {
		for _, trace := range []string{reminderTag, "wsl_codex", "kedge-delegate", "kedge:delegate"} {
			wantCount(b.t, last.History()+last.Tools(), trace, 0)
		}
	}
	if exists(store) {
		b.t.Error("a hook has run")
	}
}

func TestInstallIsAllThatItTakes(t *testing.T) {
	b, kedge := awkwardBox(t)
	want(t, b.Run(kedge, "install", "codex", "claude", "--yes", "--trust"), "Codex now trusts kedge's 10 hooks")
	check(t, os.Remove(kedge))
	kedge = b.Path("~/.local/bin/kedge")
	works(b, "mcp__kedge")
	want(t, b.doctor(kedge, true), "all 10 hooks are trusted", "codex     the hooks last ran", "claude    the hooks last ran")
	b.Run(kedge, "uninstall", "--yes")
	isGone(b)
}

func TestInstalledServerServesCodexExecWithItsProvidersKey(t *testing.T) {
	b, kedge := awkwardBox(t)
	config := strings.Replace(b.Read("~/.codex/config.toml"), `experimental_bearer_token = "dummy-key"`, `env_key = "RELAY_KEY"`, 1)
	check(t, os.RemoveAll(b.Path("~/.codex")))
	b.Write("~/elsewhere/config.toml", config)
	b.Env = append(b.Env, "RELAY_KEY=dummy-key", "CODEX_HOME="+b.Path("~/elsewhere"), "KEDGE_HOME="+b.Path("~/store"))
	b.Run(kedge, "install", "codex", "--yes", "--trust")

	b.Codex.Model.Script(codexCalls("wsl_codex", model.Args{"task": task}), model.Say(answer))
	b.Codex.Exec("-c", "mcp_servers.kedge.required=true", opening)
	want(t, b.Codex.Model.Last().News(), answer)
	want(t, b.Run(kedge, "jobs"), "done")
}

func TestTrustIsOnlyKedgesAndOthersKeepTheirs(t *testing.T) {
	b, kedge := awkwardBox(t)
	const hooksFile = "~/.codex/hooks.json"
	hook := func(mark string) string { return `{"hooks": [{"type": "command", "command": "echo ` + mark + `"}]}` }
	b.Write(hooksFile, `{"hooks": {"UserPromptSubmit": [`+hook("EARLIER")+`]}}`)
	b.Codex.TrustHooks()
	b.Write(hooksFile, strings.Replace(b.Read(hooksFile), "]}]", "]}, "+hook("UNREVIEWED")+"]", 1))
	windows := "\ufeff" + strings.ReplaceAll(b.Read("~/.codex/config.toml"), "\n", "\r\n")
	b.Write("~/.codex/config.toml", windows)

	b.Run(kedge, "install", "codex", "--yes")
	want(t, b.doctor(kedge, false), "10 of kedge's hooks are untrusted", "--trust")
	b.Run(kedge, "install", "codex", "--yes", "--trust")
	if config := b.Read("~/.codex/config.toml"); !strings.HasPrefix(config, windows) {
		t.Errorf("the user's part of config.toml has changed:\n%q", config)
	}

	// An upgrade, while the old kedge serves a conversation.
	chat := b.Codex.Chat()
	chat.Say("hello")
	wantCount(t, b.Codex.Model.Last().History(), "EARLIER", 1)
	wantCount(t, b.Codex.Model.Last().History(), "UNREVIEWED", 0)
	newer := b.Path("~/newer")
	check(t, os.WriteFile(newer, []byte(b.Read(kedge)+"newer"), 0o700))
	want(t, b.Run(newer, "install", "codex", "--yes"), "a copy of this program")
	chat.Say("ask codex")
	want(t, b.Codex.Model.Last().News(), reminderTag)
	chat.Close()
	want(t, b.doctor(kedge, true), "all 10 hooks are trusted")

	// A hook that stands after kedge's must not move.
	end := `"timeout":10}]}]`
	before, after, _ := strings.Cut(b.Read(hooksFile), end)
	b.Write(hooksFile, before+strings.TrimSuffix(end, "]")+", "+hook("LATER")+"]"+after)
	b.Codex.TrustHooks()
	b.Run(kedge, "uninstall", "--yes")
	b.Codex.Exec("ask codex")
	want(t, b.Codex.Model.Last().History(), "EARLIER", "LATER")
	wantCount(t, b.Codex.Model.Last().History(), reminderTag, 0)
	wantCount(t, b.Read(hooksFile)+b.Read("~/.codex/config.toml"), "bin/kedge", 0)
}

func TestInstallTellsWhenCodexDropsTheHooksFile(t *testing.T) {
	b, kedge := awkwardBox(t)
	b.Write("~/.codex/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "Command", "command": "true"}]}]}}`)
	out, err := b.Command(kedge, "install", "codex", "--yes").CombinedOutput()
	if err == nil {
		t.Error("install reported success")
	}
	want(t, string(out), "none of kedge's hooks is loaded", "Command")
	want(t, b.doctor(kedge, false), "none of kedge's hooks is loaded")
}

func TestInstallWithProxy(t *testing.T) {
	b, kedge := awkwardBox(t)
	before := b.Read("~/.codex/config.toml")
	b.Env = append(b.Env, "KEDGE_PROXY_LISTEN="+strings.TrimPrefix(b.Claude.Model.URL, "http://")) // taken
	b.Run(kedge, "install", "codex", "--yes", "--trust", "--proxy")
	wantCount(t, b.Read("~/.codex/config.toml"), b.Codex.Model.URL, 0)
	b.Codex.Exec("ask codex")
	want(t, b.Codex.Model.Last().History(), reminderTag)
	want(t, b.doctor(kedge, true), "proxy     serves Codex on")

	b.Run(kedge, "uninstall", "--yes")
	if after := b.Read("~/.codex/config.toml"); !strings.HasPrefix(after, before) {
		t.Errorf("config.toml is now:\n%s", after)
	}
	isGone(b)
}

func TestDoctorGivesAHostsOwnReasonForIgnoringItsSettings(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	const settings = "~/.claude/settings.json"
	const config = "~/.codex/config.toml"
	good := b.Read(settings)
	for mistake, reason := range map[string]string{
		`{"cleanupPeriodDays":0,` + good[1:]: "cleanupPeriodDays: Number must be greater than 0",
		strings.Replace(good, `"PreToolUse": [`, `"PreToolUse": [{"type":"command","command":"true"},`, 1): "must be an array of hook entries",
	} {
		b.Write(settings, mistake)
		want(t, b.doctor("kedge", false), "Claude Code ignores the whole of", reason)
	}
	b.Write(settings, strings.Replace(good, `"Bash"`, `"Bash","skipped("`, 1))
	b.doctor("kedge", true)

	b.Write(config, "approval_policy = 'nope'\n"+b.Read(config))
	report := b.doctor("kedge", false)
	want(t, report, "Codex cannot load its settings", "unknown variant `nope`")
	wantCount(t, report, "untrusted, and", 0)
	wantCount(t, report, "logged in", 0)
}

func TestClaudeNeedNotAskAboutTheAnchor(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Claude.Model.Script(calls("anchor", model.Args{"decision": "use one table"}))
	b.Claude.Print("go on", "--permission-mode", "default")
	want(t, b.Claude.Model.Last().News(), anchorTag, "use one table")
}
