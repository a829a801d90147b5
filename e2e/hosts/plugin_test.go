//go:build hosts && linux

package hosts

import (
	"os"
	"testing"
)

// marketplace copies the plugin and its marketplace, and nothing else of the source.
func marketplace(b *box) string {
	dir := b.Path("~/marketplace")
	for _, part := range []string{"/.claude-plugin", "/plugin"} {
		check(b.t, os.CopyFS(dir+part, os.DirFS("../.."+part)))
	}
	return dir
}

func TestPluginIsValid(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	dir := marketplace(b)
	for _, path := range []string{dir, dir + "/plugin"} {
		want(t, b.Run("claude", "plugin", "validate", "--strict", path), "Validation passed")
	}
}

func TestPluginWorksInBothHostsWithItsSourceGone(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	// Neither host takes a file:// URL, so git is told to read this one from a folder.
	const url = "https://git.invalid/kedge.git"
	dir := marketplace(b)
	b.Write("~/.gitconfig", "[user]\nname = test\nemail = test@example.invalid\n[url \"file://"+dir+"\"]\ninsteadOf = "+url+"\n")
	b.Run("sh", "-c", `cd "$0" && git init --quiet && git add . && git commit --quiet --message=plugin`, dir)
	b.Env = append(b.Env, "KEDGE_HOME="+b.Path("~/store"))
	b.Run("claude", "plugin", "marketplace", "add", url)
	b.Run("claude", "plugin", "install", "kedge@kedge")
	b.Run("codex", "plugin", "marketplace", "add", url)
	b.Run("codex", "plugin", "add", "kedge@kedge")
	check(t, os.RemoveAll(dir))
	want(t, b.doctor("kedge", false), "11 of kedge's hooks are untrusted")

	want(t, b.Run("kedge", "install", "codex", "claude", "--yes", "--trust"), "Claude Code has the plugin", "Codex now trusts")
	wantCount(t, b.Read("~/.codex/hooks.json")+b.Read("~/.claude/settings.json"), "UserPromptSubmit", 0)
	works(b, "mcp__plugin_kedge_kedge")
	want(t, b.doctor("kedge", true), "codex     the hooks last ran", "claude    the hooks last ran")

	// Without the binary it says what to do.
	check(t, os.Rename(b.Bin+"/kedge", b.Path("~/kedge")))
	want(t, b.Run("claude", "--print", "hello", "--verbose", "--output-format", "stream-json"), "kedge program is not on PATH")
	chat := b.Codex.Chat()
	chat.call("turn/start", object{"threadId": chat.Thread, "input": []object{{"type": "text", "text": "hello"}}})
	want(t, chat.await(`params.run.entries.#(kind=="warning").kind`, "warning").Raw, "kedge program is not on PATH")
	chat.Close()
	want(t, b.doctor(b.Path("~/kedge"), false), "the plugin runs kedge by name")
	check(t, os.Rename(b.Path("~/kedge"), b.Bin+"/kedge"))

	b.Run("claude", "plugin", "uninstall", "kedge@kedge")
	b.Run("codex", "plugin", "remove", "kedge@kedge")
	isGone(b)
}
