package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// jsonSyntax is strict JSON. Both hosts ignore a file with a comment or a trailing comma.
type jsonSyntax struct {
	// only, if set, is the one top-level key that is looked into. The others stay text.
	only string
}

const space = " \t\r\n"

func (s jsonSyntax) parse(text string) (table, error) {
	tree := table{}
	if strings.Trim(text, space) == "" {
		return tree, nil
	}
	if !json.Valid([]byte(text)) {
		return nil, jsonMistake(text)
	}
	root := gjson.Parse(text)
	if !root.IsObject() {
		return nil, lineError{0, "the file must hold one JSON object"}
	}
	for key, member := range root.ForEach {
		var value any = member.Raw
		if s.only == "" || s.only == key.Str {
			d := json.NewDecoder(strings.NewReader(member.Raw))
			d.UseNumber()
			_ = d.Decode(&value) // it is valid
		}
		tree[key.Str] = value
	}
	return tree, nil
}

// jsonMistake says why text is not valid.
func jsonMistake(text string) error {
	e, _ := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any)))
	at := max(int(e.Offset)-1, 0)
	switch before := strings.TrimRight(text[:at], space); {
	case text[at] == '/' || text[at] == '#':
		return lineError{at, "JSON has no comments"}
	case strings.HasSuffix(before, ",") && (text[at] == '}' || text[at] == ']'):
		return lineError{len(before), "JSON allows no comma after the last item"}
	}
	return lineError{at, e.Error()}
}

// A member is one entry of an object or array, from the start of its key to the end of its value.
type member struct {
	step       any
	start, end int
	value      gjson.Result
}

func members(v gjson.Result) (all []member) {
	v.ForEach(func(key, value gjson.Result) bool {
		m := member{len(all), value.Index, value.Index + len(value.Raw), value}
		if v.IsObject() {
			m.step, m.start = key.Str, key.Index
		}
		all = append(all, m)
		return true
	})
	return all
}

// descend follows a place as far as it exists, and returns the steps that are left.
func descend(text string, at place) (v gjson.Result, rest place, err error) {
	v = gjson.Parse(text)
	v.Raw = strings.TrimRight(v.Raw, space)
	for depth, step := range at {
		if v.Type == gjson.Null {
			return v, at[depth:], nil
		}
		if _, isKey := step.(string); isKey && !v.IsObject() {
			return v, nil, lineError{v.Index, fmt.Sprintf("%s must be an object", at[:depth])}
		} else if !isKey && !v.IsArray() {
			return v, nil, lineError{v.Index, fmt.Sprintf("%s must be an array", at[:depth])}
		}
		found := slices.DeleteFunc(members(v), func(m member) bool { return m.step != step })
		if len(found) == 0 {
			return v, at[depth:], nil
		} else if len(found) > 1 {
			return v, nil, lineError{found[1].start, fmt.Sprintf("%s is there twice", at[:depth+1])}
		}
		v = found[0].value
	}
	return v, nil, nil
}

func (jsonSyntax) set(text string, at place, value any) (string, error) {
	if strings.Trim(text, space) == "" {
		text = "{}" + newline(text)
	}
	v, rest, err := descend(text, at)
	if err != nil {
		return "", err
	}
	l := layoutOf(text)
	all := members(v)
	if len(rest) == 0 || v.Type == gjson.Null || len(all) == 0 {
		return text[:v.Index] + l.print(nest(rest, value), indentAt(text, v.Index)) + text[v.Index+len(v.Raw):], nil
	}

	// A new member goes last, set off as the one before it is.
	last := all[len(all)-1]
	gap := text[len(strings.TrimRight(text[:last.start], space)):last.start]
	if i := strings.LastIndex(gap, "\n"); i >= 0 {
		gap = l.newline + gap[i+1:]
	} else {
		l.unit = ""
	}
	item := l.print(nest(rest[1:], value), indentAt(text, last.start))
	if key, ok := rest[0].(string); ok {
		item = encode(key, "", "") + ": " + item
	}
	return text[:last.end] + "," + gap + item + text[last.end:], nil
}

func (jsonSyntax) remove(text string, at place) (string, error) {
	if _, _, err := descend(text, at); err != nil {
		return "", err
	}
	parent, _, _ := descend(text, at.parent())
	all := members(parent)
	i := slices.IndexFunc(all, func(m member) bool { return m.step == at[len(at)-1] })
	switch {
	case i < 0:
		return text, nil
	case i > 0:
		return text[:all[i-1].end] + text[all[i].end:], nil
	case len(all) > 1:
		return text[:all[0].start] + text[all[1].start:], nil
	}
	return text[:parent.Index+1] + text[parent.Index+len(parent.Raw)-1:], nil
}

// nest wraps value in the objects and arrays that lead to it.
func nest(at place, value any) any {
	for _, step := range slices.Backward(at) {
		if key, ok := step.(string); ok {
			value = table{key: value}
		} else {
			value = list{value}
		}
	}
	return value
}

// A layout is how a file is indented. With no unit, a value takes one line.
type layout struct{ newline, unit string }

func layoutOf(text string) layout {
	l := layout{newline(text), "  "}
	if top := members(gjson.Parse(text)); len(top) > 0 {
		l.unit = cmp.Or(indentAt(text, top[0].start), l.unit)
		if !strings.Contains(strings.Trim(text, space), "\n") {
			l.unit = ""
		}
	}
	return l
}

func (l layout) print(value any, indent string) string {
	if l.unit == "" {
		indent = ""
	}
	return strings.ReplaceAll(encode(value, indent, l.unit), "\n", l.newline)
}

// indentAt returns the white space that starts the line of an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndex(text[:offset], "\n")+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
