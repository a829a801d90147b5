package confedit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// JSON is strict JSON, with no comments and no trailing commas, that holds one object.
type JSON struct {
	// Only, if set, is the one top-level key that is looked into. The others stay text.
	Only string
}

const space = " \t\r\n"

func blank(text string) bool { return strings.Trim(text, space) == "" }

func (j JSON) parse(text string) (Table, error) {
	tree := Table{}
	if blank(text) {
		return tree, nil
	}
	if !json.Valid([]byte(text)) {
		return nil, jsonMistake(text)
	}
	root := gjson.Parse(text)
	if !root.IsObject() {
		return nil, mistakeAt(text, 0, "the file must hold one JSON object")
	}
	for key, value := range root.ForEach {
		if j.Only == "" || j.Only == key.Str {
			tree[key.Str] = decodeJSON(value.Raw)
		} else {
			tree[key.Str] = value.Raw
		}
	}
	return tree, nil
}

// decodeJSON returns the tree of valid JSON.
func decodeJSON(text string) any {
	var tree any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&tree) // The text is valid.
	return tree
}

// jsonMistake says why text is not valid JSON.
func jsonMistake(text string) error {
	cause, _ := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any)))
	at := max(int(cause.Offset)-1, 0)
	before := strings.TrimRight(text[:at], space)
	switch {
	case text[at] == '/' || text[at] == '#':
		return mistakeAt(text, at, "JSON has no comments")
	case strings.HasSuffix(before, ",") && (text[at] == '}' || text[at] == ']'):
		return mistakeAt(text, len(before), "JSON allows no comma after the last item")
	}
	return mistakeAt(text, at, cause.Error())
}

// LineOfKey returns the line of a top-level key in a JSON document, or 0 if it has none.
func (d *Document) LineOfKey(key string) int {
	for _, m := range members(gjson.Parse(d.original)) {
		if m.step == key {
			return mistakeAt(d.original, m.start, "").Line
		}
	}
	return 0
}

// A member is one entry of an object or array, from the start of its key to the end of its value.
type member struct {
	step       any // its key or index
	start, end int
	value      gjson.Result
}

func members(parent gjson.Result) []member {
	var all []member
	for key, value := range parent.ForEach {
		m := member{step: len(all), start: value.Index, end: value.Index + len(value.Raw), value: value}
		if parent.IsObject() {
			m.step = key.Str
			m.start = key.Index
		}
		all = append(all, m)
	}
	return all
}

// descend follows a place as far as it exists. It returns the value there and the steps that are left.
func descend(text string, at Place) (gjson.Result, Place, error) {
	value := gjson.Parse(text)
	value.Raw = strings.TrimRight(value.Raw, space)
	for depth, step := range at {
		_, isKey := step.(string)
		switch {
		case value.Type == gjson.Null:
			return value, at[depth:], nil
		case isKey && !value.IsObject():
			return value, nil, mistakeAt(text, value.Index, fmt.Sprintf("%s must be an object", at[:depth]))
		case !isKey && !value.IsArray():
			return value, nil, mistakeAt(text, value.Index, fmt.Sprintf("%s must be an array", at[:depth]))
		}
		found := slices.DeleteFunc(members(value), func(m member) bool { return m.step != step })
		if len(found) == 0 {
			return value, at[depth:], nil
		}
		if len(found) > 1 {
			return value, nil, mistakeAt(text, found[1].start, fmt.Sprintf("%s is there twice", at[:depth+1]))
		}
		value = found[0].value
	}
	return value, nil, nil
}

func (JSON) set(text string, at Place, value any) (string, error) {
	if blank(text) {
		text = "{}" + newline(text)
	}
	found, rest, err := descend(text, at)
	if err != nil {
		return "", err
	}
	style := layoutOf(text)
	siblings := members(found)
	if len(rest) == 0 || found.Type == gjson.Null || len(siblings) == 0 {
		printed := style.print(nest(rest, value), indentAt(text, found.Index))
		return text[:found.Index] + printed + text[found.Index+len(found.Raw):], nil
	}

	// A new member goes last, set off as the one before it is.
	last := siblings[len(siblings)-1]
	gap := text[len(strings.TrimRight(text[:last.start], space)):last.start]
	if strings.Contains(gap, "\n") {
		gap = style.newline + gap[lineStart(gap, len(gap)):]
	} else {
		style.unit = ""
	}
	printed := style.print(nest(rest[1:], value), indentAt(text, last.start))
	if key, ok := rest[0].(string); ok {
		printed = Encode(key) + ": " + printed
	}
	return text[:last.end] + "," + gap + printed + text[last.end:], nil
}

func (JSON) remove(text string, at Place) (string, error) {
	if _, _, err := descend(text, at); err != nil {
		return "", err
	}
	parent, _, _ := descend(text, at.Parent())
	siblings := members(parent)
	i := slices.IndexFunc(siblings, func(m member) bool { return m.step == at[len(at)-1] })
	switch {
	case i < 0:
		return text, nil
	case i > 0:
		return text[:siblings[i-1].end] + text[siblings[i].end:], nil
	case len(siblings) > 1:
		return text[:siblings[0].start] + text[siblings[1].start:], nil
	}
	// It was the only member, so only the brackets stay.
	return text[:parent.Index+1] + text[parent.Index+len(parent.Raw)-1:], nil
}

// nest wraps value in the objects and arrays that lead to it.
func nest(at Place, value any) any {
	for _, step := range slices.Backward(at) {
		if key, ok := step.(string); ok {
			value = Table{key: value}
		} else {
			value = List{value}
		}
	}
	return value
}

// A layout is how a file ends and indents its lines. With no unit, a value takes one line.
type layout struct{ newline, unit string }

func layoutOf(text string) layout {
	const usual = "  "
	top := members(gjson.Parse(text))
	switch {
	case len(top) == 0:
		return layout{newline(text), usual}
	case !strings.Contains(strings.Trim(text, space), "\n"):
		return layout{newline(text), ""}
	}
	return layout{newline(text), cmp.Or(indentAt(text, top[0].start), usual)}
}

// print returns value as it is written on a line that starts with indent.
func (l layout) print(value any, indent string) string {
	if l.unit == "" {
		return Encode(value)
	}
	return strings.ReplaceAll(encodeIndented(value, indent, l.unit), "\n", l.newline)
}
