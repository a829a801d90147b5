package confedit

import (
	"encoding/json"
	"slices"
	"strings"
)

// Patch is a YAML list of patches, as in dsh's cordis.patch.yml. It edits one
// entry, which inserts one row. That entry is a line of JSON, which is YAML too,
// so the other entries need not be understood. The tree holds the row under ID.
type Patch struct {
	// ID is the row's id.
	ID string
	// Mark is text that only this row has. It finds an entry that was rewritten as block YAML.
	Mark string
}

// A patchLine is a line that is neither blank nor a comment.
type patchLine struct {
	start, end   int
	indent, body string
}

func patchLines(text string) []patchLine {
	var lines []patchLine
	start := 0
	for line := range strings.Lines(text) {
		body := strings.TrimSpace(line)
		if body != "" && !strings.HasPrefix(body, "#") {
			indent := strings.TrimSuffix(line, strings.TrimLeft(line, " "))
			lines = append(lines, patchLine{start: start, end: start + len(line), indent: indent, body: body})
		}
		start += len(line)
	}
	if len(lines) > 0 && lines[0].is("---") {
		return lines[1:]
	}
	return lines
}

// is reports whether the line holds token, and at most a comment besides.
func (l patchLine) is(token string) bool {
	before, _, _ := strings.Cut(l.body, " #")
	return strings.TrimSpace(before) == token
}

func (l patchLine) startsEntry() bool { return l.body == "-" || strings.HasPrefix(l.body, "- ") }

// rowIn returns the row if this is the line that inserts it, and otherwise nil.
func (p Patch) rowIn(line patchLine) Table {
	rest, ok := strings.CutPrefix(line.body, "- ")
	if !ok {
		return nil
	}
	var entry struct{ Insert []Table }
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&entry); err != nil {
		return nil
	}
	if len(entry.Insert) != 1 || entry.Insert[0]["id"] != p.ID {
		return nil
	}
	return entry.Insert[0]
}

func (p Patch) parse(text string) (Table, error) {
	tree := Table{}
	for _, line := range patchLines(text) {
		if row := p.rowIn(line); row != nil {
			tree[p.ID] = row
		} else if strings.Contains(line.body, p.Mark) {
			return nil, mistakeAt(text, line.start, "kedge's entry has been rewritten, and must be removed by hand")
		}
	}
	return tree, nil
}

func (p Patch) set(text string, _ Place, row any) (string, error) {
	entry := "- " + Encode(Table{"insert": List{row}}) + newline(text)
	lines := patchLines(text)
	if len(lines) == 0 {
		return withFinalNewline(text) + entry, nil
	}
	first := lines[0]
	if len(lines) == 1 && first.is("[]") {
		comment := strings.TrimLeft(text[first.start+len(first.indent)+len("[]"):first.end], " \r\n")
		return text[:first.start] + entry + comment + text[first.end:], nil
	}
	for _, line := range lines {
		if p.rowIn(line) != nil {
			return text[:line.start] + line.indent + entry + text[line.end:], nil
		}
		insideEntry := len(line.indent) > len(first.indent)
		if !insideEntry && (line.indent != first.indent || !line.startsEntry()) {
			return "", mistakeAt(text, line.start, "kedge can add only to a list whose entries start with `- `")
		}
	}
	return withFinalNewline(text) + first.indent + entry, nil
}

func (p Patch) remove(text string, _ Place) (string, error) { //nolint:unparam // Other formats can fail.
	eol := newline(text)
	for _, line := range slices.Backward(patchLines(text)) {
		if p.rowIn(line) != nil {
			text = text[:line.start] + text[line.end:]
		}
	}
	if len(patchLines(text)) > 0 {
		return text, nil
	}
	return withFinalNewline(text) + "[]" + eol, nil // dsh refuses a file with no list.
}
