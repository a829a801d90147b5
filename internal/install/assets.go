package install

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"

	"kedge/plugin"
)

// put plans a file that is kedge's alone; with undo, its removal. One that the
// user has edited is theirs, and stays.
func (p *Plan) put(path string, content []byte) {
	c, _ := p.load(path)
	switch {
	case c.before != nil && !bytes.Equal(c.before, content) && !p.receipt.Files[c.real].wrote(c.before):
		p.note("%s is not as kedge wrote it, and is left alone.", path)
	case p.undo:
		c.after, c.Edits = nil, []string{"- the whole file"}
	default:
		c.after, c.Edits = content, []string{"+ the whole file"}
	}
}

// putParts puts the plugin's "skills" or "agents" into the host's folder of that
// name. Outside a plugin they have no namespace, so their names get a prefix.
func (p *Plan) putParts(hostFolder, kind string) {
	err := fs.WalkDir(plugin.Files, kind, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := plugin.Files.ReadFile(name)
		p.put(filepath.Join(hostFolder, strings.Replace(name, "/", "/kedge-", 1)),
			bytes.Replace(content, []byte("\nname: "), []byte("\nname: kedge-"), 1))
		return err
	})
	if err != nil {
		p.refuse(err)
	}
}
