package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A syntax edits the text of one file format, and moves nothing else in it.
type syntax interface {
	parse(text string) (table, error)
	set(text string, at place, value any) (string, error)
	remove(text string, at place) (string, error)
}

// A lineError is a mistake in a file, at a byte offset.
type lineError struct {
	offset int
	what   string
}

func (e lineError) Error() string { return e.what }

// A document is a host's settings file. After a refusal it is empty and ignores edits.
type document struct {
	*Change
	plan   *Plan
	syntax syntax
	text   string
	tree   table
	// encoding is the file's own, or nil if the host cannot read that.
	encoding encoding.Encoding
	refused  bool
}

// open reads a settings file, once for a plan. The host reads UTF-8 and the given encodings.
func (p *Plan) open(path string, s syntax, encodings ...encoding.Encoding) *document {
	if i := slices.IndexFunc(p.documents, func(d *document) bool { return d.Path == path }); i >= 0 {
		return p.documents[i]
	}
	c, ok := p.load(path)
	d := &document{Change: c, plan: p, syntax: s, text: decode(c.before), refused: !ok}
	p.documents = append(p.documents, d)
	for _, e := range slices.Insert(encodings, 0, encoding.Nop) {
		if again, err := e.NewEncoder().Bytes([]byte(d.text)); err == nil && bytes.Equal(again, c.before) {
			d.encoding = e
			break
		}
	}
	var err error
	if utf8.ValidString(d.text) {
		d.tree, err = s.parse(d.text)
	} else {
		valid, _, _ := transform.String(encoding.UTF8Validator, d.text)
		err = lineError{len(valid), "the text is not UTF-8"}
	}
	if err != nil {
		d.refuse(err)
	}
	return d
}

func decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text)
}

func (d *document) refuse(err error) {
	if d.refused {
		return
	}
	where := d.Path
	if e, ok := errors.AsType[lineError](err); ok {
		text := decode(d.before)
		where += fmt.Sprint(":", 1+strings.Count(text[:min(e.offset, len(text))], "\n"))
	}
	d.refused, d.tree = true, nil
	d.plan.refuse(Problem{fmt.Sprintf("%s: %v", where, err), "correct the file, which kedge has not touched"})
}

// set makes value the one at a place. An index may be one past the end of its list.
func (d *document) set(at place, value any) { d.setShowing(at, value, encode(value, "", "")) }

// setShowing is set for a value that is too long or too private for the preview.
func (d *document) setShowing(at place, value any, shown string) {
	tree := treeOf(value)
	if d.refused || same(find[any](d.tree, at...), tree) {
		return
	}
	d.edit(fmt.Sprintf("+ %s: %s", at, shown), with(d.tree, at, tree),
		func(text string) (string, error) { return d.syntax.set(text, at, value) })
}

// remove takes out what is at a place, and with it the tables and lists that held nothing else.
func (d *document) remove(at place) {
	if find[any](d.tree, at...) == nil {
		return
	}
	summary := "- " + at.String()
	for len(at) > 1 && len(find[table](d.tree, at.parent()...))+len(find[list](d.tree, at.parent()...)) == 1 {
		at = at.parent()
	}
	d.edit(summary, with(d.tree, at, nil), func(text string) (string, error) { return d.syntax.remove(text, at) })
}

// edit changes the text, but only if the result means what it should.
func (d *document) edit(summary string, want any, change func(text string) (string, error)) {
	text, err := change(d.text)
	if err != nil {
		_, onDisk := change(decode(d.before)) // for the line as the user sees it
		d.refuse(cmp.Or(onDisk, err))
		return
	}
	tree, err := d.syntax.parse(text)
	if err != nil || !same(tree, want) {
		d.refuse(fmt.Errorf("something is in the way of this edit: %s", summary))
		return
	}
	d.text, d.tree, d.Edits = text, tree, append(d.Edits, summary)
}

// makeReadable plans to save the file as plain UTF-8 if the host cannot read it as it is.
func (d *document) makeReadable() {
	if d.encoding == nil {
		d.encoding = encoding.Nop
		d.Edits = append(d.Edits, "~ saved as UTF-8 without a byte order mark, so that the host can read it")
	}
}

// finish works out the file's new bytes.
func (d *document) finish() {
	if d.refused || len(d.Edits) == 0 {
		return
	}
	if d.encoding == nil {
		d.makeReadable()
	}
	d.after, _ = d.encoding.NewEncoder().Bytes([]byte(d.text))
	if !d.plan.undo {
		return
	}
	if original := d.plan.receipt.original(d.Change); original != nil {
		if tree, err := d.syntax.parse(decode(original)); err == nil && same(tree, d.tree) {
			d.after = original
		}
	}
	if d.plan.receipt.Files[d.real].Created && len(bytes.Trim(d.after, "{}[] \t\r\n")) == 0 {
		d.after = nil
	}
}

// newline returns the line end that text uses.
func newline(text string) string {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
