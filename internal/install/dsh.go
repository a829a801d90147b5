package install

import (
	"bytes"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"kedge/internal/confedit"
	"kedge/internal/host"
	"kedge/plugin"
)

// dshBundle is the adapter's name as a package, which `dsh plugin add` installs.
const dshBundle = "dsh-kedge"

// patchID names the row that the installer adds. The bundle's own row is "kedge".
const patchID = "kedge-installed"

// dshTarget keeps a copy of the adapter in dsh's home, and loads it in the patch
// file that all profiles share.
type dshTarget struct{ dir string }

func newDSH(home string) dshTarget {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(os.Getenv("DSH_HOME"))+"/", "~/"); ok {
		return dshTarget{filepath.Join(home, rest)} // dsh expands it, where a shell has not
	}
	return dshTarget{folderFrom("DSH_HOME", filepath.Join(home, ".dsh"))}
}

func (dshTarget) host() host.Host { return host.DSH }

func (t dshTarget) folder() string { return t.dir }

func (t dshTarget) patches(p *Plan) *document {
	return p.open(filepath.Join(t.dir, "cordis.patch.yml"), confedit.Patch{ID: patchID, Mark: "/kedge/index.js"}, unicode.UTF8BOM)
}

// adapter calls do with each of the adapter's files, and its place in dsh's home.
func (t dshTarget) adapter(do func(file string, content []byte)) {
	names, _ := fs.Glob(plugin.Files, "dsh/*.js*")
	for _, name := range names {
		content, _ := plugin.Files.ReadFile(name)
		do(filepath.Join(t.dir, "kedge", path.Base(name)), content)
	}
}

// dsh does not boot while a patch names a missing file. So the patch is the last
// thing written, and the first removed.

func (t dshTarget) wire(p *Plan) {
	t.adapter(p.put)
	entry := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(t.dir), "kedge", "index.js")}
	patches := t.patches(p)
	patches.set(confedit.Place{patchID}, confedit.Table{"id": patchID, "name": entry.String(), "config": confedit.Table{"bin": p.Program}})
	p.files = append(slices.DeleteFunc(p.files, func(c *Change) bool { return c == patches.Change }), patches.Change)
}

func (t dshTarget) unwire(p *Plan) {
	t.patches(p).remove(confedit.Place{patchID})
	t.adapter(p.put)
}

func (t dshTarget) inspect(p *Plan) Status {
	s := Status{Host: host.DSH}
	profiles, _ := os.ReadDir(filepath.Join(t.dir, "profiles"))
	for _, profile := range profiles {
		manifest, _ := os.ReadFile(filepath.Join(t.dir, "profiles", profile.Name(), "package.json"))
		if gjson.GetBytes(manifest, `dsh.profile.bundles.#(=="`+dshBundle+`")`).Exists() {
			s.Plugin, s.RemovePlugin = dshBundle, "dsh plugin --profile "+profile.Name()+" remove "+dshBundle
		}
	}
	program := confedit.Find[string](t.patches(p).Tree, patchID, "config", "bin")
	if program == "" {
		return s
	}
	s.Hooks, s.Server = []Command{{Program: program}}, []string{program, "mcp"}
	s.checkParts()
	t.adapter(func(file string, content []byte) {
		if found, err := os.ReadFile(file); err != nil {
			s.problem(s.reinstall(), "dsh cannot start without %s", file)
		} else if !bytes.Equal(found, content) {
			s.problem(s.reinstall(), "%s is not this version's", file)
		}
	})
	return s
}
