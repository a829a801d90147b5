package daemon

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"kedge/internal/confedit"
	"kedge/internal/provider"
)

// usualChatGPTBase is Codex's default for chatgpt_base_url.
const usualChatGPTBase = "https://chatgpt.com/backend-api"

// Obstacle says why the proxy cannot reach a provider's upstream as Codex would,
// or returns nil. upstream is the provider's own base URL.
func Obstacle(settings confedit.Table, p provider.Provider, upstream string) error {
	if upstream == "" && p.ID != provider.BuiltIn {
		return fmt.Errorf("the provider %s has no base_url", p.ID)
	}
	if err := CheckUpstream(upstream); err != nil && upstream != "" {
		return fmt.Errorf("the provider %s: %w", p.ID, err)
	}
	if p.Settings["aws"] != nil || strings.HasPrefix(p.ID, "amazon-bedrock") {
		return fmt.Errorf("the provider %s signs its requests, so they cannot be shortened", p.ID)
	}
	for _, table := range []string{"http_headers", "env_http_headers"} {
		for header := range confedit.Find[confedit.Table](p.Settings, table) {
			if strings.EqualFold(header, "Host") || strings.EqualFold(header, "Origin") {
				return fmt.Errorf("the provider %s sets the header %s, which the proxy refuses in order to keep web pages out", p.ID, header)
			}
		}
	}
	if confedit.Find[bool](settings, "features", "respect_system_proxy") {
		return errors.New("respect_system_proxy is on, and kedge's proxy does not read the system's proxy settings")
	}
	if movesBackend(settings) && (upstream == "" || strings.HasSuffix(strings.TrimRight(upstream, "/"), "/backend-api/codex")) {
		return errors.New("chatgpt_base_url is set, and the proxy would not follow it")
	}
	if upstream == "" {
		return managedBackend()
	}
	return nil
}

func movesBackend(settings confedit.Table) bool {
	base := strings.TrimRight(confedit.Find[string](settings, "chatgpt_base_url"), "/")
	return base != "" && base != usualChatGPTBase
}

// managedBackend finds an administrator's file that sends the built-in provider
// elsewhere. An address in the user's own file would hide that from Codex.
func managedBackend() error {
	dir := "/etc/codex"
	if runtime.GOOS == "windows" {
		dir = filepath.Join(os.Getenv("ProgramData"), "OpenAI", "Codex")
	}
	for _, name := range []string{"config.toml", "managed_config.toml", "requirements.toml"} {
		path := filepath.Join(dir, name)
		settings, _ := parseSettings(readRegular(path))
		if movesBackend(settings) || provider.Named(settings, provider.BuiltIn).BaseURL != "" {
			return fmt.Errorf("%s sets Codex's address, and the proxy would not follow it", path)
		}
	}
	return nil
}
