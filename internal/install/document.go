package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/encoding"

	"kedge/internal/confedit"
)

// A document is a host's settings file within a plan. Its edits are listed for
// the preview, and a failure goes to the plan. After one it is empty and ignores edits.
type document struct {
	*Change
	*confedit.Document
	plan    *Plan
	format  confedit.Format
	refused bool
}

// open reads a settings file, once for a plan. The host reads UTF-8 and the given encodings.
func (p *Plan) open(path string, format confedit.Format, readable ...encoding.Encoding) *document {
	for _, d := range p.documents {
		if d.Path == path {
			return d
		}
	}
	change, loaded := p.load(path)
	d := p.parse(change, format, readable...)
	if !loaded {
		d.refused = true
	}
	p.documents = append(p.documents, d)
	return d
}

func (p *Plan) parse(change *Change, format confedit.Format, readable ...encoding.Encoding) *document {
	parsed, err := confedit.Parse(format, change.before, readable...)
	d := &document{Change: change, Document: parsed, plan: p, format: format}
	if err != nil {
		d.refuse(err)
	}
	return d
}

// refuse stops the plan because of something in this file.
func (d *document) refuse(err error) {
	if d.refused {
		return
	}
	d.refused = true
	d.Document = &confedit.Document{}
	where := d.Path
	if mistake, ok := errors.AsType[confedit.LineError](err); ok {
		where += fmt.Sprint(":", mistake.Line)
	}
	d.plan.refuse(Problem{fmt.Sprintf("%s: %v", where, err), "correct the file, which kedge has not touched"})
}

// set makes value the one at a place. An index may be one past the end of its list.
func (d *document) set(at confedit.Place, value any) { d.setShowing(at, value, confedit.Encode(value)) }

// setShowing is set for a value that is too long or too private for the preview.
func (d *document) setShowing(at confedit.Place, value any, shown string) {
	if d.refused || d.Holds(at, value) {
		return
	}
	d.noteFilled(at)
	if err := d.Set(at, value); err != nil {
		d.refuse(err)
		return
	}
	d.Edits = append(d.Edits, fmt.Sprintf("+ %s: %s", at, shown))
}

// noteFilled notes the tables and lists above a place that the user has left empty.
func (d *document) noteFilled(at confedit.Place) {
	for depth := 1; depth < len(at); depth++ {
		above := confedit.Find[any](d.Tree, at[:depth]...)
		if above != nil && confedit.Empty(above) {
			d.filled = append(d.filled, at[:depth].String())
		}
	}
}

// usersOwn returns the places above at that were there, empty, before kedge added to them.
func (d *document) usersOwn(at confedit.Place) []confedit.Place {
	var places []confedit.Place
	for depth := 1; depth < len(at); depth++ {
		if slices.Contains(d.plan.receipt.Files[d.real].Filled, at[:depth].String()) {
			places = append(places, at[:depth])
		}
	}
	return places
}

// remove takes out what is at a place, and with it the tables and lists that kedge made for it.
func (d *document) remove(at confedit.Place) {
	if confedit.Find[any](d.Tree, at...) == nil {
		return
	}
	if err := d.Remove(at, d.usersOwn(at)...); err != nil {
		d.refuse(err)
		return
	}
	d.Edits = append(d.Edits, "- "+at.String())
}

const savedAsUTF8 = "~ saved as UTF-8 without a byte order mark, so that the host can read it"

// makeReadable plans to save the file as plain UTF-8 if the host cannot read it as it is.
func (d *document) makeReadable() {
	if !d.Readable() && !slices.Contains(d.Edits, savedAsUTF8) {
		d.Edits = append(d.Edits, savedAsUTF8)
	}
}

// finish works out the file's new bytes.
func (d *document) finish() {
	if d.refused || len(d.Edits) == 0 {
		return
	}
	d.makeReadable()
	d.after = d.Bytes()
	if d.plan.undo {
		d.restore()
	}
}

// restore gives back the file's first bytes if it means the same again, and
// removes a file that kedge made and that holds nothing now.
func (d *document) restore() {
	if original := d.plan.receipt.original(d.Change); original != nil {
		parsed, err := confedit.Parse(d.format, original)
		if err == nil && confedit.Same(parsed.Tree, d.Tree) {
			d.after = original
		}
	}
	nothingLeft := len(bytes.Trim(d.after, "{}[] \t\r\n")) == 0
	if nothingLeft && d.plan.receipt.Files[d.real].Created {
		d.after = nil
	}
}
