package checkout

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Changeset is the difference between two states of a checkout. It lives in a
// folder of its own, with the content of both sides, and needs nothing else.
type Changeset struct {
	// State tells whether the checkout has the changes.
	State State

	dir           string
	before, after listing // only the paths that differ
}

// A State tells how a changeset stands to its checkout.
type State string

// The states of a changeset.
const (
	Applied  State = "applied"
	Reverted State = "reverted"
	// Interrupted means that each file is as on one side or the other.
	Interrupted State = "interrupted"
)

// ErrNoChangeset is the error for a folder that holds no changeset.
var ErrNoChangeset = errors.New("no changes are on record")

// Since saves in dir what has changed since the snapshot of that name.
func (c Checkout) Since(ctx context.Context, name, dir string) (*Changeset, error) {
	before, err := readListing(c.snapshotFile(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoSnapshot
	}
	if err != nil {
		return nil, err
	}
	w, err := c.newWalk(ctx)
	if err != nil {
		return nil, err
	}
	w.earlier = before
	if _, err := w.list(ctx, before); err != nil {
		return nil, err
	}
	set, err := newChangeset(dir, Applied)
	if err != nil {
		return nil, err
	}
	set.compare(before, w.found)
	if err := c.supply(ctx, set); err != nil {
		return nil, err
	}
	return set, set.save()
}

// compare adds the paths at which two listings differ. It passes over any that
// either does not cover: a file that was ignored before is not new, whatever
// has happened to .gitignore.
func (s *Changeset) compare(before, after listing) {
	addIfCovered := func(name string) {
		if before.covers(name) && after.covers(name) {
			s.add(name, before[name], after[name])
		}
	}
	removed := len(before)
	for name, is := range after {
		was, existed := before[name]
		if existed {
			removed--
		}
		if !was.equals(is) {
			addIfCovered(name)
		}
	}
	for name := range before {
		if removed == 0 {
			break
		}
		if _, remains := after[name]; !remains {
			removed--
			addIfCovered(name)
		}
	}
}

// supply gives a changeset its own copy of all the content that it names.
func (c Checkout) supply(ctx context.Context, set *Changeset) error {
	ids := set.contentIDs()
	if err := c.fetch(ctx, slices.DeleteFunc(slices.Clone(ids), c.contents().has)); err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := set.contents().addFile(c.contents().path(id)); err != nil {
			return err
		}
	}
	return nil
}

// Uncovered returns those of names, which are relative to the top, that the last
// look at the checkout did not cover: those that Git ignores or that lie outside it.
func (c Checkout) Uncovered(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	latest, _ := readListing(c.latestFile())
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return filepath.IsLocal(name) && latest.covers(filepath.ToSlash(name))
	})
}

// newChangeset starts an empty changeset, in place of whatever dir holds.
func newChangeset(dir string, state State) (*Changeset, error) {
	set := &Changeset{State: state, dir: dir, before: listing{}, after: listing{}}
	// The state goes first, so that no part of an old changeset is taken for a whole one.
	_ = os.Remove(set.file("state"))
	return set, removeAll(dir)
}

func (s *Changeset) add(name string, before, after entry) {
	s.before[name] = entry{mode: before.mode, id: before.id}
	s.after[name] = entry{mode: after.mode, id: after.id}
}

func (s *Changeset) file(name string) string { return filepath.Join(s.dir, name) }

func (s *Changeset) contents() contents { return contents(s.file("contents")) }

func (s *Changeset) contentIDs() []string {
	ids := map[string]bool{}
	for _, side := range []listing{s.before, s.after} {
		for _, e := range side {
			if e.hasContent() {
				ids[e.id] = true
			}
		}
	}
	return slices.Collect(maps.Keys(ids))
}

// save writes the state last, since that is what makes the folder a changeset.
func (s *Changeset) save() error {
	if err := replaceFile(s.file("before"), s.before.encode()); err != nil {
		return err
	}
	if err := replaceFile(s.file("after"), s.after.encode()); err != nil {
		return err
	}
	return s.setState(s.State)
}

func (s *Changeset) setState(state State) error {
	s.State = state
	return replaceFile(s.file("state"), []byte(state))
}

// Delete removes the changeset's folder.
func (s *Changeset) Delete() error { return removeAll(s.dir) }

// StateOf returns the state of the changeset in dir, or "" if there is none.
func StateOf(dir string) State {
	state, _ := os.ReadFile(filepath.Join(dir, "state"))
	return State(state)
}

// Load reads the changeset in dir.
func Load(dir string) (set *Changeset, err error) {
	set = &Changeset{State: StateOf(dir), dir: dir}
	if set.State == "" {
		return nil, ErrNoChangeset
	}
	if set.before, err = readListing(set.file("before")); err != nil {
		return nil, err
	}
	if set.after, err = readListing(set.file("after")); err != nil {
		return nil, err
	}
	return set, nil
}

// names returns every path that differs, each folder before what is in it.
func (s *Changeset) names() []string { return slices.Sorted(maps.Keys(s.before)) }

// A File is one file or link that a changeset adds, changes or removes.
type File struct {
	Name           string // relative to the checkout's top, with slashes
	Added, Removed bool
}

// Files returns the files and links that differ, in order. Folders are left out.
func (s *Changeset) Files() []File {
	var files []File
	for _, name := range s.names() {
		was := s.before[name].isFile()
		is := s.after[name].isFile()
		if was || is {
			files = append(files, File{Name: name, Added: !was, Removed: !is})
		}
	}
	return files
}

// Only returns the part of the changeset whose paths are wanted, to be shown.
func (s *Changeset) Only(wanted func(name string) bool) *Changeset {
	part := &Changeset{State: s.State, dir: s.dir, before: listing{}, after: listing{}}
	for name := range s.before {
		if wanted(name) {
			part.add(name, s.before[name], s.after[name])
		}
	}
	return part
}

// Digest returns a text that is equal for changesets that make the same changes to files.
func (s *Changeset) Digest() string {
	sum := sha256.New()
	for _, f := range s.Files() {
		fmt.Fprintf(sum, "%q %v %v\n", f.Name, s.before[f.Name], s.after[f.Name])
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
