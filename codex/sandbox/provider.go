package sandbox

import (
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/confedit"
	"kedge/internal/provider"
)

const profileEnding = ".config.toml"

// chooseProvider sends the job to the provider of the Codex that asks for it.
func (p *planner) chooseProvider() error {
	usual := provider.Default(p.config).ID
	p.Provider = usual
	setup := p.Rights.Codex
	if setup == nil {
		return nil
	}

	profile := setup.Profile
	if profile == "" && setup.Provider != "" && setup.Provider != usual {
		profile = p.profileOf(setup.Provider)
	}
	if profile != "" {
		path := p.site.CodexHome + "/" + profile + profileEnding
		if _, found := p.site.Found[path]; !found {
			return refuse("this conversation uses Codex's profile %q, and the Codex that runs jobs has no %s", profile, path)
		}
		if err := p.layConfig(path); err != nil {
			return err
		}
		p.Flags = append(p.Flags, "-p", profile)
	}
	p.carryOverrides(setup.Overrides)

	chosen := provider.Named(p.config, setup.Provider)
	if chosen.Settings == nil && !isBuiltIn(chosen.ID) {
		return refuse("this conversation uses the provider %q, which %s/config.toml does not define, "+
			"and its task is sent to no other", chosen.ID, p.site.CodexHome)
	}
	p.Provider = chosen.ID
	if chosen.ID != usual || profile != "" {
		p.set("model_provider", quote(chosen.ID))
		p.Model = setup.Model // Another provider has other models.
	}
	return nil
}

func isBuiltIn(id string) bool {
	return slices.Contains([]string{provider.BuiltIn, "ollama", "lmstudio", "amazon-bedrock"}, id)
}

// profileOf returns the one profile that chooses a provider, or "". It stands
// in for the -p of a caller whose flags cannot be seen, as in Codex's daemon.
func (p *planner) profileOf(providerID string) string {
	var names []string
	for _, path := range p.filesIn(p.site.CodexHome, profileEnding) {
		if layer, _ := p.parse(path); confedit.Find[string](layer, "model_provider") == providerID {
			name, _ := access.Below(p.site.CodexHome, path)
			names = append(names, strings.TrimSuffix(name, profileEnding))
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// carryOverrides passes on those of the caller's -c flags that say where its
// requests go, or that turn a tool off.
func (p *planner) carryOverrides(overrides []string) {
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		section, _, _ := strings.Cut(strings.TrimSpace(key), ".")
		routes := slices.Contains([]string{"model_provider", "model_providers", "openai_base_url", "web_search"}, section)
		if !routes && (section != "mcp_servers" || value != "false") {
			continue
		}
		// Codex takes a value that is not TOML as a string.
		document, err := confedit.Parse(confedit.TOML{}, []byte(override))
		if err != nil {
			document, err = confedit.Parse(confedit.TOML{}, []byte(key+"="+quote(value)))
		}
		if err == nil {
			p.config = merged(p.config, document.Tree)
			p.set(key, value)
		}
	}
}
