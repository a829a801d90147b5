package install

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"kedge/plugin"
)

// An ownFile is a file in a host's folder that is kedge's alone.
type ownFile struct {
	path    string
	content []byte
}

// embedded returns the plugin's files that match a pattern, by their paths within the plugin.
func embedded(pattern string) []ownFile {
	var files []ownFile
	names, _ := fs.Glob(plugin.Files, pattern) // Embedded files are always there.
	for _, name := range names {
		content, _ := plugin.Files.ReadFile(name)
		files = append(files, ownFile{name, content})
	}
	return files
}

func skillsIn(hostFolder string) []ownFile { return prefixed(hostFolder, "skills/*/SKILL.md") }

func agentsIn(hostFolder string) []ownFile { return prefixed(hostFolder, "agents/*.md") }

// prefixed places skills or agents in a host's folder. Outside a plugin they
// have no namespace, so their names get a prefix.
func prefixed(hostFolder, pattern string) []ownFile {
	files := embedded(pattern)
	for i, f := range files {
		files[i].path = filepath.Join(hostFolder, strings.Replace(f.path, "/", "/kedge-", 1))
		files[i].content = bytes.Replace(f.content, []byte("\nname: "), []byte("\nname: kedge-"), 1)
	}
	return files
}

// spare keeps the plan away from files that a host still needs. Two hosts'
// folders of skills may be links to one.
func (p *Plan) spare(files []ownFile) {
	for _, f := range files {
		p.spared = append(p.spared, resolve(f.path))
	}
}

// put plans to write files, or with undo to remove them. One that the user has
// edited is theirs, and stays.
func (p *Plan) put(files []ownFile) {
	for _, f := range files {
		resolved := resolve(f.path)
		if p.loaded(resolved) || slices.Contains(p.spared, resolved) {
			continue
		}
		c, _ := p.load(f.path)
		edited := c.before != nil && !bytes.Equal(c.before, f.content) && !p.receipt.Files[c.real].wrote(c.before)
		switch {
		case edited:
			p.note("%s is not as kedge wrote it, and is left alone.", f.path)
		case p.undo:
			c.after = nil
			c.Edits = []string{"- the whole file"}
		default:
			c.after = f.content
			c.Edits = []string{"+ the whole file"}
		}
	}
}
