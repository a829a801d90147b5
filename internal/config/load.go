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

// Load returns the settings in force for work in dir. With an empty dir there
// is no project layer.
func Load(dir string) Settings {
	s := Defaults()
	s.overlay(User, fromFile(UserFile()))
	s.overlay(Project, fromFile(ProjectFile(dir)))
	s.overlay(Env, fromEnv)
	return s
}

// A source hands each of a layer's values to set, and says where it stopped.
type source func(set func(name string, value any) error) (where string, err error)

// overlay applies a whole layer, or none of it.
func (s *Settings) overlay(layer Layer, read source) {
	next := *s
	where, err := read(func(name string, value any) error { return next.set(layer, name, value) })
	if err != nil {
		s.Problems = append(s.Problems, Problem{layer, where, err})
		return
	}
	*s = next
}

func (s *Settings) set(layer Layer, name string, value any) error {
	keys := s.keys()
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
	var err error
	switch {
	case i < 0:
		err = errors.New("is not a setting; `kedge config` lists them")
	case hasControl(value):
		err = errors.New(`holds a control character; a backslash in "double quotes" makes one, so put a path in 'single quotes'`)
	case layer == Project && name == "anchor.rules":
		err = list(name, &s.Anchor.ProjectRules).set(value)
	case layer == Project && name != "reminder.keyword", layer == Env && name == "codex.write_sandbox":
		err = fmt.Errorf("cannot be set here; move it to %s", UserFile())
	case slices.Contains(s.origins, origin{name, layer}):
		err = errors.New("is set twice, in different letter case")
	default:
		err = keys[i].set(value)
		s.origins = append(s.origins, origin{name, layer})
	}
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	return nil
}

func fromEnv(set func(string, any) error) (string, error) {
	for _, variable := range os.Environ() {
		rest, ours := strings.CutPrefix(variable, "KEDGE_")
		if !ours {
			continue
		}
		name, value, _ := strings.Cut(rest, "=")
		section, key, _ := strings.Cut(strings.ToLower(name), "_")
		if value == "" || !slices.Contains([]string{"reminder", "anchor", "codex", "review", "proxy"}, section) {
			continue
		}
		if err := set(section+"."+key, value); err != nil {
			return "KEDGE_" + name, err
		}
	}
	return "", nil
}

// Variables names everything in the environment that changes what kedge does,
// for hosts that pass their MCP servers only what is listed.
func Variables() []string {
	names := []string{HomeVariable}
	for _, k := range new(Settings).keys() {
		names = append(names, "KEDGE_"+strings.ToUpper(strings.ReplaceAll(k.name, ".", "_")))
	}
	return names
}

func fromFile(path string) source {
	return func(set func(string, any) error) (string, error) {
		data, err := ReadText(path)
		if errors.Is(err, fs.ErrNotExist) {
			return "", nil
		} else if err != nil {
			return path, err
		}
		if len(data) > maxSettingsSize {
			return path, fmt.Errorf("must be at most %d KiB", maxSettingsSize>>10)
		}
		var doc map[string]any
		if err := toml.Unmarshal(data, &doc); err != nil {
			if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
				line, column := syntax.Position()
				return fmt.Sprintf("%s:%d", path, line), syntaxError(err, data, line, column)
			}
			return path, err
		}
		values := flatten(doc)
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if err := set(strings.ToLower(name), values[name]); err != nil {
				return fmt.Sprintf("%s:%d", path, lineOf(data, name)), err
			}
		}
		return "", nil
	}
}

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
	data, err = text.Decode(data)
	return data, err
}

// flatten names a document's values "section.key".
func flatten(doc map[string]any) map[string]any {
	values := map[string]any{}
	for section, value := range doc {
		table, ok := value.(map[string]any)
		if !ok {
			values[section] = value
		}
		for key, value := range table {
			values[section+"."+key] = value
		}
	}
	return values
}

// lineOf finds the line that sets name, or failing that the one that opens its table.
func lineOf(doc []byte, name string) (line int) {
	var p unstable.Parser
	p.Reset(doc)
	var table []string
	for p.NextExpression() {
		e := p.Expression()
		var path []string
		if e.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		var at unstable.Range
		for part := e.Key(); part.Next(); {
			path, at = append(path, string(part.Node().Data)), part.Node().Raw
		}
		if e.Kind != unstable.KeyValue {
			table = path
		}
		full := strings.Join(path, ".") + "."
		if strings.HasPrefix(full, name+".") {
			return p.Shape(at).Start.Line
		} else if strings.HasPrefix(name, full) {
			line = p.Shape(at).Start.Line
		}
	}
	return line
}

// syntaxError adds the line's key to the parser's error. The parser misnames a
// character outside ASCII, such as the quotes and commas of a Chinese keyboard.
func syntaxError(err error, doc []byte, line, column int) error {
	lines := strings.Split(string(doc), "\n")
	text := lines[min(line, len(lines))-1]
	if r, size := utf8.DecodeRuneInString(text[min(column-1, len(text)):]); size > 1 {
		err = fmt.Errorf("%q cannot stand here; quotes, commas and spaces must be the ASCII ones", r)
	}
	if key, _, found := strings.Cut(text, "="); found {
		err = fmt.Errorf("%s: %w", strings.TrimSpace(key), err)
	}
	return err
}
