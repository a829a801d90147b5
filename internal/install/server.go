package install

import (
	"fmt"
	"strings"

	"kedge/internal/confedit"
)

// serverAt returns the command line of kedge's MCP server, if the entry at a place is that.
func serverAt(d *document, at confedit.Place) []string {
	program := confedit.Find[string](d.Tree, at.Below("command")...)
	if !isKedge(program) {
		return nil
	}
	return append([]string{program}, confedit.Strings(confedit.Find[confedit.List](d.Tree, at.Below("args")...))...)
}

// addServer registers the MCP server. Keys that the user has added to the entry stay.
func addServer(d *document, at confedit.Place, program string) {
	entry := confedit.Find[confedit.Table](d.Tree, at...)
	if (entry["command"] != nil || entry["url"] != nil) && serverAt(d, at) == nil {
		d.refuse(fmt.Errorf("%s is another program's MCP server, and kedge needs that name", at))
	}
	d.set(at.Below("command"), program)
	d.set(at.Below("args"), []string{"mcp"})
}

func removeServer(d *document, at confedit.Place) {
	if serverAt(d, at) != nil {
		d.remove(at)
	}
}

// pluginIn returns the id of kedge's plugin among a host's, from whichever marketplace.
func pluginIn(plugins confedit.Table, enabled func(setting any) bool) string {
	for _, id := range confedit.Keys(plugins) {
		if strings.HasPrefix(id, "kedge@") && enabled(plugins[id]) {
			return id
		}
	}
	return ""
}
