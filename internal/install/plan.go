package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"kedge/internal/host"
)

// A Plan is a set of changes to files, not yet made.
type Plan struct {
	Machine
	Hosts []host.Host
	Notes []string

	draw      func(*Plan)
	undo      bool
	receipt   receipt
	files     []*Change // every file that was read, changed or not
	documents []*document
	refusals  []error
	// first and last run around the writes.
	first, last func() error
}

// A Change is what happens to one file.
type Change struct {
	Path  string
	Edits []string // one line each; they show nothing of the file but kedge's own entries

	real          string // where the bytes are, if Path is a link
	before, after []byte // nil: there is no file
}

func (c *Change) changed() bool { return !sameFile(c.before, c.after) }

func sameFile(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

func (m Machine) plan(draw func(*Plan)) (*Plan, error) {
	p := &Plan{Machine: m, draw: draw}
	p.receipt = readReceipt(p.Backups())
	draw(p)
	for _, d := range p.documents {
		d.finish()
	}
	for _, c := range p.Changes() {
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
	return slices.ContainsFunc(p.Hosts, func(other host.Host) bool { return other.Name == h.Name })
}

// Changes lists the files that Apply would write or remove.
func (p *Plan) Changes() []*Change {
	return slices.DeleteFunc(slices.Clone(p.files), func(c *Change) bool { return !c.changed() })
}

func (p *Plan) note(format string, a ...any) { p.Notes = append(p.Notes, fmt.Sprintf(format, a...)) }

func (p *Plan) refuse(err error) { p.refusals = append(p.refusals, err) }

func asProblem(err error) Problem {
	if p, ok := errors.AsType[Problem](err); ok {
		return p
	}
	return Problem{err.Error(), "check the file and its permissions"}
}

// load adds a file to the plan, as yet unchanged. Links are followed, and stay links.
func (p *Plan) load(path string) (*Change, bool) {
	c := &Change{Path: path, real: resolve(path)}
	var err error
	if c.before, err = readFile(c.real); err != nil {
		p.refuse(err)
		return c, false
	}
	c.after = c.before
	p.files = append(p.files, c)
	return c, true
}

// Apply carries the plan out. Hosts write to their files while the user reads a
// preview, so it plans again, and goes on only if the edits are the ones shown.
func (p *Plan) Apply() error {
	if len(p.Changes()) == 0 && p.first == nil && p.last == nil {
		return nil
	}
	if err := os.MkdirAll(p.Backups(), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(p.Backups(), "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	fresh, err := p.plan(p.draw)
	if err != nil {
		return err
	}
	for _, c := range fresh.Changes() {
		if !slices.ContainsFunc(p.files, func(shown *Change) bool { return shown.Path == c.Path && slices.Equal(shown.Edits, c.Edits) }) {
			return changedMeanwhile(c.Path)
		}
	}
	return fresh.write()
}

func changedMeanwhile(path string) error {
	return Problem{path + " was changed meanwhile, and is left as it is", "run the command again"}
}

func (p *Plan) write() error {
	if p.first != nil {
		if err := p.first(); err != nil {
			return err
		}
	}
	for _, c := range p.Changes() {
		if err := p.commit(c); err != nil {
			return err
		}
	}
	if p.last != nil {
		if err := p.last(); err != nil {
			return err
		}
	}
	if p.undo {
		p.receipt.forget(p.files)
	}
	return p.receipt.save()
}

// commit saves the backup and the receipt first, so a run that is killed can be finished or undone.
func (p *Plan) commit(c *Change) error {
	if c.real == p.Program {
		return p.commitProgram(c)
	}
	backup, err := p.receipt.backUp(c)
	if err == nil && !p.undo {
		err = p.receipt.record(c, backup)
	}
	if err != nil {
		return err
	}
	if now, err := readFile(c.real); err != nil || !sameFile(now, c.before) {
		return changedMeanwhile(c.Path)
	}
	if c.after == nil {
		return os.Remove(c.real)
	}
	return writeFile(c.real, c.after, 0o600)
}
