package checkout

import (
	"bytes"
	"context"
	"errors"
)

// errConflict is the error of two edits to one path that cannot both be kept.
var errConflict = errors.New("the edits conflict")

// Merge works out how to bring changes that were made elsewhere into the
// checkout's files as they are now. It saves that in dir as a changeset, ready
// to be applied, and changes no file. If edits collide, the error is a [*ConflictError].
func (c Checkout) Merge(ctx context.Context, changes *Changeset, dir string) (*Changeset, error) {
	result, err := newChangeset(dir, Reverted)
	if err != nil {
		return nil, err
	}
	m := merger{git: c.Git, view: newView(c.Top), changes: changes, result: result}
	conflict := new(ConflictError)
	for _, name := range changes.names() {
		if changes.before[name].isUnkept() || changes.after[name].isUnkept() {
			conflict.Unkept = append(conflict.Unkept, name)
			continue
		}
		err := m.merge(ctx, name)
		if errors.Is(err, errConflict) {
			conflict.Edited = append(conflict.Edited, name)
		} else if err != nil {
			return nil, err
		}
	}
	if err := conflict.orNil(); err != nil {
		return nil, errors.Join(err, removeAll(dir))
	}
	return result, result.save()
}

// A merger uses Git's names for the three sides of a merge: base is where the
// changes started, theirs is where they led, and ours is what the checkout has.
type merger struct {
	git     Git
	view    *view
	changes *Changeset
	result  *Changeset
}

// merge adds to the result what has to happen at one path.
func (m merger) merge(ctx context.Context, name string) error {
	base := m.changes.before[name]
	theirs := m.changes.after[name]
	ours := m.view.entry(name)
	merged := theirs
	switch {
	case ours.equals(theirs), ours.isFolder() && theirs.isFolder() && !ours.equals(base):
		return nil
	case ours.equals(base), base.isFolder() && !ours.isFile():
		if err := m.keep(name, theirs); err != nil {
			return err
		}
	case !isPlainFile(base) || !isPlainFile(ours) || !isPlainFile(theirs):
		return errConflict
	default:
		if err := m.keep(name, base, theirs); err != nil {
			return err
		}
		var err error
		if merged, err = m.mergeFile(ctx, base, ours, theirs); err != nil {
			return err
		}
	}
	m.result.add(name, ours, merged)
	return nil
}

func isPlainFile(e entry) bool { return e.hasContent() && !e.isLink() }

// keep copies to the result our content at name, and that of entries from the changes.
func (m merger) keep(name string, entries ...entry) error {
	var files []string
	if info := m.view.stat(name); info != nil && !info.IsDir() {
		files = append(files, m.view.path(name))
	}
	for _, e := range entries {
		if e.hasContent() {
			files = append(files, m.changes.contents().path(e.id))
		}
	}
	for _, file := range files {
		if _, err := m.result.contents().addFile(file); err != nil {
			return err
		}
	}
	return nil
}

// mergeFile combines two edits of a file, whose three sides are in the result's contents.
func (m merger) mergeFile(ctx context.Context, base, ours, theirs entry) (entry, error) {
	mode, ok := pick(base.mode, ours.mode, theirs.mode)
	if !ok {
		return entry{}, errConflict
	}
	if id, ok := pick(base.id, ours.id, theirs.id); ok {
		return entry{mode: mode, id: id}, nil
	}
	var text bytes.Buffer
	cmd := withoutSettings(m.git, string(m.result.contents()), "merge-file", "--stdout", ours.id, base.id, theirs.id)
	cmd.options = []string{"--git-dir=."} // This is no repository, and Git is not to look for one.
	err := cmd.run(ctx, &text)
	// Git exits with the number of conflicts, up to 127, or with 255 for a binary file.
	if code := exitCode(err); (code > 0 && code <= 127) || code == 255 {
		return entry{}, errConflict
	}
	if err != nil {
		return entry{}, err
	}
	id, err := m.result.contents().add(&text, int64(text.Len()))
	return entry{mode: mode, id: id}, err
}

// pick returns the side that has changed, unless both have and they differ.
func pick[T comparable](base, ours, theirs T) (_ T, ok bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}
