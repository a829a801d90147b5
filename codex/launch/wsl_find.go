package launch

import (
	"context"
	_ "embed" // the script that runs inside WSL
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kedge/state"
)

//go:embed wsl_find.sh
var findScript string

// trustFor is how long a search stands. An older Codex may still be where it was after an upgrade.
const trustFor = 10 * time.Minute

// An installation is a Codex inside WSL, with what the user's profile sets up for it.
type installation struct {
	Path string
	Env  []string // HOME, PATH and other paths

	// private are keys, proxies and the like. They go in no file and on no command line.
	private []string
}

// A finder looks for Codex in one distro. It reads the user's profile so that
// jobs need not: a profile may be slow, print, or read the task from stdin.
type finder struct {
	distro, bin string
	cache       string // "": none
}

func newFinder(cacheDir, distro, bin string) finder {
	f := finder{distro: distro, bin: bin}
	if cacheDir != "" {
		f.cache = filepath.Join(cacheDir, "wsl-"+state.Hash(distro+" "+bin)+".json")
	}
	return f
}

func (f finder) forget() { _ = os.Remove(f.cache) }

// cached returns what the last search found, if that was a moment ago.
func (f finder) cached() (codex installation, ok bool) {
	info, err := os.Stat(f.cache)
	if err != nil || time.Since(info.ModTime()).Abs() >= trustFor {
		return codex, false
	}
	data, _ := os.ReadFile(f.cache)
	err = json.Unmarshal(data, &codex)
	return codex, err == nil && strings.HasPrefix(codex.Path, "/")
}

func (f finder) find(ctx context.Context) (installation, error) {
	codex, ok := f.cached()
	if ok {
		return codex, nil
	}
	report, err := wslOutput(ctx, wslScript(f.distro, findScript, nil, f.bin))
	if err != nil {
		return codex, err
	}
	codex, complete := parseInstallation(string(report))
	switch {
	case !complete:
		return codex, fmt.Errorf("the search for Codex in WSL (%s) was cut short; check that `wsl -d %[1]s` opens a shell", f.distro)
	case codex.Path == "":
		return codex, errNoCodex
	case f.cache != "" && len(codex.private) == 0:
		data, _ := json.Marshal(codex)
		_ = os.MkdirAll(filepath.Dir(f.cache), 0o700)
		_ = os.WriteFile(f.cache, data, 0o600) // a torn file only costs another search
	}
	return codex, nil
}

// parseInstallation reads what wsl_find.sh prints.
func parseInstallation(report string) (codex installation, complete bool) {
	before, rest, _ := strings.Cut(report, "kedge:profile\x00")
	_, rest, _ = strings.Cut(rest, "\x00kedge:found\x00")
	rest, _, complete = strings.Cut(rest, "\x00kedge:end\x00")
	inherited := strings.Split(before, "\x00")
	items := strings.Split(rest, "\x00")
	if strings.HasPrefix(items[0], "/") {
		codex.Path = items[0]
	}
	for _, pair := range items[1:] {
		name, value, _ := strings.Cut(pair, "=")
		setByShell := name == "PWD" || name == "OLDPWD" || name == "_"
		switch {
		case name == "HOME", name == "PATH":
			codex.Env = append(codex.Env, pair)
		case !isVariable(name), value == "", setByShell, slices.Contains(inherited, pair):
			// The profile has not set it.
		case name != "CODEX_HOME" && isPrivate(name):
			codex.private = append(codex.private, pair)
		case value[0] == '/' && name == strings.ToUpper(name):
			codex.Env = append(codex.Env, pair)
		}
	}
	return codex, complete
}

func isVariable(name string) bool {
	return name != "" && name[0] > '9' && !strings.ContainsFunc(strings.ToUpper(name), func(r rune) bool {
		return r != '_' && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

// isPrivate reports whether Codex may need the variable to reach a model or an MCP server.
func isPrivate(name string) bool {
	privateParts := []string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PROXY", "CODEX", "OPENAI", "AWS_", "AZURE_"}
	return slices.ContainsFunc(privateParts, func(part string) bool {
		return strings.Contains(strings.ToUpper(name), part)
	})
}
