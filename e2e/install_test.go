package e2e

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func (b *box) home(name string) string { return filepath.Join(b.dir, "home", name) }

func (b *box) readHome(name string) string {
	data, _ := os.ReadFile(b.home(name))
	return string(data)
}

func TestAKilledInstallerLeavesWholeFiles(t *testing.T) {
	b := newBox(t)
	random := rand.New(rand.NewPCG(*seed, 0))
	original := map[string]string{
		".codex/config.toml":    "model = 'x' # mine\r\n",
		".codex/hooks.json":     `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`,
		".claude/settings.json": "{\n\t\"hooks\": {}\n}",
		".claude.json":          `{"history": "` + strings.Repeat("x", 100_000) + `"}`,
	}
	for name, text := range original {
		check(t, os.MkdirAll(filepath.Dir(b.home(name)), 0o700))
		check(t, os.WriteFile(b.home(name), []byte(text), 0o600))
	}
	start := time.Now()
	b.run("", "install", "--yes")
	span := time.Since(start)
	installed := map[string]string{}
	for name := range original {
		installed[name] = b.readHome(name)
	}

	for killed := 0; killed < *kills && !t.Failed(); {
		if !killAfter(t, b.command("", []string{"install", "uninstall"}[random.IntN(2)], "--yes"), random, span) {
			killed++
		}
		for name, text := range original {
			if now := b.readHome(name); now != text && now != installed[name] {
				t.Errorf("%s is neither as before nor as after: %.300q", name, now)
			}
		}
	}
	b.run("", "install", "--yes")
	b.run("", "uninstall", "--yes")
	for name, text := range original {
		if now := b.readHome(name); now != text {
			t.Errorf("%s ends as %.300q", name, now)
		}
	}
	for _, name := range []string{".local", ".codex/skills", ".claude/agents"} {
		if _, err := os.Stat(b.home(name)); err == nil {
			t.Errorf("%s is left over", name)
		}
	}
}

func inFolder(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func TestAReleaseFromACloneWorksWithTheCloneGone(t *testing.T) {
	b := newBox(t)
	origin := b.dir + "/origin.git"
	clone := b.dir + "/clone"
	dist := b.dir + "/dist"
	inFolder(t, b.dir, "git", "init", "--quiet", "--bare", origin)
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message=source"}} {
		inFolder(t, "..", "git",
			append([]string{"--git-dir=" + origin, "--work-tree=.", "-c", "user.name=test", "-c", "user.email=test@example.invalid"},
				args...)...)
	}
	inFolder(t, b.dir, "git", "clone", "--quiet", "file://"+origin, clone)
	archive := strings.TrimSpace(inFolder(t, clone, "go", "run", "./internal/release", "-o", dist, runtime.GOOS+"/"+runtime.GOARCH))
	check(t, os.RemoveAll(clone))

	data, err := os.ReadFile(archive)
	check(t, err)
	contains(t, inFolder(t, dist, "cat", "checksums.txt"), fmt.Sprintf("%x  %s\n", sha256.Sum256(data), filepath.Base(archive)))
	inFolder(t, dist, "tar", "-xzf", archive)
	unpacked := strings.TrimSuffix(archive, ".tar.gz")
	version := gjson.Get(inFolder(t, unpacked, "cat", "plugin/.claude-plugin/plugin.json"), "version").Str

	sh := func(stdin, line string) string {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = b.dir
		cmd.Env = b.env
		cmd.Stdin = strings.NewReader(stdin)
		out, err := cmd.Output()
		check(t, err)
		return string(out)
	}
	sh("", "dist/*/kedge install codex --yes && rm -r dist")
	contains(t, sh("", "home/.local/bin/kedge --version"), "kedge version "+version+"\n")
	hook := gjson.Get(b.readHome(".codex/hooks.json"), "hooks.UserPromptSubmit.0.hooks.0.command").Str
	contains(t, sh(b.event("one", "UserPromptSubmit", fields{"prompt": "ask codex"}), hook), "wsl_codex")
}
