package install

import (
	"fmt"
	"strings"

	"kedge/internal/confedit"
)

// The names under which hosts know kedge's MCP server.
const (
	serverName = "kedge"
	// claudePluginServer is the name that Claude Code gives to the plugin's server.
	claudePluginServer = "plugin:kedge:kedge"
)

func isKedgeServer(name string) bool { return name == serverName || name == claudePluginServer }

// A serverEntry is the place of kedge's MCP server in a host's file.
type serverEntry struct {
	*document
	at confedit.Place
	// expands is set if the host fills in ${VARIABLE} in the entry's command.
	expands bool
}

func (e serverEntry) settings() confedit.Table {
	return confedit.Find[confedit.Table](e.Tree, e.at...)
}

// commandLine returns the program and its arguments, or nil unless the entry is kedge's.
func (e serverEntry) commandLine() []string {
	program := confedit.Find[string](e.settings(), "command")
	if !isKedge(program) {
		return nil
	}
	if e.expandsVariable(program) {
		program = expand(program)
	}
	args := confedit.Strings(confedit.Find[confedit.List](e.settings(), "args"))
	return append([]string{program}, args...)
}

func (e serverEntry) expandsVariable(program string) bool {
	return e.expands && strings.HasPrefix(program, "${")
}

// register adds the server. Keys that the user has added to the entry stay, and
// so does a command that they have written to work on each of their machines.
func (e serverEntry) register(program string) {
	old := e.settings()
	if (old["command"] != nil || old["url"] != nil) && e.commandLine() == nil {
		e.refuse(fmt.Errorf("%s is another program's MCP server, and kedge needs that name", e.at))
	}
	written := confedit.Find[string](old, "command")
	works := !usesVariable(written) || e.expandsVariable(written)
	if !works || !isPortable(written, program) {
		e.set(e.at.Below("command"), program)
	}
	e.set(e.at.Below("args"), []string{"mcp"})
}

func (e serverEntry) unregister() {
	if e.commandLine() != nil {
		e.remove(e.at)
	}
}

// pluginIn returns the id of kedge's plugin among a host's, from whichever marketplace.
func pluginIn(plugins confedit.Table, enabled func(setting any) bool) string {
	for _, id := range confedit.Keys(plugins) {
		if isKedgePlugin(id) && enabled(plugins[id]) {
			return id
		}
	}
	return ""
}

func isKedgePlugin(id string) bool { return strings.HasPrefix(id, "kedge@") }
