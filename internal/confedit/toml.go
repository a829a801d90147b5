package confedit

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML sets strings, numbers, bools and lists of strings, in whichever way their
// table is written: under a header, with dotted keys, or inline.
type TOML struct{}

// A statement is a header, or a key with its value.
type statement struct {
	at         Place // in full
	scope      int   // how many of those steps its header or inline table supplies
	start, end int
	value      int // where the value starts; 0 for a header
	inline     bool
}

func (s statement) isHeader() bool { return s.value == 0 }

// statements lists a valid file's statements in order, each inline table before its members.
func statements(text string) []statement {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var all []statement
	var section Place
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			all = appendPair(all, text, node, section, false)
			continue
		}
		header := keyStatement(node, nil)
		section = header.at
		all = append(all, header)
	}
	return all
}

// keyStatement returns a statement that covers only the key of a node.
func keyStatement(node *unstable.Node, scope Place) statement {
	parts := keyParts(node)
	last := parts[len(parts)-1].Raw
	s := statement{
		at:    slices.Clip(scope),
		scope: len(scope),
		start: int(parts[0].Raw.Offset),
		end:   int(last.Offset + last.Length),
	}
	for _, part := range parts {
		s.at = append(s.at, string(part.Data))
	}
	return s
}

func appendPair(all []statement, text string, node *unstable.Node, scope Place, inline bool) []statement {
	s := keyStatement(node, scope)
	s.inline = inline
	s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
	s.end = int(node.Raw.Offset + node.Raw.Length)
	all = append(all, s)
	if node.Value().Kind == unstable.InlineTable {
		for pairs := node.Value().Children(); pairs.Next(); {
			all = appendPair(all, text, pairs.Node(), s.at, true)
		}
	}
	return all
}

func (TOML) set(text string, at Place, value any) (string, error) {
	printed := strings.ReplaceAll(printTOML(value), "\n", newline(text))
	all := statements(text)
	for i, s := range slices.Backward(all) {
		switch {
		case s.isHeader() || !at.within(s.at):
			continue
		case s.at.Equal(at):
			return text[:s.value] + printed + text[s.end:], nil
		case text[s.value] != '{':
			return "", mistakeAt(text, s.start, s.at.String()+" must be a table")
		}
		// Nothing can be added to an inline table from outside, so the innermost on the way takes the key.
		return addMember(text, s, all[i+1:], printPair(at[len(s.at):], printed)), nil
	}

	// A new key follows the last line of its table.
	parent := at.Parent()
	for _, s := range slices.Backward(all) {
		if s.isHeader() && s.at.Equal(parent) {
			return addLine(text, s.end, printPair(at[len(parent):], printed)), nil
		}
		if !s.isHeader() && !s.inline && s.at.within(parent) && s.scope <= len(parent) {
			return addLine(text, s.end, indentAt(text, s.start)+printPair(at[s.scope:], printed)), nil
		}
	}
	return addFirstKey(text, parent, printPair(at[len(parent):], printed)), nil
}

// addMember puts a pair last in an inline table. later holds the statements after the table's own.
func addMember(text string, table statement, later []statement, pair string) string {
	end := table.value + 1
	separator := ""
	for _, member := range later {
		if member.end < table.end {
			end = max(end, member.end)
			separator = ", "
		}
	}
	return text[:end] + separator + pair + text[end:]
}

// addFirstKey adds a pair to a table that has no line yet.
func addFirstKey(text string, table Place, pair string) string {
	eol := newline(text)
	header := "[" + table.String() + "]"
	switch {
	case len(table) == 0 && strings.HasPrefix(text, "#:schema"): // Editors want that line first.
		return addLine(text, 0, pair)
	case len(table) == 0:
		return pair + eol + text
	case text == "":
		return header + eol + pair + eol
	}
	return addLine(text, len(trimNewline(text)), eol+header+eol+pair)
}

func (t TOML) remove(text string, at Place) (string, error) {
	// Work from the end, so that the offsets still to be used hold.
	for _, s := range slices.Backward(statements(text)) {
		if !s.at.within(at) {
			continue
		}
		if !s.inline {
			text = cutLine(text, s)
		} else if s.scope < len(at) { // Any other member goes with its inline table.
			return t.remove(cutMember(text, s), at)
		}
	}
	return text, nil
}

// cutLine undoes addLine. A header takes the blank line above it along.
func cutLine(text string, s statement) string {
	before := text[:lineStart(text, s.start)]
	after := text[lineEnd(text, s.end):]
	if before == "" {
		return strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	}
	before = trimNewline(before)
	if s.isHeader() {
		before = trimNewline(before)
	}
	return before + after
}

// cutMember takes a member out of an inline table, with the comma before it or else the one after.
func cutMember(text string, s statement) string {
	before := text[:s.start]
	after := text[s.end:]
	if rest, ok := strings.CutSuffix(strings.TrimRight(before, " \t"), ","); ok {
		return rest + after
	}
	if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); ok {
		return before + strings.TrimLeft(rest, " \t")
	}
	return before + after
}

func printPair(key Place, value string) string { return key.String() + " = " + value }

// printTOML prints a plain value as JSON does, which TOML reads alike, and wraps a long list.
func printTOML(value any) string {
	const width = 92
	items, isList := value.([]string)
	if !isList {
		return Encode(value)
	}
	lines := []string{""}
	for _, item := range items {
		if len(lines[len(lines)-1])+len(item) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += " " + Encode(item) + ","
	}
	if len(lines) == 1 {
		return "[" + strings.Trim(lines[0], " ,") + "]"
	}
	return "[\n " + strings.Join(lines, "\n ") + "\n]"
}
