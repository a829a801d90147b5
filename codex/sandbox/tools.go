package sandbox

import (
	"strings"

	"kedge/internal/access"
	"kedge/internal/caller"
	"kedge/internal/confedit"
)

// limitTools takes away those of Codex's tools that work outside its sandbox,
// unless the caller has their like: web search, MCP servers, plugins and apps.
func (p *planner) limitTools() error {
	setting := confedit.Find[string](p.config, "web_search")
	chosen := setting != "" && (!p.forModel() || p.Rights.Codex != nil)
	allowed := p.Rights.WebSearch || (p.Allowed.Network && !p.forModel())
	p.Allowed.WebSearch = setting != "disabled" && (chosen || allowed)
	if !p.Allowed.WebSearch {
		p.set("web_search", "disabled")
	}

	off := map[string]string{}
	for name, server := range confedit.Find[confedit.Table](p.config, "mcp_servers") {
		if !isKedge(name, server) && !p.Rights.MayUseServer(name) {
			off[name] = "{enabled=false}"
		}
	}
	if len(off) > 0 {
		p.set("mcp_servers", inline(off))
	}
	if !p.Rights.MayUseServer(caller.AllServers) {
		p.set("features.plugins", "false")
		p.set("features.apps", "false")
	}
	return nil
}

// isKedge reports whether an MCP server is kedge's own, which holds a job to its limits itself.
func isKedge(name string, server any) bool {
	program := access.Path(confedit.Find[string](server, "command"))
	program, _ = access.Below(access.Parent(program), program)
	return name == "kedge" || strings.TrimSuffix(program, ".exe") == "kedge"
}
