package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/confedit"
)

// readConfig reads the administrator's and the user's settings for Codex.
func (p *planner) readConfig() error {
	for _, path := range []string{p.site.System + "/config.toml", p.site.CodexHome + "/config.toml"} {
		if err := p.layConfig(path); err != nil {
			return err
		}
	}
	return nil
}

// layConfig lays one file over the settings so far.
func (p *planner) layConfig(path string) error {
	layer, err := p.parse(path)
	if err != nil {
		return refuse("the limits in %s cannot be read: %w", path, err)
	}
	p.config = merged(p.config, layer)
	return nil
}

// parse returns a TOML file at the site. One that is missing is empty.
func (p *planner) parse(path string) (confedit.Table, error) {
	document, err := confedit.Parse(confedit.TOML{}, []byte(p.site.Found[path].Text))
	if err != nil {
		return nil, err
	}
	return document.Tree, nil
}

// merged lays one table over another as Codex does, key by key at every depth.
func merged(under, over confedit.Table) confedit.Table {
	result := confedit.Table{}
	maps.Copy(result, under)
	for key, value := range over {
		if table, ok := value.(confedit.Table); ok {
			value = merged(confedit.Find[confedit.Table](under, key), table)
		}
		result[key] = value
	}
	return result
}

// filesIn lists the files at the site that lie directly in dir and have an ending.
func (p *planner) filesIn(dir, ending string) []string {
	var paths []string
	for path := range p.site.Found {
		if access.Parent(path) == dir && strings.HasSuffix(path, ending) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// quote writes a string in TOML.
func quote(s string) string {
	var b strings.Builder
	for _, r := range s {
		// A batch file on Windows would take % for a variable.
		if r < ' ' || strings.ContainsRune("\"\\%\x7f", r) {
			fmt.Fprintf(&b, `\u%04X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// inline writes a table in TOML, on one line. Its values are TOML already.
func inline(table map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(table)) {
		pairs = append(pairs, quote(key)+"="+table[key])
	}
	return "{" + strings.Join(pairs, ",") + "}"
}
