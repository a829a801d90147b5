package config

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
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

// A setter sets one key, which is named "section.key".
type setter func(name string, value any) error

// A source hands each value of a layer to set. It stops at the first mistake,
// and says where that is.
type source func(set setter) (where string, err error)

// overlay applies a whole layer, or none of it.
func (s *Settings) overlay(layer Layer, read source) {
	next := *s
	where, err := read(func(name string, value any) error {
		if err := next.set(layer, name, value); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
		return nil
	})
	if err != nil {
		s.Problems = append(s.Problems, Problem{Layer: layer, Where: where, Err: err})
		return
	}
	*s = next
}

// set sets one key. Its error is printed after the key's name.
func (s *Settings) set(layer Layer, name string, value any) error {
	keys := s.keys()
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
	from := origin{key: name, layer: layer}
	switch {
	case i < 0:
		return errors.New("is not a setting; `kedge config` lists them")
	case hasControl(value):
		return errors.New(`holds a control character; a backslash in "double quotes" makes one, so put a path in 'single quotes'`)
	case layer == Project && name == "anchor.rules":
		return list(name, &s.Anchor.ProjectRules).set(value)
	case !layer.maySet(name):
		return fmt.Errorf("cannot be set here; move it to %s", UserFile())
	case slices.Contains(s.origins, from):
		return errors.New("is set twice, in different letter case")
	}
	s.origins = append(s.origins, from)
	return keys[i].set(value)
}

// maySet reports whether a layer is trusted with a key. A project's file arrives
// with a clone, and a model can set a variable for a command that it runs.
func (l Layer) maySet(name string) bool {
	switch l {
	case Project:
		return name == "reminder.keyword"
	case Env:
		return name != "codex.write_sandbox"
	}
	return true
}

// variablePrefix starts the name of each of kedge's environment variables.
const variablePrefix = "KEDGE_"

// fromEnv reads the KEDGE_<SECTION>_<KEY> variables. It passes over empty ones,
// and over those such as KEDGE_HOME that name no section.
func fromEnv(set setter) (string, error) {
	for _, pair := range os.Environ() {
		variable, value, _ := strings.Cut(pair, "=")
		name, ours := strings.CutPrefix(variable, variablePrefix)
		if !ours || value == "" {
			continue
		}
		section, key, _ := strings.Cut(strings.ToLower(name), "_")
		if !isSection(section) {
			continue
		}
		if err := set(section+"."+key, value); err != nil {
			return variable, err
		}
	}
	return "", nil
}

func isSection(name string) bool {
	switch name {
	case "reminder", "anchor", "guard", "codex", "review", "proxy":
		return true
	}
	return false
}

// Variables names everything in the environment that changes what kedge does,
// for hosts that pass their MCP servers only what is listed.
func Variables() []string {
	names := []string{HomeVariable}
	for _, k := range new(Settings).keys() {
		names = append(names, variablePrefix+strings.ToUpper(strings.ReplaceAll(k.name, ".", "_")))
	}
	return names
}
