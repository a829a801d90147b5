package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A parsed file is a tree of tables, lists and plain values. Edits are made to
// the text; the same edit made to the tree says what the text must then mean.
type (
	table = map[string]any
	list  = []any
)

// A place leads into a tree: a string is a table's key, an int a list's index.
type place []any

func (p place) below(steps ...any) place { return slices.Concat(p, steps) }

func (p place) parent() place { return p[:len(p)-1] }

func (p place) within(outer place) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

// String is the place as a dotted key, which TOML accepts if it has no index.
func (p place) String() string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	var out strings.Builder
	for _, step := range p {
		switch key, isKey := step.(string); {
		case !isKey:
			fmt.Fprintf(&out, "[%d]", step)
		case key == "" || strings.Trim(key, bare) != "":
			out.WriteString("." + encode(key, "", ""))
		default:
			out.WriteString("." + key)
		}
	}
	return strings.TrimPrefix(out.String(), ".")
}

// find returns the T at a place below v, or its zero value.
func find[T any](v any, at ...any) T {
	for _, step := range at {
		t, _ := v.(table)
		l, _ := v.(list)
		if key, ok := step.(string); ok {
			v = t[key]
		} else if v = nil; step.(int) < len(l) {
			v = l[step.(int)]
		}
	}
	found, _ := v.(T)
	return found
}

// texts returns the strings of a list.
func texts(l list) (all []string) {
	for _, v := range l {
		if s, ok := v.(string); ok {
			all = append(all, s)
		}
	}
	return all
}

func keys(t table) []string { return slices.Sorted(maps.Keys(t)) }

// with returns a copy of v that has value at a place, or for nil, nothing.
func with(v any, at place, value any) any {
	if len(at) == 0 {
		return value
	}
	inner := with(find[any](v, at[0]), at[1:], value)
	if key, ok := at[0].(string); ok {
		t := table{}
		maps.Copy(t, find[table](v))
		t[key] = inner
		return t
	}
	l, i := find[list](v), at[0].(int)
	rest := l[min(i+1, len(l)):]
	if inner == nil {
		return slices.Concat(l[:i], rest)
	}
	return slices.Concat(l[:i], list{inner}, rest)
}

// same reports whether two trees mean the same. A key with nothing in it counts as absent.
func same(a, b any) bool { return reflect.DeepEqual(essence(a), essence(b)) }

func essence(v any) any {
	switch v := v.(type) {
	case table:
		t := table{}
		for key, inner := range v {
			if inner = essence(inner); inner != nil {
				t[key] = inner
			}
		}
		if len(t) == 0 {
			return nil
		}
		return t
	case list:
		if len(v) == 0 {
			return nil
		}
		l := make(list, len(v))
		for i, inner := range v {
			l[i] = essence(inner)
		}
		return l
	case float64:
		return json.Number(strconv.FormatFloat(v, 'g', -1, 64)) // NaN differs from itself
	}
	return v
}

// encode returns kedge's own value as JSON: on one line, unless there is an indent.
func encode(v any, prefix, indent string) string {
	var out strings.Builder
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	e.SetIndent(prefix, indent)
	_ = e.Encode(v) // strings, numbers and structs of them
	return strings.TrimSuffix(out.String(), "\n")
}

// treeOf returns kedge's own value as it reads back.
func treeOf(v any) any {
	tree, _ := jsonSyntax{}.parse(encode(table{"": v}, "", ""))
	return tree[""]
}
