//go:build wine && windows

package wine

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudesLimitsReachWSLInItsOwnPaths(t *testing.T) {
	b := newBox(t)
	b.write(`.ssh\id`, "secret")
	b.write(`项目 1\app\.env`, "secret")
	b.write(`项目 1\locked\file`, "kept")
	b.write(`.claude\settings.json`, `{"permissions":{"deny":["Read(~/.ssh/**)"]}}`)
	fromRoot := "//c/" + filepath.ToSlash(b.project[len(`C:\`):])
	b.write(`项目 1\.claude\settings.json`, fmt.Sprintf(`{"permissions":{"deny":["Read(./.env)", "Edit(%s/locked/**)"]}}`, fromRoot))

	b.env = append(b.env, "CLAUDE_CODE_SESSION_ID=one")
	event, err := json.Marshal(map[string]any{
		"session_id": "one", "hook_event_name": "PreToolUse", "cwd": b.project, "permission_mode": "acceptEdits",
		"tool_name": "Bash", "tool_input": map[string]string{"command": "kedge delegate --write edit"},
	})
	check(t, err)
	b.run(string(event), "hook", "--host", "claude")
	b.run("", "delegate", "--write", "fake: record seen")

	const home = "/A B (x)/工具"
	seen := b.read("seen")
	contains(t, seen, home+`/项目 1"="write"`, home+`/项目 1/app/.env"="deny"`, home+`/项目 1/locked"="read"`,
		home+`/.ssh"="deny"`, home+`/AppData/Local/kedge"="deny"`, os.Getenv("FAKEWSL_HOME")+`/.ssh"="deny"`)
	if strings.Contains(seen, `"C:/`) {
		t.Errorf("a Windows path is left in:\n%s", seen)
	}
}
