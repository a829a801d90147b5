package install

import (
	"fmt"
	"strings"
)

// serverAt returns the command line of kedge's MCP server, if the entry at a place is that.
func serverAt(d *document, at place) []string {
	program := find[string](d.tree, at.below("command")...)
	if !isKedge(program) {
		return nil
	}
	return append([]string{program}, texts(find[list](d.tree, at.below("args")...))...)
}

// addServer registers the MCP server. Keys that the user has added to the entry stay.
func addServer(d *document, at place, program string) {
	entry := find[table](d.tree, at...)
	if (entry["command"] != nil || entry["url"] != nil) && serverAt(d, at) == nil {
		d.refuse(fmt.Errorf("%s is another program's MCP server, and kedge needs that name", at))
	}
	d.set(at.below("command"), program)
	d.set(at.below("args"), []string{"mcp"})
}

func removeServer(d *document, at place) {
	if serverAt(d, at) != nil {
		d.remove(at)
	}
}

// pluginIn returns the id of kedge's plugin among a host's, from whichever marketplace.
func pluginIn(plugins table, enabled func(setting any) bool) string {
	for _, id := range keys(plugins) {
		if strings.HasPrefix(id, "kedge@") && enabled(plugins[id]) {
			return id
		}
	}
	return ""
}
