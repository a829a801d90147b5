package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"kedge/codex/launch"
	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/internal/provider"
)

// codexTarget keeps hooks in hooks.json, and the MCP server and the hooks' trust in config.toml.
type codexTarget struct{ dir string }

func newCodex() codexTarget {
	dir, _ := filepath.Abs(config.CodexHome())
	return codexTarget{dir}
}

func (codexTarget) host() host.Host { return host.Codex }

func (t codexTarget) folder() string { return t.dir }

func (t codexTarget) hooks(p *Plan) hooksFile {
	return hooksFile{p.open(filepath.Join(t.dir, "hooks.json"), confedit.JSON{}), true}
}

func (t codexTarget) config(p *Plan) *document {
	return p.open(filepath.Join(t.dir, "config.toml"), confedit.TOML{}, unicode.UTF8BOM)
}

func codexServer() confedit.Place { return confedit.Place{"mcp_servers", "kedge"} }

func codexCommand(program string) string {
	return ShellCommand(program, "hook", "--host", host.Codex.Name)
}

// codexServerDefaults puts the tools in the model's prompt and lets it call them
// where nobody can approve, as under `codex exec`. That widens nothing: kedge
// holds each job to the sandbox of the conversation that asks.
func codexServerDefaults() confedit.Table {
	return confedit.Table{"omit_tools_from": []string{"deferred"}, "default_tools_approval_mode": "approve"}
}

// forwarded names the variables that Codex must pass to the MCP server, which
// otherwise gets hardly any: kedge's own, and what a delegated Codex needs.
func forwarded() []string {
	return append(config.Variables(), launch.JobVariable,
		"CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"CODEX_CA_CERTIFICATE", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"WSLENV", "WSL_DISTRO_NAME", "WSL_INTEROP", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "SystemRoot")
}

// providerVariables names the variables that the user's model providers read.
func providerVariables(providers confedit.Table) (names []string) {
	for _, id := range confedit.Keys(providers) {
		headers := confedit.Find[confedit.Table](providers, id, "env_http_headers")
		names = append(names, confedit.Find[string](providers, id, "env_key"))
		for _, header := range confedit.Keys(headers) {
			names = append(names, confedit.Find[string](headers, header))
		}
	}
	// People paste the key itself into env_key, and it must not be shown or copied.
	return slices.DeleteFunc(names, func(name string) bool {
		return name == "" || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" && os.Getenv(name) == ""
	})
}

func (t codexTarget) wire(p *Plan) {
	settings, at := t.config(p), codexServer()
	settings.makeReadable()
	addServer(settings, at, p.Program)
	defaults := codexServerDefaults()
	for _, key := range confedit.Keys(defaults) {
		if confedit.Find[any](settings.Tree, at.Below(key)...) == nil {
			settings.set(at.Below(key), defaults[key])
		}
	}
	variables := confedit.Find[confedit.List](settings.Tree, at.Below("env_vars")...)
	if names := confedit.Strings(variables); len(names) == len(variables) {
		for _, name := range append(forwarded(), providerVariables(confedit.Find[confedit.Table](settings.Tree, "model_providers"))...) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, "KEDGE_") })
		settings.setShowing(at.Below("env_vars"), names, "KEDGE_*, "+strings.Join(others, ", "))
	}

	hooks := t.hooks(p)
	if err := ignoredByCodex(hooks); err != nil {
		hooks.refuse(err)
	}
	hooks.makeReadable()
	t.dropTrust(p, hooks.subscribe(host.Codex.Wiring(), handler{Command: codexCommand(p.Program)}))
	p.putParts(t.dir, "skills")
}

func (t codexTarget) unwire(p *Plan) {
	t.dropTrust(p, t.hooks(p).subscribe(nil, handler{}))
	removeServer(t.config(p), codexServer())
	p.unwireProxy()
	p.putParts(t.dir, "skills")
}

// ignoredByCodex finds a key that makes Codex drop a whole hooks file, although it is valid JSON.
func ignoredByCodex(f hooksFile) error {
	for _, key := range confedit.Keys(f.Tree) {
		if key != "hooks" && key != "description" {
			return confedit.LineError{Line: f.LineOfKey(key), What: fmt.Sprintf("Codex ignores the whole file because of the top-level key %q", key)}
		}
	}
	return nil
}

func (t codexTarget) inspect(p *Plan) Status {
	settings, hooks := t.config(p), t.hooks(p)
	s := Status{Host: host.Codex, Server: serverAt(settings, codexServer())}
	s.Plugin = pluginIn(confedit.Find[confedit.Table](settings.Tree, "plugins"), func(v any) bool { return confedit.Find[any](v, "enabled") != false })
	s.RemovePlugin = "codex plugin remove " + s.Plugin
	hooks.report(&s)
	s.checkParts()

	if err := ignoredByCodex(hooks); err != nil && s.Plugin == "" {
		s.problem("remove that from the file", "%s: %v", hooks.Path, err)
	}
	if !hooks.Readable() && !hooks.refused && s.Plugin == "" {
		s.problem(s.reinstall(), "Codex ignores %s because it starts with a byte order mark (BOM)", hooks.Path)
	}
	if features := confedit.Find[confedit.Table](settings.Tree, "features"); features["hooks"] == false || features["codex_hooks"] == false {
		s.problem("remove that setting", "hooks are switched off under [features] in %s", settings.Path)
	}
	if server := confedit.Find[confedit.Table](settings.Tree, codexServer()...); server["enabled"] == false {
		s.problem("remove `enabled = false` from [mcp_servers.kedge]", "the MCP server is switched off in %s", settings.Path)
	}
	checkVariables(&s, settings)
	return s
}

// checkVariables finds a key that the provider in use needs and the MCP server would not get.
func checkVariables(s *Status, settings *document) {
	passed, fix := confedit.Strings(confedit.Find[confedit.List](settings.Tree, codexServer().Below("env_vars")...)), s.reinstall()
	if s.Server == nil {
		if s.Plugin == "" {
			return
		}
		passed, fix = forwarded(), "run `"+s.RemovePlugin+"` and then `kedge install codex`"
	}
	id := provider.Default(settings.Tree).ID
	for _, name := range providerVariables(confedit.Table{id: confedit.Find[confedit.Table](settings.Tree, "model_providers", id)}) {
		if !slices.Contains(passed, name) && confedit.Find[any](settings.Tree, codexServer().Below("env", name)...) == nil {
			s.problem(fix, "Codex does not pass %s to kedge's MCP server, so a delegated Codex cannot reach the provider %s", name, id)
		}
	}
}
