package install

import (
	"path"
	"slices"
	"strings"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

// unaskedTools are the tools that Claude Code need not ask about in each project.
// They keep to the conversation's own anchor, history and jobs. Starting Codex is not among them.
func unaskedTools() []string { return []string{host.AnchorTool, host.RecallTool, host.JobTool} }

// serverRule returns the name of a server in Claude Code's permission rules.
func serverRule(server string) string { return host.MCPPrefix + strings.ReplaceAll(server, ":", "_") }

func toolRule(server, tool string) string { return serverRule(server) + host.MCPSeparator + tool }

func permissionList(settings *document, name string) confedit.List {
	return confedit.Find[confedit.List](settings.Tree, "permissions", name)
}

// hasRuleFor reports whether any rule allows, denies or asks about a tool.
func hasRuleFor(settings *document, server, tool string) bool {
	for _, list := range []string{"allow", "ask", "deny"} {
		for _, rule := range confedit.Strings(permissionList(settings, list)) {
			matches, _ := path.Match(rule, toolRule(server, tool)) // A rule that is no pattern matches nothing.
			if matches || rule == serverRule(server) {
				return true
			}
		}
	}
	return false
}

// allowTools allows each of unaskedTools for which the user has no rule of their own.
func allowTools(settings *document, server string) {
	for _, tool := range unaskedTools() {
		if hasRuleFor(settings, server, tool) {
			continue
		}
		rule := toolRule(server, tool)
		settings.set(confedit.Place{"permissions", "allow", len(permissionList(settings, "allow"))}, rule)
		settings.added = append(settings.added, rule)
	}
}

// disallowTools removes the rules that allowTools added. Without a record of those, it removes all that it might have.
func disallowTools(settings *document) {
	var rules []string
	if rec, recorded := settings.plan.receipt.Files[settings.real]; recorded {
		rules = rec.Added
	} else {
		for _, tool := range unaskedTools() {
			rules = append(rules, toolRule(serverName, tool), toolRule(claudePluginServer, tool))
		}
	}
	for i, item := range slices.Backward(permissionList(settings, "allow")) {
		if rule, _ := item.(string); slices.Contains(rules, rule) {
			settings.remove(confedit.Place{"permissions", "allow", i})
		}
	}
}
