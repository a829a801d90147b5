package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"kedge/codex"
	"kedge/internal/config"
	"kedge/internal/host"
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
	return hooksFile{p.open(filepath.Join(t.dir, "hooks.json"), jsonSyntax{}), true}
}

func (t codexTarget) config(p *Plan) *document {
	return p.open(filepath.Join(t.dir, "config.toml"), tomlSyntax{}, unicode.UTF8BOM)
}

func codexServer() place { return place{"mcp_servers", "kedge"} }

func codexCommand(program string) string {
	return ShellCommand(program, "hook", "--host", host.Codex.Name)
}

// codexServerDefaults puts the tools in the model's prompt and lets it call them
// where nobody can approve, as under `codex exec`. That widens nothing: kedge
// holds each job to the sandbox of the conversation that asks.
func codexServerDefaults() table {
	return table{"omit_tools_from": []string{"deferred"}, "default_tools_approval_mode": "approve"}
}

// forwarded names the variables that Codex must pass to the MCP server, which
// otherwise gets hardly any: kedge's own, and what a delegated Codex needs.
func forwarded() []string {
	return append(config.Variables(), codex.JobVariable,
		"CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"CODEX_CA_CERTIFICATE", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"WSLENV", "WSL_DISTRO_NAME", "WSL_INTEROP", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "SystemRoot")
}

// providerVariables names the variables that the user's model providers read.
func providerVariables(providers table) (names []string) {
	for _, id := range keys(providers) {
		headers := find[table](providers, id, "env_http_headers")
		names = append(names, find[string](providers, id, "env_key"))
		for _, header := range keys(headers) {
			names = append(names, find[string](headers, header))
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
	for _, key := range keys(defaults) {
		if find[any](settings.tree, at.below(key)...) == nil {
			settings.set(at.below(key), defaults[key])
		}
	}
	variables := find[list](settings.tree, at.below("env_vars")...)
	if names := texts(variables); len(names) == len(variables) {
		for _, name := range append(forwarded(), providerVariables(find[table](settings.tree, "model_providers"))...) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, "KEDGE_") })
		settings.setShowing(at.below("env_vars"), names, "KEDGE_*, "+strings.Join(others, ", "))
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
	t.unroute(p)
	p.putParts(t.dir, "skills")
}

// ignoredByCodex finds a key that makes Codex drop a whole hooks file, although it is valid JSON.
func ignoredByCodex(f hooksFile) error {
	for _, m := range members(gjson.Parse(f.text)) {
		if !f.refused && m.step != "hooks" && m.step != "description" {
			return lineError{m.start, fmt.Sprintf("Codex ignores the whole file because of the top-level key %q", m.step)}
		}
	}
	return nil
}

func (t codexTarget) inspect(p *Plan) Status {
	settings, hooks := t.config(p), t.hooks(p)
	s := Status{Host: host.Codex, Server: serverAt(settings, codexServer())}
	s.Plugin = pluginIn(find[table](settings.tree, "plugins"), func(v any) bool { return find[any](v, "enabled") != false })
	s.RemovePlugin = "codex plugin remove " + s.Plugin
	hooks.report(&s)
	s.checkParts()

	if err := ignoredByCodex(hooks); err != nil && s.Plugin == "" {
		s.problem("remove that from the file", "%s: %v", hooks.Path, err)
	}
	if hooks.encoding == nil && s.Plugin == "" {
		s.problem(s.reinstall(), "Codex ignores %s because it starts with a byte order mark (BOM)", hooks.Path)
	}
	if features := find[table](settings.tree, "features"); features["hooks"] == false || features["codex_hooks"] == false {
		s.problem("remove that setting", "hooks are switched off under [features] in %s", settings.Path)
	}
	if server := find[table](settings.tree, codexServer()...); server["enabled"] == false {
		s.problem("remove `enabled = false` from [mcp_servers.kedge]", "the MCP server is switched off in %s", settings.Path)
	}
	checkVariables(&s, settings)
	return s
}

// checkVariables finds a key that the provider in use needs and the MCP server would not get.
func checkVariables(s *Status, settings *document) {
	passed, fix := texts(find[list](settings.tree, codexServer().below("env_vars")...)), s.reinstall()
	if s.Server == nil {
		if s.Plugin == "" {
			return
		}
		passed, fix = forwarded(), "run `"+s.RemovePlugin+"` and then `kedge install codex`"
	}
	id := provider(settings)
	for _, name := range providerVariables(table{id: find[table](settings.tree, "model_providers", id)}) {
		if !slices.Contains(passed, name) && find[any](settings.tree, codexServer().below("env", name)...) == nil {
			s.problem(fix, "Codex does not pass %s to kedge's MCP server, so a delegated Codex cannot reach the provider %s", name, id)
		}
	}
}

// provider returns the id of the model provider in use.
func provider(settings *document) string {
	return cmp.Or(find[string](settings.tree, "model_provider"), "openai")
}
