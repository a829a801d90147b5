package install

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax sets strings and lists of strings, in whichever way their table is
// written: under a header, with dotted keys, or inline.
type tomlSyntax struct{}

func (tomlSyntax) parse(text string) (table, error) {
	tree := table{}
	err := toml.Unmarshal([]byte(text), &tree)
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		lines := strings.SplitAfterN(text, "\n", line)
		return nil, lineError{len(text) - len(lines[len(lines)-1]), strings.TrimPrefix(e.Error(), "toml: ")}
	}
	return tree, err
}

// A statement is a header, or a key with its value.
type statement struct {
	at         place // in full
	scope      int   // how many of those steps its header or inline table supplies
	start, end int
	value      int // where the value starts; 0 for a header
	inline     bool
}

func (s statement) header() bool { return s.value == 0 }

// statements lists a valid file's statements in order, each inline table before its members.
func statements(text string) (all []statement) {
	var add func(n *unstable.Node, scope place, inline bool) place
	add = func(n *unstable.Node, scope place, inline bool) place {
		s := statement{at: scope, scope: len(scope), start: -1, inline: inline}
		for key := n.Key(); key.Next(); {
			raw := key.Node().Raw
			s.at, s.end = s.at.below(string(key.Node().Data)), int(raw.Offset+raw.Length)
			if s.start < 0 {
				s.start = int(raw.Offset)
			}
		}
		if n.Kind != unstable.KeyValue {
			all = append(all, s)
			return s.at
		}
		s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
		s.end = int(n.Raw.Offset + n.Raw.Length)
		all = append(all, s)
		for inner := n.Value().Children(); n.Value().Kind == unstable.InlineTable && inner.Next(); {
			add(inner.Node(), s.at, true)
		}
		return s.at
	}

	var p unstable.Parser
	p.Reset([]byte(text))
	var section place
	for p.NextExpression() {
		if n := p.Expression(); n.Kind == unstable.KeyValue {
			add(n, section, false)
		} else {
			section = add(n, nil, false)
		}
	}
	return all
}

func (tomlSyntax) set(text string, at place, value any) (string, error) {
	nl, parent := newline(text), at.parent()
	printed := strings.ReplaceAll(tomlValue(value), "\n", nl)
	pair := func(scope int) string { return at[scope:].String() + " = " + printed }

	all := statements(text)
	if i := slices.IndexFunc(all, func(s statement) bool { return slices.Equal(s.at, at) && !s.header() }); i >= 0 {
		return text[:all[i].value] + printed + text[all[i].end:], nil
	}
	// Nothing can be added to an inline table from outside, so the innermost on the way takes the key.
	for i, s := range slices.Backward(all) {
		if s.header() || !at.within(s.at) {
			continue
		}
		if text[s.value] != '{' {
			return "", lineError{s.start, s.at.String() + " must be a table"}
		}
		end, comma := s.value+1, ""
		for _, member := range all[i+1:] {
			if member.end < s.end {
				end, comma = max(end, member.end), ", "
			}
		}
		return text[:end] + comma + pair(len(s.at)) + text[end:], nil
	}
	// Or it follows the last line of its table.
	for _, s := range slices.Backward(all) {
		switch {
		case s.header() && slices.Equal(s.at, parent):
			return addLine(text, s.end, pair(len(parent))), nil
		case !s.header() && !s.inline && s.at.within(parent) && s.scope <= len(parent):
			return addLine(text, s.end, indentAt(text, s.start)+pair(s.scope)), nil
		}
	}

	line := pair(len(parent))
	switch {
	case len(parent) == 0 && strings.HasPrefix(text, "#:schema"): // editors want it first
		return addLine(text, 0, line), nil
	case len(parent) == 0:
		return line + nl + text, nil
	case text == "":
		return "[" + parent.String() + "]" + nl + line + nl, nil
	}
	return addLine(text, len(trimNewline(text)), nl+"["+parent.String()+"]"+nl+line), nil
}

func (tomlSyntax) remove(text string, at place) (string, error) {
	// From the end, so that the offsets still to be used hold.
	for _, s := range slices.Backward(statements(text)) {
		switch {
		case !s.at.within(at):
		case !s.inline:
			text = cutLine(text, s)
		case s.scope < len(at): // any other goes with its inline table
			return tomlSyntax{}.remove(cutMember(text, s), at)
		}
	}
	return text, nil
}

// addLine puts line after the line that holds an offset.
func addLine(text string, offset int, line string) string {
	end := lineEnd(text, offset)
	return text[:end] + newline(text) + line + text[end:]
}

// cutLine undoes addLine. A header takes the blank line above it along.
func cutLine(text string, s statement) string {
	before, after := text[:strings.LastIndex(text[:s.start], "\n")+1], text[lineEnd(text, s.end):]
	if before == "" {
		return strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	}
	if before = trimNewline(before); s.header() {
		before = trimNewline(before)
	}
	return before + after
}

// cutMember takes a member out of an inline table, with the comma before it or else the one after.
func cutMember(text string, s statement) string {
	before, after := text[:s.start], text[s.end:]
	if rest, ok := strings.CutSuffix(strings.TrimRight(before, " \t"), ","); ok {
		return rest + after
	}
	if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); ok {
		return before + strings.TrimLeft(rest, " \t")
	}
	return before + after
}

func lineEnd(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

func trimNewline(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// tomlValue prints a string as JSON does, which TOML reads alike, and wraps a long list.
func tomlValue(value any) string {
	items, ok := value.([]string)
	if !ok {
		return encode(value, "", "")
	}
	lines := []string{""}
	for _, item := range items {
		if len(lines[len(lines)-1])+len(item) > 92 {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += " " + encode(item, "", "") + ","
	}
	if len(lines) == 1 {
		return "[" + strings.Trim(lines[0], " ,") + "]"
	}
	return "[\n " + strings.Join(lines, "\n ") + "\n]"
}
