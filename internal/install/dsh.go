package install

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

const (
	// dshBundle is the adapter's name as a package, which `dsh plugin add` installs.
	dshBundle = "dsh-kedge"
	// patchID names the row that the installer adds. The bundle's own row is "kedge".
	patchID = "kedge-installed"
	// adapterEntry is the adapter's main file, within dsh's home.
	adapterEntry = "/kedge/index.js"
)

// dshTarget keeps a copy of the adapter in dsh's home, and loads it in the patch
// file that all profiles share.
type dshTarget struct{ dir string }

func newDSH(home string) dshTarget {
	const variable = "DSH_HOME"
	if rest, ok := strings.CutPrefix(filepath.ToSlash(os.Getenv(variable))+"/", "~/"); ok {
		return dshTarget{filepath.Join(home, rest)} // dsh expands it where a shell has not.
	}
	return dshTarget{folderFrom(variable, filepath.Join(home, ".dsh"))}
}

func (dshTarget) host() host.Host { return host.DSH }

func (t dshTarget) folder() string { return t.dir }

func (t dshTarget) ownFiles() []ownFile {
	files := embedded("dsh/*.js*")
	for i, f := range files {
		files[i].path = filepath.Join(t.dir, "kedge", path.Base(f.path))
	}
	return files
}

func (t dshTarget) patches(p *Plan) *document {
	return p.open(filepath.Join(t.dir, "cordis.patch.yml"), confedit.Patch{ID: patchID, Mark: adapterEntry}, unicode.UTF8BOM)
}

// dsh does not boot while a patch names a missing file. So the patch is the last
// thing written, and the first removed.

func (t dshTarget) wire(p *Plan) {
	p.put(t.ownFiles())
	entry := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(t.dir), adapterEntry)}
	row := confedit.Table{"id": patchID, "name": entry.String(), "config": confedit.Table{"bin": p.Program}}
	patches := t.patches(p)
	patches.set(confedit.Place{patchID}, row)
	p.writeLast(patches.Change)
}

func (dshTarget) wireBesidePlugin(*Plan) {}

func (t dshTarget) unwire(p *Plan) {
	t.patches(p).remove(confedit.Place{patchID})
	p.put(t.ownFiles())
}

func (t dshTarget) inspect(p *Plan) Status {
	s := Status{Host: host.DSH}
	if profile := t.profileWithBundle(); profile != "" {
		s.Plugin = dshBundle
		s.RemovePlugin = "dsh plugin --profile " + profile + " remove " + dshBundle
	}
	program := confedit.Find[string](t.patches(p).Tree, patchID, "config", "bin")
	if program == "" {
		return s
	}
	s.Hooks = []Command{{Program: program}}
	s.Server = []string{program, "mcp"}
	s.checkParts()
	for _, f := range t.ownFiles() {
		found, err := os.ReadFile(f.path)
		if err != nil {
			s.problem(s.reinstall(), "dsh cannot start without %s", f.path)
		} else if !bytes.Equal(found, f.content) {
			s.problem(s.reinstall(), "%s is not this version's", f.path)
		}
	}
	return s
}

// profileWithBundle returns a profile to which kedge's bundle was added, or "".
func (t dshTarget) profileWithBundle() string {
	dir := filepath.Join(t.dir, "profiles")
	profiles, _ := os.ReadDir(dir) // Without the folder there are none.
	for _, profile := range profiles {
		manifest, _ := os.ReadFile(filepath.Join(dir, profile.Name(), "package.json"))
		if gjson.GetBytes(manifest, `dsh.profile.bundles.#(=="`+dshBundle+`")`).Exists() {
			return profile.Name()
		}
	}
	return ""
}

// rejection has nothing to ask, since dsh says so itself when it cannot load a patch.
func (dshTarget) rejection(context.Context) *Problem { return nil }
