package config

import "fmt"

// A Layer is where a value came from.
type Layer string

// The layers, weakest first.
const (
	Default Layer = "default"
	User    Layer = "user"
	Project Layer = "project"
	Env     Layer = "env"
)

// An origin records that a layer set a key.
type origin struct {
	key   string
	layer Layer
}

// An Entry is one setting as `kedge config` shows it.
type Entry struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	Layer Layer  `json:"layer"`
}

// Entries lists every setting with the layer that it came from. The project's
// rules add to the user's, so they have an entry of their own.
func (s Settings) Entries() []Entry {
	var entries []Entry
	for _, k := range s.keys() {
		entries = append(entries, Entry{Key: k.name, Value: k.get(), Layer: s.layerOf(k.name)})
		if k.name == "anchor.rules" && len(s.Anchor.ProjectRules) > 0 {
			entries = append(entries, Entry{Key: k.name, Value: s.Anchor.ProjectRules, Layer: Project})
		}
	}
	return entries
}

// layerOf returns the last layer that set a key.
func (s Settings) layerOf(name string) Layer {
	layer := Default
	for _, o := range s.origins {
		if o.key == name {
			layer = o.layer
		}
	}
	return layer
}

// A Problem is the mistake that made kedge leave a layer out.
type Problem struct {
	Layer Layer
	Where string // file:line, or the variable's name
	Err   error
}

func (p Problem) Error() string { return fmt.Sprintf("%s: %v", p.Where, p.Err) }

// Err reports a mistake in the user's own file or environment. Whatever starts
// Codex refuses then, since the layer that was left out may have held a limit.
func (s Settings) Err() error {
	for _, p := range s.Problems {
		if p.Layer != Project {
			return p
		}
	}
	return nil
}
