package caller

import (
	"fmt"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/host"
	"kedge/internal/proc"
)

// A rule is an entry of one of Claude Code's permission lists, such as Read(./.env).
type rule struct {
	tool string
	role host.Role
	spec string // what stands in the brackets; "" for every use of the tool
}

func parseRule(entry string) rule {
	tool, spec, _ := strings.Cut(strings.TrimSpace(entry), "(")
	spec = strings.TrimSuffix(spec, ")")
	if spec == "*" {
		spec = ""
	}
	return rule{tool: tool, role: host.ToolNamed(tool).Role, spec: spec}
}

// server returns the MCP server that the rule is about, and whether it covers all its tools.
func (r rule) server() (name string, whole bool) {
	rest, ok := strings.CutPrefix(r.tool, host.MCPPrefix)
	if !ok {
		return "", false
	}
	name, tool, _ := strings.Cut(rest, host.MCPSeparator)
	return name, tool == "" || tool == "*"
}

// addRuleLists takes on the limits of a calling Claude Code. A job cannot ask
// the user, so what a rule says to ask about is closed to it too.
func (r *Rights) addRuleLists() error {
	c := r.Caller
	flags := commandLine(proc.Args(c.process))
	all, err := readLayers(c.settingsFolder(), flags)
	if err != nil {
		return err
	}
	bypass := c.Mode == host.ModeBypass
	r.Sandboxed = all.value("sandbox.enabled").Bool()
	r.Unconfined = bypass && !r.Sandboxed
	r.WebSearch = bypass
	r.MustAsk = !bypass && c.Mode != host.ModeAcceptEdits && c.Mode != host.ModeAuto
	if bypass {
		r.Servers = []string{AllServers}
	}

	onlyManaged := all.value("allowManagedPermissionRulesOnly").Bool()
	for _, l := range all {
		if l.source == "managed" || !onlyManaged {
			r.allow(l)
		}
	}
	for _, l := range all {
		if err := r.forbid(l, "ask"); err != nil {
			return err
		}
		if err := r.forbid(l, "deny"); err != nil {
			return err
		}
	}
	if r.Sandboxed {
		r.addSandbox(all)
	}
	if all.value("permissions.blockReadsOutsideWorkingDirectories").Bool() {
		r.closeHome(all)
	}
	if !bypass {
		r.closeSensitiveFolders()
	}
	r.addToolList(flags)
	return nil
}

// allow takes from a layer's allow list what spares a question.
func (r *Rights) allow(l layer) {
	for _, entry := range l.list("permissions.allow") {
		rule := parseRule(entry)
		if name, whole := rule.server(); whole {
			r.Servers = append(r.Servers, name)
		}
		if rule.tool == host.WebSearchTool {
			r.WebSearch = true
		}
		if changesFiles(rule.tool) && r.coversFolder(rule, l) {
			r.MustAsk = false
		}
	}
}

// changesFiles reports whether a tool changes files of any kind, unlike the one for notebooks.
func changesFiles(name string) bool {
	tool := host.ToolNamed(name)
	return (tool.Role == host.Edit || tool.Role == host.Write) && tool.Field == "file_path"
}

// coversFolder reports whether a rule for changing files covers all of the caller's folder.
func (r *Rights) coversFolder(rule rule, l layer) bool {
	if rule.spec == "" {
		return true
	}
	base, glob := r.anchor(rule.spec, l)
	if glob == "**" || glob == "**/*" {
		return access.Covers(base, access.Path(r.Folder))
	}
	dir, whole := strings.CutSuffix(glob, "/**")
	return whole && access.Covers(access.Real(access.Join(base, dir)), access.Path(r.Folder))
}

// forbid takes on a layer's ask or deny list.
func (r *Rights) forbid(l layer, list string) error {
	first := len(r.Patterns)
	for _, entry := range l.list("permissions." + list) {
		rule := parseRule(entry)
		if name, _ := rule.server(); name != "" {
			r.Barred = append(r.Barred, name)
		}
		switch {
		case rule.tool == host.WebSearchTool:
			r.WebSearch = false
		case rule.spec == "":
			if err := r.forbidTool(rule, list); err != nil {
				return err
			}
		case rule.role == host.Shell || rule.role == host.PowerShell:
			r.Commands = append(r.Commands, rule.spec)
		case rule.role == host.Read:
			r.forbidPath(rule.spec, l, access.None, first)
		case rule.role == host.Edit || rule.role == host.Write:
			r.forbidPath(rule.spec, l, access.Read, first)
		}
	}
	return nil
}

// forbidTool takes on a rule that covers every use of a tool.
func (r *Rights) forbidTool(rule rule, list string) error {
	switch {
	case list == "ask" && rule.role != host.Read:
		r.MustAsk = r.MustAsk || changesFiles(rule.tool) || rule.role == host.Shell
	case changesFiles(rule.tool):
		r.NoWriting = "Claude Code's settings deny " + rule.tool
	case host.Claude.IsMainTool(rule.tool):
		return fmt.Errorf("this conversation is denied %s altogether, or must ask each time, which cannot be carried over: "+
			"a job reads files by running commands; the user can run the job from a terminal", rule.tool)
	}
	return nil
}

// addToolList takes on the lists of tools that --tools and a subagent's definition give.
func (r *Rights) addToolList(flags commandLine) {
	given := flags.rules("--tools")
	if len(flags.lists("--tools")) > 0 && !slices.Contains(given, "default") {
		if !slices.ContainsFunc(given, changesFiles) {
			r.NoWriting = "Claude Code was started with no tool that changes files"
		}
		r.WebSearch = r.WebSearch && slices.Contains(given, host.WebSearchTool)
	}

	name := r.Caller.AgentType
	if name == "" {
		return
	}
	agent, found := findAgent(name, r.Caller.settingsFolder(), flags)
	switch {
	case found && !agent.changesFiles(), !found && host.IsReadOnlyAgent(name):
		r.NoWriting = "the " + name + " subagent is read-only"
	case !found && strings.Contains(name, ":"):
		r.MustAsk = true // It is a plugin's, and its tools are not known.
	}
	r.WebSearch = r.WebSearch && agent.has(host.WebSearchTool)
}
