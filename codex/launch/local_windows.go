package launch

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// localCommand keeps cmd.exe, which would read the arguments as a script, out of
// the way where it can: for npm's codex.cmd it starts what that file would start.
func localCommand(path string, args []string) (*exec.Cmd, error) {
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".cmd" && ext != ".bat" {
		return exec.Command(path, args...), nil
	}
	dir := filepath.Dir(path)
	script := filepath.Join(dir, `node_modules\@openai\codex\bin\codex.js`)
	if _, err := os.Stat(script); err == nil && strings.EqualFold(filepath.Base(path), "codex.cmd") {
		for _, name := range []string{filepath.Join(dir, "node.exe"), "node.exe"} {
			if node, err := exec.LookPath(name); err == nil {
				return exec.Command(node, append([]string{script}, args...)...), nil
			}
		}
	}
	return batchCommand(path, args)
}

// batchCommand runs any other batch file, such as pnpm's or the user's own.
// Within quotes only % and line breaks mean anything to cmd.exe, and a doubled
// quote leaves it within them while the program reads one quote.
func batchCommand(path string, args []string) (*exec.Cmd, error) {
	var line strings.Builder
	for _, arg := range append([]string{path}, args...) {
		if strings.ContainsAny(arg, "%\r\n") {
			return nil, fmt.Errorf("%s is a batch file, which would garble %q; set codex.bin to the path of codex.exe", path, arg)
		}
		for part := range strings.SplitSeq(arg, `"`) {
			// Backslashes before a quote count in pairs.
			line.WriteString(`"` + part + part[len(strings.TrimRight(part, `\`)):] + `"`)
		}
		line.WriteString(" ")
	}
	cmd := exec.Command(filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), `System32\cmd.exe`))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:off /s /c "` + line.String() + `"`}
	return cmd, nil
}
