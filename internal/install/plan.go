package install

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"kedge/internal/host"
)

// A Plan is a set of changes to files, not yet made.
type Plan struct {
	Machine
	Hosts []host.Host
	Notes []string

	// layOut fills in a plan. Apply runs it again, on the files as they are by then.
	layOut func(*Plan)
	// undo is set for a plan that takes kedge out.
	undo bool

	receipt   receipt
	files     []*Change // every file that was read, changed or not, in the order of writing
	documents []*document
	spared    []string // files that another host still needs
	refusals  []error
	// beforeWrites and afterWrites may be nil.
	beforeWrites, afterWrites func() error
}

// A Change is what happens to one file.
type Change struct {
	Path  string
	Edits []string // one line each; they show nothing of the file but kedge's own entries

	real          string // where the bytes are, if Path is a link
	before, after []byte // nil: there is no file

	// added and filled go into the file's record.
	added, filled []string
}

// sameFile is bytes.Equal, except that no file differs from an empty one.
func sameFile(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

func (m Machine) plan(layOut func(*Plan)) (*Plan, error) {
	p := &Plan{Machine: m, layOut: layOut, receipt: readReceipt(m.Backups())}
	layOut(p)
	for _, d := range p.documents {
		d.finish()
	}
	for _, c := range p.Changes() {
		// A program that is running cannot be opened for writing, but it can be replaced.
		if c.before != nil && c.real != p.Program && !writable(c.real) {
			p.refuse(Problem{c.Path + " is read-only", "make it writable, or wire kedge by hand"})
		}
	}
	return p, errors.Join(p.refusals...)
}

// Backups is the folder that holds each file as it was before a change.
func (m Machine) Backups() string { return filepath.Join(m.Store.Dir, "backups") }

// Covers reports whether h is one of the plan's hosts.
func (p *Plan) Covers(h host.Host) bool {
	return slices.ContainsFunc(p.Hosts, func(other host.Host) bool { return h.Is(other.Name) })
}

// Changes lists the files that Apply would write or remove.
func (p *Plan) Changes() []*Change {
	return slices.DeleteFunc(slices.Clone(p.files), func(c *Change) bool { return sameFile(c.before, c.after) })
}

func (p *Plan) note(format string, a ...any) { p.Notes = append(p.Notes, fmt.Sprintf(format, a...)) }

func (p *Plan) refuse(err error) { p.refusals = append(p.refusals, err) }

// load adds a file to the plan, as yet unchanged, and reports whether it could
// be read. Links are followed, and stay links.
func (p *Plan) load(path string) (*Change, bool) {
	c := &Change{Path: path, real: resolve(path)}
	content, err := readFile(c.real)
	if err != nil {
		p.refuse(err)
		return c, false
	}
	c.before = content
	c.after = content
	p.files = append(p.files, c)
	return c, true
}

// loaded reports whether the file at a path without links is in the plan, by whichever name.
func (p *Plan) loaded(resolved string) bool {
	return slices.ContainsFunc(p.files, func(c *Change) bool { return c.real == resolved })
}

// writeLast moves a file behind all that the plan holds so far.
func (p *Plan) writeLast(c *Change) {
	p.files = slices.DeleteFunc(p.files, func(other *Change) bool { return other == c })
	p.files = append(p.files, c)
}
