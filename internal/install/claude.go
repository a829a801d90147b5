package install

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

const (
	claudeFolderVariable = "CLAUDE_CONFIG_DIR"
	claudeSettingsName   = "settings.json"
)

// claudeTarget keeps hooks and permissions in settings.json, and the MCP server in .claude.json.
type claudeTarget struct{ dir, stateDir string }

func newClaude(home string) claudeTarget {
	return claudeTarget{
		dir:      folderFrom(claudeFolderVariable, filepath.Join(home, ".claude")),
		stateDir: folderFrom(claudeFolderVariable, home),
	}
}

func (claudeTarget) host() host.Host { return host.Claude }

func (t claudeTarget) folder() string { return t.dir }

func (t claudeTarget) ownFiles() []ownFile { return slices.Concat(skillsIn(t.dir), agentsIn(t.dir)) }

func (t claudeTarget) settingsPath() string { return filepath.Join(t.dir, claudeSettingsName) }

func (t claudeTarget) settings(p *Plan) hooksFile {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM) // Windows PowerShell saves files so.
	return hooksFile{document: p.open(t.settingsPath(), confedit.JSON{}, unicode.UTF8BOM, utf16)}
}

// server opens a file that also holds megabytes of history.
func (t claudeTarget) server(p *Plan) serverEntry {
	const key = "mcpServers"
	file := p.open(filepath.Join(t.stateDir, ".claude.json"), confedit.JSON{Only: key}, unicode.UTF8BOM)
	return serverEntry{document: file, at: confedit.Place{key, serverName}, expands: true}
}

func (t claudeTarget) wire(p *Plan) {
	settings := t.settings(p)
	settings.makeReadable()
	wiring := p.wiringFor(host.Claude, "")
	settings.subscribe(wiring, spelling{host.Claude, settings.command(Command{Program: p.Program}), serverName})
	allowTools(settings.document, serverName)
	t.server(p).register(p.Program)
	p.put(t.ownFiles())
}

func (t claudeTarget) wireBesidePlugin(p *Plan) {
	allowTools(t.settings(p).document, claudePluginServer)
}

func (t claudeTarget) unwire(p *Plan) {
	settings := t.settings(p)
	settings.unsubscribe()
	disallowTools(settings.document)
	t.server(p).unregister()
	p.put(t.ownFiles())
}

func (t claudeTarget) inspect(p *Plan) Status {
	settings := t.settings(p)
	s := Status{Host: host.Claude, Server: t.server(p).commandLine()}
	plugins := confedit.Find[confedit.Table](settings.Tree, "enabledPlugins")
	s.Plugin = pluginIn(plugins, func(on any) bool { return on == true })
	s.RemovePlugin = "claude plugin uninstall " + s.Plugin
	settings.report(&s)
	s.checkParts()
	s.checkRoute(p.Machine, "")

	if s.Plugin != "" {
		checkClaudePlugin(&s, settings.document)
	}
	if s.Server != nil && len(s.Hooks) == 0 && s.Plugin == "" {
		s.problem(s.reinstall(), "%s has no kedge hooks", settings.Path)
	}
	if !settings.Readable() {
		s.problem("save it as UTF-8", "Claude Code cannot read the encoding of %s", settings.Path)
	}
	if confedit.Find[bool](settings.Tree, "disableAllHooks") {
		s.problem("remove that setting", "disableAllHooks is set in %s, so no hook runs", settings.Path)
	}
	return s
}

func checkClaudePlugin(s *Status, settings *document) {
	// A plugin that was added from a folder is run from there.
	_, marketplace, _ := strings.Cut(s.Plugin, "@")
	dir := confedit.Find[string](settings.Tree, "extraKnownMarketplaces", marketplace, "source", "path")
	if filepath.IsAbs(dir) && !exists(dir) {
		s.problem("put it back, or run `claude plugin marketplace remove "+marketplace+"` and then `kedge install claude`",
			"Claude Code cannot load the plugin, since its folder %s is gone", dir)
	}
	// Of two servers with one command line, Claude Code starts only the user's.
	if len(s.Hooks) == 0 && slices.Equal(s.Server, []string{"kedge", "mcp"}) {
		s.problem("run `claude mcp remove --scope user kedge`",
			"your own entry for kedge's MCP server hides the plugin's, so no tool call is checked")
	}
}

// rejection has `claude doctor` read a copy of the settings.
func (t claudeTarget) rejection(ctx context.Context) *Problem {
	content, err := readFile(t.settingsPath())
	if content == nil || err != nil {
		return nil
	}
	report, _ := runInScratch(ctx, []ownFile{{claudeSettingsName, content}}, host.Claude.Name, "doctor") // No report tells no fault.
	reasons := fatalSettings(report)
	if len(reasons) == 0 {
		return nil
	}
	return &Problem{
		What: fmt.Sprintf("Claude Code ignores the whole of %s, so no hook runs:\n%s", t.settingsPath(), strings.Join(reasons, "\n")),
		Fix:  "correct the file; `claude doctor` says more",
	}
}

// fatalSettings returns the mistakes in a report of `claude doctor` that cost the whole
// file. Of any other mistake, the report says that the one entry was left out.
func fatalSettings(report string) []string {
	var reasons []string
	_, section, _ := strings.Cut(report, "Invalid settings")
	for line := range strings.Lines(section) {
		_, reason, inSettings := strings.Cut(strings.TrimSpace(line), claudeSettingsName+" › ")
		leftOut := slices.ContainsFunc([]string{" ignored", " was skipped", " was removed"}, func(words string) bool {
			return strings.Contains(reason, words)
		})
		if inSettings && !leftOut && !strings.Contains(line, "managed-"+claudeSettingsName) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}
