package hooks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kedge/internal/prompt"
)

// remind tells the model how to reach Codex, the first time that the user names it.
func (s *step) remind(p prompt.Prompt) {
	keyword := s.settings.Reminder.Keyword
	switch {
	case !s.settings.Reminder.Enabled:
		s.explain("no reminder: reminder.enabled is off")
	case s.session.Reminded:
		s.explain("no reminder: it was given earlier")
	case !p.Mentions(keyword):
		s.explain("no reminder: the user did not say %q", keyword)
	default:
		s.session.Reminded = true
		s.inject("reminder", fmt.Sprintf("the user first said %q", keyword), s.reminder())
	}
}

func (s *step) reminder() string {
	text := s.localize(
		"When the user wants Codex to do something in a separate run, the `wsl_codex` tool is the way to start one.",
		"用户想让 Codex 另起一次运行来做某事时，用 `wsl_codex` 工具启动。")
	if s.Host.ShellStartsCodex {
		text = s.localize(
			"Work that the user wants Codex to do goes to the `wsl_codex` tool.",
			"用户想让 Codex 做的事，交给 `wsl_codex` 工具。")
	}
	text += s.localize(
		" It attaches this conversation's rules and returns Codex's answer. Codex only reads unless `write` is true.",
		"它会附上本对话的规则，并返回 Codex 的回答。除非 `write` 为 true，Codex 只读不写。")
	if s.Host.ShellStartsCodex {
		text += s.localize(
			"\nWhere that tool is missing, this command does the same (--write allows edits; --background suits long work):\n",
			"\n没有该工具时，下面的命令效果相同（--write 允许改文件；耗时长的任务加 --background）：\n") +
			shellName() + " delegate - <<'TASK'\n" + s.localize("what Codex should do", "要 Codex 做的事") + "\nTASK"
	}
	return "<kedge-reminder>\n" + text + "\n</kedge-reminder>"
}

// shellName is how sh, or Git Bash on Windows, finds this very program.
func shellName() string {
	self, err := os.Executable()
	if err != nil {
		return "kedge"
	}
	if found, err := exec.LookPath("kedge"); err == nil && found == self {
		return "kedge"
	}
	self = filepath.ToSlash(self)
	if strings.Trim(strings.ToLower(self), "abcdefghijklmnopqrstuvwxyz0123456789/:._-") == "" {
		return self
	}
	return "'" + strings.ReplaceAll(self, "'", `'\''`) + "'"
}
