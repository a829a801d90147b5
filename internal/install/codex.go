package install

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/host"
)

const codexFolderVariable = "CODEX_HOME"

// codexTarget keeps hooks in hooks.json, and the MCP server and the hooks' trust in config.toml.
type codexTarget struct{ dir string }

func newCodex() codexTarget {
	dir, _ := filepath.Abs(config.CodexHome())
	return codexTarget{dir}
}

func (codexTarget) host() host.Host { return host.Codex }

func (t codexTarget) folder() string { return t.dir }

func (t codexTarget) ownFiles() []ownFile { return skillsIn(t.dir) }

func (t codexTarget) hooks(p *Plan) hooksFile {
	return hooksFile{document: p.open(filepath.Join(t.dir, "hooks.json"), confedit.JSON{}), positional: true}
}

func (t codexTarget) config(p *Plan) *document {
	return p.open(filepath.Join(t.dir, "config.toml"), confedit.TOML{}, unicode.UTF8BOM)
}

func (t codexTarget) server(p *Plan) serverEntry {
	return serverEntry{document: t.config(p), at: confedit.Place{"mcp_servers", serverName}}
}

// codexServerDefaults puts the tools in the model's prompt and lets it call them
// where nobody can approve, as under `codex exec`. That widens nothing: kedge
// holds each job to the sandbox of the conversation that asks.
func codexServerDefaults() confedit.Table {
	return confedit.Table{"omit_tools_from": []string{"deferred"}, "default_tools_approval_mode": "approve"}
}

func (t codexTarget) wire(p *Plan) {
	server := t.server(p)
	server.makeReadable()
	server.register(p.Program)
	defaults := codexServerDefaults()
	for _, key := range confedit.Keys(defaults) {
		if server.settings()[key] == nil {
			server.set(server.at.Below(key), defaults[key])
		}
	}
	forwardVariables(server)

	hooks := t.hooks(p)
	if err := ignoredByCodex(hooks); err != nil {
		hooks.refuse(err)
	}
	hooks.makeReadable()
	wiring := p.wiringFor(host.Codex, codexObstacle(server))
	removed := hooks.subscribe(wiring, spelling{host.Codex, hooks.command(shellCommand(p.Program)), serverName})
	t.dropTrust(p, removed)
	p.put(t.ownFiles())
}

func (codexTarget) wireBesidePlugin(*Plan) {}

func (t codexTarget) unwire(p *Plan) {
	t.dropTrust(p, t.hooks(p).unsubscribe())
	t.server(p).unregister()
	p.unwireProxy()
	p.put(t.ownFiles())
}

// codexObstacle returns what in the server's entry keeps a hook from calling it, or "".
func codexObstacle(server serverEntry) string {
	settings := server.settings()
	lists := func(key string) bool {
		return slices.Contains(confedit.Find[confedit.List](settings, key), any(host.HookTool))
	}
	switch {
	case settings["enabled"] == false:
		return "the server is switched off in " + server.Path
	case settings["enabled_tools"] != nil && !lists("enabled_tools"):
		return fmt.Sprintf("the server's enabled_tools in %s lacks %q", server.Path, host.HookTool)
	case lists("disabled_tools"):
		return fmt.Sprintf("the server's disabled_tools in %s has %q", server.Path, host.HookTool)
	}
	return ""
}

// ignoredByCodex finds a key that makes Codex drop a whole hooks file, although it is valid JSON.
func ignoredByCodex(f hooksFile) error {
	for _, key := range confedit.Keys(f.Tree) {
		if key != "hooks" && key != "description" {
			return confedit.LineError{
				Line: f.LineOfKey(key),
				What: fmt.Sprintf("Codex ignores the whole file because of the top-level key %q", key),
			}
		}
	}
	return nil
}

// plugin returns the id of kedge's plugin if it is enabled.
func (t codexTarget) plugin(p *Plan) string {
	plugins := confedit.Find[confedit.Table](t.config(p).Tree, "plugins")
	return pluginIn(plugins, func(setting any) bool { return confedit.Find[any](setting, "enabled") != false })
}

func (t codexTarget) inspect(p *Plan) Status {
	server := t.server(p)
	hooks := t.hooks(p)
	s := Status{Host: host.Codex, Server: server.commandLine(), Plugin: t.plugin(p)}
	s.RemovePlugin = "codex plugin remove " + s.Plugin
	hooks.report(&s)
	s.checkParts()
	s.checkRoute(p.Machine, codexObstacle(server))

	if s.Plugin == "" {
		if err := ignoredByCodex(hooks); err != nil {
			s.problem("remove that from the file", "%s: %v", hooks.Path, err)
		}
		if !hooks.Readable() {
			s.problem(s.reinstall(), "Codex ignores %s because it starts with a byte order mark (BOM)", hooks.Path)
		}
	}
	features := confedit.Find[confedit.Table](server.Tree, "features")
	if features["hooks"] == false || features["codex_hooks"] == false {
		s.problem("remove that setting", "hooks are switched off under [features] in %s", server.Path)
	}
	if server.settings()["enabled"] == false {
		s.problem("remove `enabled = false` from [mcp_servers.kedge]", "the MCP server is switched off in %s", server.Path)
	}
	checkVariables(&s, server)
	return s
}

// rejection runs the quickest command of Codex's that loads its settings.
func (t codexTarget) rejection(ctx context.Context) *Problem {
	if !exists(t.dir) {
		return nil
	}
	output, _ := runForOutput(ctx, t.command("login", "status")) // It also fails when nobody is logged in.
	if reason := CodexSettingsError(output); reason != "" {
		return &Problem{What: "Codex cannot load its settings: " + reason, Fix: "correct the file; Codex does not start until then"}
	}
	return nil
}

// CodexSettingsError returns Codex's reason if the output of `codex login status`
// says that it cannot load its settings, and otherwise "". The rest of that output can hold part of a key.
func CodexSettingsError(output string) string {
	_, reason, _ := strings.Cut(output, "Error loading configuration: ")
	reason, _, _ = strings.Cut(reason, "\n")
	return strings.TrimSpace(reason)
}
