package confedit

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// parse builds the tree from the library's syntax nodes. Its Unmarshal compares
// each key with all earlier ones, which takes minutes for a file with many tables.
func (TOML) parse(text string) (Table, error) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	root := newTOMLTable(byHeader)
	section := root
	for parser.NextExpression() {
		node := parser.Expression()
		var err error
		if node.Kind == unstable.KeyValue {
			err = section.addPair(node)
		} else {
			section, err = root.addHeader(node)
		}
		if err != nil {
			return nil, mistakeAt(text, int(keyParts(node)[0].Raw.Offset), err.Error())
		}
	}
	if cause, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return nil, mistakeAt(text, int(parser.Range(cause.Highlight).Offset), cause.Message)
	}
	return root.values, parser.Error()
}

// An origin is how a table came to be, which decides who may add to it.
type origin int

const (
	implied       origin = iota // [a.b] implies a, which may get its own header later
	byHeader                    // [a]
	byArrayHeader               // [[a]]
	byDottedKey                 // a.b = 1
)

// A tomlTable is a table that later lines can still add to. An inline table is
// complete, and so is only a value.
type tomlTable struct {
	origin origin
	values Table
	// inner holds the open tables among values. Of an array of tables, that is the last.
	inner map[string]*tomlTable
}

func newTOMLTable(o origin) *tomlTable {
	return &tomlTable{origin: o, values: Table{}, inner: map[string]*tomlTable{}}
}

// addTable makes a new table under key.
func (t *tomlTable) addTable(key string, o origin) *tomlTable {
	inner := newTOMLTable(o)
	t.inner[key] = inner
	if o == byArrayHeader {
		t.values[key] = append(Find[List](t.values, key), inner.values)
	} else {
		t.values[key] = inner.values
	}
	return inner
}

// addHeader returns the table that a header opens.
func (t *tomlTable) addHeader(header *unstable.Node) (*tomlTable, error) {
	parents, key := splitKey(header)
	for _, parent := range parents {
		switch {
		case t.values[parent] == nil:
			t = t.addTable(parent, implied)
		case t.inner[parent] == nil:
			return nil, definedTwice(parent)
		default:
			t = t.inner[parent]
		}
	}

	wanted := byHeader
	if header.Kind == unstable.ArrayTable {
		wanted = byArrayHeader
	}
	old := t.inner[key]
	switch {
	case t.values[key] == nil:
		return t.addTable(key, wanted), nil
	case old != nil && old.origin == byArrayHeader && wanted == byArrayHeader:
		return t.addTable(key, wanted), nil
	case old != nil && old.origin == implied && wanted == byHeader:
		old.origin = byHeader
		return old, nil
	}
	return nil, definedTwice(key)
}

// addPair adds a key and its value.
func (t *tomlTable) addPair(pair *unstable.Node) error {
	parents, key := splitKey(pair)
	for _, parent := range parents {
		switch {
		case t.values[parent] == nil:
			t = t.addTable(parent, byDottedKey)
		case t.inner[parent] == nil || t.inner[parent].origin != byDottedKey:
			return definedTwice(parent)
		default:
			t = t.inner[parent]
		}
	}
	if t.values[key] != nil {
		return definedTwice(key)
	}
	value, err := tomlValue(pair.Value())
	t.values[key] = value
	return err
}

func definedTwice(key string) error { return fmt.Errorf("%s is already defined", Place{key}) }

func tomlValue(node *unstable.Node) (any, error) {
	switch node.Kind {
	case unstable.String:
		return string(node.Data), nil
	case unstable.Bool:
		return string(node.Data) == "true", nil
	case unstable.Array:
		list := List{}
		for items := node.Children(); items.Next(); {
			item, err := tomlValue(items.Node())
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		return list, nil
	case unstable.InlineTable:
		table := newTOMLTable(byHeader)
		for pairs := node.Children(); pairs.Next(); {
			if err := table.addPair(pairs.Node()); err != nil {
				return nil, err
			}
		}
		return table.values, nil
	}
	return json.Number(node.Data), nil
}

// keyParts returns the parts of the dotted key of a header or pair.
func keyParts(node *unstable.Node) []*unstable.Node {
	var parts []*unstable.Node
	for key := node.Key(); key.Next(); {
		parts = append(parts, key.Node())
	}
	return parts
}

// splitKey returns the tables that a dotted key leads through, and its last part.
func splitKey(node *unstable.Node) (parents []string, last string) {
	for _, part := range keyParts(node) {
		parents = append(parents, string(part.Data))
	}
	return parents[:len(parents)-1], parents[len(parents)-1]
}
