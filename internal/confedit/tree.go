package confedit

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A parsed file is a tree of tables, lists and plain values. A plain value is a
// string, a bool, or a [json.Number] that holds a number or a date as it was written.
type (
	// A Table is a JSON object or a TOML table.
	Table = map[string]any
	// A List is an array.
	List = []any
)

// A Place leads into a tree. A string is a table's key, and an int is a list's index.
type Place []any

// Below returns the place that the steps lead to from p.
func (p Place) Below(steps ...any) Place { return slices.Concat(p, steps) }

// Parent returns the place of the table or list that holds p.
func (p Place) Parent() Place { return p[:len(p)-1] }

// Equal reports whether two places are the same.
func (p Place) Equal(other Place) bool { return slices.Equal(p, other) }

// within reports whether p is outer or lies below it.
func (p Place) within(outer Place) bool {
	return len(p) >= len(outer) && outer.Equal(p[:len(outer)])
}

// String returns the place as a dotted key, which TOML accepts if it has no index.
func (p Place) String() string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	var out strings.Builder
	for _, step := range p {
		key, isKey := step.(string)
		switch {
		case !isKey:
			fmt.Fprintf(&out, "[%d]", step)
		case key == "" || strings.Trim(key, bare) != "":
			out.WriteString("." + Encode(key))
		default:
			out.WriteString("." + key)
		}
	}
	return strings.TrimPrefix(out.String(), ".")
}

// Find returns the T at a place below v, or the zero value if there is none.
func Find[T any](v any, at ...any) T {
	for _, step := range at {
		v = child(v, step)
	}
	found, _ := v.(T)
	return found
}

func child(v, step any) any {
	switch step := step.(type) {
	case string:
		if table, ok := v.(Table); ok {
			return table[step]
		}
	case int:
		if list, ok := v.(List); ok && step < len(list) {
			return list[step]
		}
	}
	return nil
}

// size returns the number of members of a table or list.
func size(v any) int { return len(Find[Table](v)) + len(Find[List](v)) }

// Strings returns those items of a list that are strings.
func Strings(list List) []string {
	var all []string
	for _, item := range list {
		if s, ok := item.(string); ok {
			all = append(all, s)
		}
	}
	return all
}

// Keys returns a table's keys in order.
func Keys(table Table) []string { return slices.Sorted(maps.Keys(table)) }

// with returns a copy of v that has value at a place. A nil value removes what is there.
func with(v any, at Place, value any) any {
	if len(at) == 0 {
		return value
	}
	inner := with(child(v, at[0]), at[1:], value)
	if key, ok := at[0].(string); ok {
		table := Table{}
		maps.Copy(table, Find[Table](v))
		table[key] = inner
		return table
	}
	list := Find[List](v)
	i := at[0].(int)
	rest := list[min(i+1, len(list)):]
	if inner == nil {
		return slices.Concat(list[:i], rest)
	}
	return slices.Concat(list[:i], List{inner}, rest)
}

// Same reports whether two trees mean the same. A key with nothing in it counts as absent.
func Same(a, b any) bool {
	if Empty(a) || Empty(b) {
		return Empty(a) && Empty(b)
	}
	switch a := a.(type) {
	case Table:
		other, ok := b.(Table)
		return ok && sameTables(a, other)
	case List:
		return slices.EqualFunc(a, Find[List](b), Same)
	}
	return a == b
}

func sameTables(a, b Table) bool {
	for key, value := range a {
		if !Same(value, b[key]) {
			return false
		}
	}
	for key, value := range b {
		if a[key] == nil && !Empty(value) {
			return false
		}
	}
	return true
}

// Empty reports whether v is nothing, an empty list, or a table of only such values.
func Empty(v any) bool {
	switch v := v.(type) {
	case Table:
		for _, inner := range v {
			if !Empty(inner) {
				return false
			}
		}
		return true
	case List:
		return len(v) == 0
	}
	return v == nil
}

// Encode returns a value as JSON on one line. The value must be made of strings,
// numbers, and structs, maps and slices of them.
func Encode(v any) string { return encodeIndented(v, "", "") }

func encodeIndented(v any, prefix, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	_ = encoder.Encode(v) // Such values cannot fail.
	return strings.TrimSuffix(out.String(), "\n")
}

// treeOf returns a value as it reads back from a file.
func treeOf(v any) any { return decodeJSON(Encode(v)) }
