package install

import (
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

// claudeTarget keeps hooks in settings.json, and the MCP server in .claude.json.
type claudeTarget struct{ dir, stateDir string }

func newClaude(home string) claudeTarget {
	const variable = "CLAUDE_CONFIG_DIR"
	return claudeTarget{folderFrom(variable, filepath.Join(home, ".claude")), folderFrom(variable, home)}
}

func (claudeTarget) host() host.Host { return host.Claude }

func (t claudeTarget) folder() string { return t.dir }

func (t claudeTarget) settings(p *Plan) hooksFile {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM) // as Windows PowerShell saves
	return hooksFile{document: p.open(filepath.Join(t.dir, "settings.json"), confedit.JSON{}, unicode.UTF8BOM, utf16)}
}

// servers opens a file that also holds megabytes of history.
func (t claudeTarget) servers(p *Plan) (*document, confedit.Place) {
	const key = "mcpServers"
	return p.open(filepath.Join(t.stateDir, ".claude.json"), confedit.JSON{Only: key}, unicode.UTF8BOM), confedit.Place{key, "kedge"}
}

func (t claudeTarget) wire(p *Plan) {
	settings := t.settings(p)
	settings.makeReadable()
	settings.subscribe(host.Claude.Wiring(), handler{Command: p.Program, Args: []string{"hook", "--host", host.Claude.Name}})
	servers, at := t.servers(p)
	addServer(servers, at, p.Program)
	t.putParts(p)
}

func (t claudeTarget) unwire(p *Plan) {
	t.settings(p).subscribe(nil, handler{})
	removeServer(t.servers(p))
	t.putParts(p)
}

func (t claudeTarget) putParts(p *Plan) {
	p.putParts(t.dir, "skills")
	p.putParts(t.dir, "agents")
}

func (t claudeTarget) inspect(p *Plan) Status {
	settings := t.settings(p)
	s := Status{Host: host.Claude, Server: serverAt(t.servers(p))}
	s.Plugin = pluginIn(confedit.Find[confedit.Table](settings.Tree, "enabledPlugins"), func(on any) bool { return on == true })
	s.RemovePlugin = "claude plugin uninstall " + s.Plugin
	// A plugin that was added from a folder is run from there.
	_, marketplace, _ := strings.Cut(s.Plugin, "@")
	if dir := confedit.Find[string](settings.Tree, "extraKnownMarketplaces", marketplace, "source", "path"); filepath.IsAbs(dir) && !exists(dir) {
		s.problem("put it back, or run `claude plugin marketplace remove "+marketplace+"` and then `kedge install claude`",
			"Claude Code cannot load the plugin, since its folder %s is gone", dir)
	}
	settings.report(&s)
	s.checkParts()
	if s.Server != nil && len(s.Hooks) == 0 && s.Plugin == "" {
		s.problem(s.reinstall(), "%s has no kedge hooks", settings.Path)
	}
	if !settings.Readable() && !settings.refused {
		s.problem("save it as UTF-8", "Claude Code cannot read the encoding of %s", settings.Path)
	}
	if confedit.Find[bool](settings.Tree, "disableAllHooks") {
		s.problem("remove that setting", "disableAllHooks is set in %s, so no hook runs", settings.Path)
	}
	return s
}
