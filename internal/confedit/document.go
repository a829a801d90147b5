// Package confedit edits other programs' settings files in place: JSON, TOML, and
// a YAML list of patches.
//
// Whatever an edit does not concern keeps its bytes, order and place. Each edit
// is made twice, to the text and to the parsed tree. It stands only if the new
// text parses to the new tree, so an edit never changes what the rest of a file means.
package confedit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Format reads and edits one kind of text. It is [JSON], [TOML] or [Patch].
type Format interface {
	parse(text string) (Table, error)
	set(text string, at Place, value any) (string, error)
	remove(text string, at Place) (string, error)
}

// A Document is one settings file in memory.
type Document struct {
	// Tree is what the text means. Change it only through Set and Remove.
	Tree Table

	format   Format
	original string
	text     string
	// encoding is the file's own, or nil if its owner cannot read that.
	encoding encoding.Encoding
}

// A LineError is a mistake in a file.
type LineError struct {
	Line int
	What string
}

func (e LineError) Error() string { return e.What }

// mistakeAt returns the error for a mistake at a byte offset of text.
func mistakeAt(text string, offset int, what string) LineError {
	before := text[:min(offset, len(text))]
	return LineError{Line: 1 + strings.Count(before, "\n"), What: what}
}

// Parse reads a file's bytes, which may start with a byte order mark. The program
// that owns the file reads plain UTF-8 and the given encodings.
func Parse(format Format, data []byte, readable ...encoding.Encoding) (*Document, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	content := string(decoded)
	if !utf8.ValidString(content) {
		valid, _, _ := transform.String(encoding.UTF8Validator, content)
		return nil, mistakeAt(content, len(valid), "the text is not UTF-8")
	}
	tree, err := format.parse(content)
	if err != nil {
		return nil, err
	}

	d := &Document{Tree: tree, format: format, original: content, text: content}
	for _, candidate := range slices.Insert(readable, 0, encoding.Nop) {
		encoded, err := candidate.NewEncoder().Bytes(decoded)
		if err == nil && bytes.Equal(encoded, data) {
			d.encoding = candidate
			break
		}
	}
	return d, nil
}

// Text returns the document as it now stands.
func (d *Document) Text() string { return d.text }

// Readable reports whether the file's owner can read the encoding that it came in.
func (d *Document) Readable() bool { return d.encoding != nil }

// Bytes returns the text in the file's own encoding if that is readable, and otherwise in UTF-8.
func (d *Document) Bytes() []byte {
	if d.encoding == nil {
		return []byte(d.text)
	}
	data, _ := d.encoding.NewEncoder().Bytes([]byte(d.text)) // The text is valid, so it can be encoded.
	return data
}

// Holds reports whether value is already the one at a place.
func (d *Document) Holds(at Place, value any) bool {
	return Same(Find[any](d.Tree, at...), treeOf(value))
}

// Set makes value the one at a place. An index may be one past the end of its list.
func (d *Document) Set(at Place, value any) error {
	return d.edit(at, treeOf(value), func(text string) (string, error) {
		return d.format.set(text, at, value)
	})
}

// Remove takes out what is at a place. The tables and lists that held nothing
// else go with it, up to the first one that is in keep.
func (d *Document) Remove(at Place, keep ...Place) error {
	for len(at) > 1 && size(Find[any](d.Tree, at.Parent()...)) == 1 {
		if slices.ContainsFunc(keep, at.Parent().Equal) {
			break
		}
		at = at.Parent()
	}
	return d.edit(at, nil, func(text string) (string, error) {
		return d.format.remove(text, at)
	})
}

// ErrInTheWay means that an edit would have changed what the rest of the file means.
var ErrInTheWay = errors.New("something is in the way of this edit")

// edit changes the text, provided that the result is the old tree with value at a place.
func (d *Document) edit(at Place, value any, change func(text string) (string, error)) error {
	edited, err := change(d.text)
	if err != nil {
		// Earlier edits have moved the lines. The user needs the line in the file on disk.
		if _, onDisk := change(d.original); onDisk != nil {
			return onDisk
		}
		return err
	}
	tree, err := d.format.parse(edited)
	if err != nil || !Same(tree, with(d.Tree, at, value)) {
		return fmt.Errorf("%w: %s", ErrInTheWay, at)
	}
	d.text = edited
	d.Tree = tree
	return nil
}
