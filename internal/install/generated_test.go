package install

import (
	"flag"
	"os"
	"strings"
	"testing"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

var update = flag.Bool("update", false, "write the generated files")

// whenMissing says what to do if kedge is not on PATH. A plugin has one command
// for every shell: sh stops after the eval, and PowerShell gets past it by the trap.
const whenMissing = `eval 'command -v kedge >/dev/null || cat "$CLAUDE_PLUGIN_ROOT/hooks/missing.json"; exit'; trap {continue}; ` +
	`Invoke-Expression 'if (-not (Get-Command kedge -ErrorAction Ignore)) { Get-Content -LiteralPath "$env:CLAUDE_PLUGIN_ROOT/hooks/missing.json" }'`

// sharedWiring serves both hosts. Each skips the events and tools that it does not have.
func sharedWiring() []host.Wire {
	both := host.Claude
	both.ProgressTools += "|" + host.Codex.ProgressTools
	return both.Wiring()
}

func TestGeneratedFilesMatchTheWiring(t *testing.T) {
	hooks := func(wiring []host.Wire, command string) hooksFile {
		f := hooksFile{document: inMemory("")}
		f.subscribe(wiring, handler{Command: command})
		return f
	}
	shared := hooks(sharedWiring(), "kedge hook")
	shared.set(confedit.Place{"hooks", host.SessionStart, 0, "hooks", 1}, newGroup(host.Claude.Wiring()[0], handler{Command: whenMissing}).Hooks[0])
	server := codexServerDefaults()
	server["command"], server["args"], server["env_vars"] = "kedge", []string{"mcp"}, forwarded()

	servers := inMemory("")
	servers.set(confedit.Place{"mcpServers", "kedge"}, server)

	for path, want := range map[string]string{
		"../../hooks.json.example":      hooks(host.Codex.Wiring(), codexCommand("kedge")).Text(),
		"../../plugin/hooks/hooks.json": shared.Text(),
		"../../plugin/.mcp.json":        servers.Text(),
	} {
		if *update {
			check(t, os.WriteFile(path, []byte(want), 0o644))
		}
		if got, _ := os.ReadFile(path); string(got) != want || !strings.Contains(want, "kedge") {
			t.Errorf("%s is out of date; run `go test ./internal/install -update`", path)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
