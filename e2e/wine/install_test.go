//go:build wine && windows

package wine

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

func TestInstalledCommandsRun(t *testing.T) {
	b := newBox(t)
	b.kedge = b.install(b.kedge, `下载 (1)\kedge.exe`)
	const settings = "\ufeff{\r\n  \"model\": \"opus\"\r\n}\r\n"
	claudeFile := b.write(`.claude\settings.json`, settings)
	b.run("", "install", "codex", "claude", "--yes")
	hook := func(file string) gjson.Result {
		data, err := os.ReadFile(file)
		check(t, err)
		return gjson.Get(strings.TrimPrefix(string(data), "\ufeff"), "hooks.UserPromptSubmit.0.hooks.0")
	}

	// Codex hands its line to a shell.
	line := hook(filepath.Join(b.home, `.codex\hooks.json`)).Get("command").Str
	contains(t, line, "A B (x)", "工具")
	shell := b.command(b.prompt("rule: by cmd"), `C:\windows\system32\cmd.exe`)
	shell.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /C "` + line + `"`}
	contains(t, b.expect(0, shell), "by cmd")

	// Claude Code starts the program itself.
	entry := hook(claudeFile)
	direct := b.command(b.prompt("rule: with no shell"), entry.Get("command").Str)
	for _, arg := range entry.Get("args").Array() {
		direct.Args = append(direct.Args, arg.Str)
	}
	contains(t, b.expect(0, direct), "with no shell")

	contains(t, b.expect(1, b.command("", b.kedge, "doctor")), "untrusted", "the hooks' program runs",
		"the MCP server answers", "in WSL (Ubuntu): codex-cli")

	// Windows does not let a running program be deleted.
	b.expect(0, b.command("", direct.Path, "uninstall", "--yes"))
	if data, _ := os.ReadFile(claudeFile); string(data) != settings {
		t.Errorf("Claude Code's settings are now %q", data)
	}
	if _, err := os.Stat(direct.Path); err == nil {
		t.Error("the program is still installed")
	}
}
