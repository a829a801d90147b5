package install

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"kedge/state"
)

// A receipt remembers what a file cannot show: whether kedge made it, and how it
// looked before. Without one, uninstall still removes every entry of kedge's.
type receipt struct {
	Files   map[string]record `json:"files"`
	Folders []string          `json:"folders,omitempty"` // that kedge made
	Proxied string            `json:"proxied,omitempty"` // the config.toml that kedge 0.1.0 pointed at the proxy

	dir string
}

// A record is what the receipt knows of one file.
type record struct {
	// Created is set if there was no file before kedge wrote one.
	Created bool `json:"created,omitempty"`
	// Original names the backup from before kedge's writes, and Written holds their hashes.
	Original string   `json:"original,omitempty"`
	Written  []string `json:"written"`
	// Added holds the permission rules that kedge added, which look like the user's own.
	Added []string `json:"added,omitempty"`
	// Filled holds the places of the user's empty lists and tables that kedge added to.
	Filled []string `json:"filled,omitempty"`
}

// wrote reports whether content is just as kedge left it.
func (r record) wrote(content []byte) bool {
	return content != nil && slices.Contains(r.Written, state.Hash(string(content)))
}

const receiptName = "receipt.json"

func readReceipt(dir string) receipt {
	var r receipt
	data, _ := os.ReadFile(filepath.Join(dir, receiptName))
	err := json.Unmarshal(data, &r)
	if err != nil || r.Files == nil {
		r = receipt{Files: map[string]record{}}
	}
	r.dir = dir
	return r
}

func (r *receipt) save() error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(r.dir, receiptName), data, 0o600)
}

// backUp saves the file as it is, and returns the copy's name. Equal copies are kept once.
func (r *receipt) backUp(c *Change) (string, error) {
	if c.before == nil {
		return "", nil
	}
	name := state.Hash(string(c.before))[:12] + "-" + filepath.Base(c.Path)
	return name, writeFile(filepath.Join(r.dir, name), c.before, 0o600)
}

// noteWrite notes a write that is about to happen.
func (r *receipt) noteWrite(c *Change, backup string) error {
	rec := r.Files[c.real]
	if !rec.wrote(c.before) {
		// Someone else has written the file since, so the earlier backup is not to come back.
		rec.Created = rec.Created || c.before == nil
		rec.Original = backup
		rec.Written = nil
	}
	rec.Added = append(rec.Added, c.added...)
	rec.Filled = append(rec.Filled, c.filled...)
	rec.Written = append(rec.Written, state.Hash(string(c.after)))
	r.Files[c.real] = rec
	for dir := filepath.Dir(c.real); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		r.Folders = append(r.Folders, dir)
	}
	return r.save()
}

// original returns the file from before kedge's writes, or nil if anyone else has written since.
func (r *receipt) original(c *Change) []byte {
	rec := r.Files[c.real]
	if !rec.wrote(c.before) || rec.Original == "" {
		return nil
	}
	data, _ := readFile(filepath.Join(r.dir, rec.Original))
	return data
}

// otherFiles lists the files on record that still exist and are not among files.
func (r *receipt) otherFiles(files []*Change) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(r.Files)), func(path string) bool {
		return !exists(path) || slices.ContainsFunc(files, func(c *Change) bool { return c.real == path })
	})
}

// forget drops the records of files, and removes the folders that kedge made and that are now empty.
func (r *receipt) forget(files []*Change) {
	for _, c := range files {
		delete(r.Files, c.real)
	}
	slices.Sort(r.Folders)
	for _, dir := range slices.Backward(r.Folders) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // It fails for a folder that is not empty.
		}
	}
	r.Folders = slices.DeleteFunc(slices.Compact(r.Folders), func(dir string) bool { return !exists(dir) })
}
