// Package provider reads the model providers in Codex's config.toml. It takes
// the file as a tree from package confedit, and does no I/O.
package provider

import (
	"cmp"
	"slices"

	"kedge/internal/confedit"
)

// BuiltIn is the id of the provider that Codex uses when its settings name none.
const BuiltIn = "openai"

// A Provider is a server that Codex can send its requests to.
type Provider struct {
	ID string
	// BaseURL is "" if the settings give none.
	BaseURL string
	// Settings is the provider's table. The built-in provider has none.
	Settings confedit.Table
}

// Default returns the provider that Codex uses when no flag or profile chooses another.
func Default(config confedit.Table) Provider { return Named(config, "") }

// Named returns the provider with an id. An empty id stands for the default provider.
func Named(config confedit.Table, id string) Provider {
	p := Provider{ID: cmp.Or(id, confedit.Find[string](config, "model_provider"), BuiltIn)}
	p.BaseURL = confedit.Find[string](config, p.BaseURLPlace()...)
	p.Settings = confedit.Find[confedit.Table](config, "model_providers", p.ID)
	return p
}

// All returns the built-in provider and those that the settings define.
func All(config confedit.Table) []Provider {
	ids := confedit.Keys(confedit.Find[confedit.Table](config, "model_providers"))
	if !slices.Contains(ids, BuiltIn) {
		ids = append(ids, BuiltIn)
	}
	var all []Provider
	for _, id := range ids {
		all = append(all, Named(config, id))
	}
	return all
}

// BaseURLPlace returns where in config.toml Codex reads the provider's address.
func (p Provider) BaseURLPlace() confedit.Place {
	if p.ID == BuiltIn {
		return confedit.Place{"openai_base_url"}
	}
	return confedit.Place{"model_providers", p.ID, "base_url"}
}
