package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"kedge/internal/text"
)

const (
	maxFileSize = 1 << 20
	// The TOML parser's time grows with the square of the number of keys, and every hook runs it.
	maxSettingsSize = 64 << 10
)

// ReadText reads a small file that a person wrote, as UTF-8 without a byte
// order mark, whichever Unicode encoding their editor chose.
func ReadText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, errors.New("must be an ordinary file of at most 1 MiB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return text.Decode(data)
}

// fromFile returns the source for a settings file. A missing file sets nothing.
func fromFile(path string) source {
	return func(set setter) (string, error) {
		line, err := applyFile(path, set)
		if line == 0 {
			return path, err
		}
		return fmt.Sprintf("%s:%d", path, line), err
	}
}

// applyFile hands each value in a settings file to set. With an error it returns
// the number of the line at fault, or 0 if the whole file is.
func applyFile(path string, set setter) (line int, err error) {
	data, err := ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	if len(data) > maxSettingsSize {
		return 0, fmt.Errorf("must be at most %d KiB", maxSettingsSize>>10)
	}
	var doc map[string]any
	if err := toml.Unmarshal(data, &doc); err != nil {
		return explainSyntax(err, data)
	}
	values := flatten(doc)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := set(strings.ToLower(name), values[name]); err != nil {
			return lineOf(data, name), err
		}
	}
	return 0, nil
}

// flatten names a document's values "section.key".
func flatten(doc map[string]any) map[string]any {
	values := map[string]any{}
	for section, value := range doc {
		table, ok := value.(map[string]any)
		if !ok {
			values[section] = value
			continue
		}
		for key, value := range table {
			values[section+"."+key] = value
		}
	}
	return values
}

// lineOf returns the number of the line that sets name. For a key inside an
// inline table, that is the line of the table.
func lineOf(doc []byte, name string) int {
	var parser unstable.Parser
	parser.Reset(doc)
	table := "" // the name of the current table, and a dot
	enclosing := 0
	for parser.NextExpression() {
		expression := parser.Expression()
		path, at := dottedKey(expression)
		if expression.Kind == unstable.KeyValue {
			path = table + path
		} else {
			table = path
		}
		if strings.HasPrefix(path, name+".") {
			return parser.Shape(at).Start.Line
		}
		if strings.HasPrefix(name, path) {
			enclosing = parser.Shape(at).Start.Line
		}
	}
	return enclosing
}

// dottedKey returns an expression's key with a dot after each part, and where its last part stands.
func dottedKey(expression *unstable.Node) (string, unstable.Range) {
	var key strings.Builder
	var at unstable.Range
	for part := expression.Key(); part.Next(); {
		key.Write(part.Node().Data)
		key.WriteByte('.')
		at = part.Node().Raw
	}
	return key.String(), at
}

// explainSyntax returns the line of the TOML parser's error, and the error with
// that line's key before it.
func explainSyntax(err error, doc []byte) (int, error) {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return 0, err
	}
	number, column := syntax.Position()
	lines := strings.Split(string(doc), "\n")
	line := lines[min(number, len(lines))-1]

	// The parser misnames a character outside ASCII, such as the quotes and commas of a Chinese keyboard.
	r, size := utf8.DecodeRuneInString(line[min(column-1, len(line)):])
	if size > 1 {
		err = fmt.Errorf("%q cannot stand here; quotes, commas and spaces must be the ASCII ones", r)
	}
	if key, _, found := strings.Cut(line, "="); found {
		err = fmt.Errorf("%s: %w", strings.TrimSpace(key), err)
	}
	return number, err
}
