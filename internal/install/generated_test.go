package install

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

var update = flag.Bool("update", false, "write the generated files")

// whenMissing says what to do if kedge is not on PATH. A plugin has one command
// for every shell: sh stops after the eval, and PowerShell gets past it by the trap.
const whenMissing = `eval 'command -v kedge >/dev/null || cat "$CLAUDE_PLUGIN_ROOT/hooks/missing.json"; exit'; trap {continue}; ` +
	`Invoke-Expression 'if (-not (Get-Command kedge -ErrorAction Ignore)) { Get-Content -LiteralPath "$env:CLAUDE_PLUGIN_ROOT/hooks/missing.json" }'`

// onPath spells kedge as a name for the shell to find.
func onPath(h host.Host, server string) spelling {
	return spelling{host: h, command: shellCommand("kedge"), server: server}
}

func exampleHooks(h host.Host) string {
	f := hooksFile{document: inMemory("")}
	f.subscribe(processWiring(h), onPath(h, ""))
	return f.Text()
}

// pluginHooks differs between the hosts, since each has its own name for the server and its own fields.
func pluginHooks(h host.Host, server string) string {
	f := hooksFile{document: inMemory("")}
	f.subscribe(residentWiring(h), onPath(h, server))
	f.set(confedit.Place{"hooks", host.SessionStart, 0, "hooks", 1}, handler{
		Type:    commandHandler,
		Command: whenMissing,
		Timeout: 10,
	})
	return f.Text()
}

func pluginServer() string {
	server := codexServerDefaults()
	server["command"] = "kedge"
	server["args"] = []string{"mcp"}
	server["env_vars"] = forwarded()
	d := inMemory("")
	d.set(confedit.Place{"mcpServers", serverName}, server)
	return d.Text()
}

// codexManifest is Claude Code's manifest, pointed at Codex's hooks.
func codexManifest(t *testing.T) string {
	manifest, err := os.ReadFile("../../plugin/.claude-plugin/plugin.json")
	check(t, err)
	d := inMemory(string(manifest))
	d.set(confedit.Place{"hooks"}, "./hooks/codex.json")
	return d.Text()
}

func TestGeneratedFilesMatchTheWiring(t *testing.T) {
	for name, want := range map[string]string{
		"hooks.json.example":               exampleHooks(host.Codex),
		"plugin/hooks/by-hand.json":        exampleHooks(host.Claude),
		"plugin/hooks/hooks.json":          pluginHooks(host.Claude, claudePluginServer),
		"plugin/hooks/codex.json":          pluginHooks(host.Codex, serverName),
		"plugin/.mcp.json":                 pluginServer(),
		"plugin/.codex-plugin/plugin.json": codexManifest(t),
	} {
		path := filepath.Join("../..", name)
		if *update {
			check(t, os.MkdirAll(filepath.Dir(path), 0o755))
			check(t, os.WriteFile(path, []byte(want), 0o644))
		}
		if got, _ := os.ReadFile(path); string(got) != want || want == "" {
			t.Errorf("%s is out of date; run `go test ./internal/install -update`", name)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
