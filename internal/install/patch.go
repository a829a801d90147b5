package install

import (
	"encoding/json"
	"slices"
	"strings"
)

// patchID names the row that the installer adds. The bundle's own row is "kedge".
const patchID = "kedge-installed"

// patchSyntax edits dsh's cordis.patch.yml, a YAML list. kedge's entry is one line
// of JSON, which is YAML too, so the other entries need not be understood. The
// tree holds that one row, under patchID.
type patchSyntax struct{}

// A patchLine is a line that is neither blank nor a comment.
type patchLine struct {
	start, end   int
	indent, body string
}

func patchLines(text string) (lines []patchLine) {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		rest := strings.TrimLeft(line, " ")
		if body := strings.TrimSpace(rest); body != "" && body[0] != '#' {
			lines = append(lines, patchLine{end - len(line), end, line[:len(line)-len(rest)], body})
		}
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

// row returns kedge's row if this is the line that inserts it.
func (l patchLine) row() table {
	var entry struct{ Insert []table }
	rest, ok := strings.CutPrefix(l.body, "- ")
	if !ok || json.NewDecoder(strings.NewReader(rest)).Decode(&entry) != nil || len(entry.Insert) != 1 || entry.Insert[0]["id"] != patchID {
		return nil
	}
	return entry.Insert[0]
}

func (patchSyntax) parse(text string) (table, error) {
	tree := table{}
	for _, l := range patchLines(text) {
		if row := l.row(); row != nil {
			tree[patchID] = row
		} else if strings.Contains(l.body, "/kedge/index.js") {
			return nil, lineError{l.start, "kedge's entry has been rewritten, and must be removed by hand"}
		}
	}
	return tree, nil
}

func (patchSyntax) set(text string, _ place, row any) (string, error) {
	line := "- " + encode(table{"insert": list{row}}, "", "") + newline(text)
	lines, indent := patchLines(text), ""
	for _, l := range lines {
		indent = lines[0].indent
		switch {
		case l.row() != nil:
			return text[:l.start] + l.indent + line + text[l.end:], nil
		case len(lines) == 1 && l.is("[]"):
			comment := strings.TrimLeft(text[l.start+len(indent)+len("[]"):l.end], " \r\n")
			return text[:l.start] + line + comment + text[l.end:], nil
		case len(l.indent) > len(indent): // inside an entry
		case l.indent != indent || l.body != "-" && !strings.HasPrefix(l.body, "- "):
			return "", lineError{l.start, "kedge can add only to a list whose entries start with `- `"}
		}
	}
	return endLine(text) + indent + line, nil
}

func (patchSyntax) remove(text string, _ place) (string, error) {
	eol := newline(text)
	for _, l := range slices.Backward(patchLines(text)) {
		if l.row() != nil {
			text = text[:l.start] + text[l.end:]
		}
	}
	if len(patchLines(text)) > 0 {
		return text, nil
	}
	return endLine(text) + "[]" + eol, nil // dsh refuses a file with no list
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + newline(text)
}
