package install

import (
	"os"
	"slices"
	"strings"

	"kedge/codex/launch"
	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/provider"
)

// forwarded names the variables that Codex must pass to the MCP server, which
// otherwise gets hardly any: kedge's own, and what a delegated Codex needs.
func forwarded() []string {
	return append(config.Variables(), launch.JobVariable,
		"CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"CODEX_CA_CERTIFICATE", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"WSLENV", "WSL_DISTRO_NAME", "WSL_INTEROP", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "SystemRoot")
}

// providerVariables names the variables that a model provider reads.
func providerVariables(p provider.Provider) []string {
	names := []string{confedit.Find[string](p.Settings, "env_key")}
	headers := confedit.Find[confedit.Table](p.Settings, "env_http_headers")
	for _, header := range confedit.Keys(headers) {
		names = append(names, confedit.Find[string](headers, header))
	}
	return slices.DeleteFunc(names, func(name string) bool { return !IsVariableName(name) })
}

// IsVariableName reports whether text is surely the name of a variable. People
// paste the key itself into env_key, and it must not be shown or copied.
func IsVariableName(text string) bool {
	const usualLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	return text != "" && (strings.Trim(text, usualLetters) == "" || os.Getenv(text) != "")
}

// forwardVariables adds what the server needs to its env_vars.
func forwardVariables(server serverEntry) {
	listed := confedit.Find[confedit.List](server.settings(), "env_vars")
	names := confedit.Strings(listed)
	if len(names) != len(listed) {
		return // The user has written some as tables, which cannot be written back.
	}
	needed := forwarded()
	for _, p := range provider.All(server.Tree) {
		needed = append(needed, providerVariables(p)...)
	}
	for _, name := range needed {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	others := slices.DeleteFunc(slices.Clone(names), isKedgeVariable)
	server.setShowing(server.at.Below("env_vars"), names, "KEDGE_*, "+strings.Join(others, ", "))
}

func isKedgeVariable(name string) bool { return strings.HasPrefix(name, "KEDGE_") }

// checkVariables finds a variable that the MCP server needs and would not get.
func checkVariables(s *Status, server serverEntry) {
	passed := confedit.Strings(confedit.Find[confedit.List](server.settings(), "env_vars"))
	fix := s.reinstall()
	if s.Server == nil {
		if s.Plugin == "" {
			return
		}
		passed = forwarded()
		fix = s.replacePlugin()
	}
	withheld := func(name string) bool {
		return !slices.Contains(passed, name) && confedit.Find[any](server.settings(), "env", name) == nil
	}

	inUse := provider.Default(server.Tree)
	for _, name := range providerVariables(inUse) {
		if withheld(name) {
			s.problem(fix, "Codex does not pass %s to kedge's MCP server, so a delegated Codex cannot reach the provider %s",
				name, inUse.ID)
		}
	}
	for _, name := range config.Variables() {
		if s.Resident && os.Getenv(name) != "" && withheld(name) {
			s.problem(fix, "Codex does not pass %s to kedge's MCP server, so tool calls are checked without it", name)
		}
	}
}
