package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Wiring records that Codex has been pointed at the proxy. It is kept apart
// from the settings so that a mistake in them cannot leave the port unguarded
// or send a relay's key elsewhere, and in a plain file since every hook reads it.
type Wiring struct {
	Listen   string `json:"listen"`             // "": not wired
	Upstream string `json:"upstream,omitempty"` // the base URL that the proxy replaced; "": Codex's own
}

func (s *Store) wiringFile() string { return filepath.Join(s.Dir, "proxy.json") }

// Wiring returns how the proxy is wired.
func (s *Store) Wiring() (w Wiring, err error) {
	if s.Dir == "" {
		return w, nil
	}
	data, err := os.ReadFile(s.wiringFile())
	if errors.Is(err, fs.ErrNotExist) {
		return w, nil
	} else if err != nil {
		return w, err
	}
	if err := json.Unmarshal(data, &w); err != nil {
		return Wiring{}, fmt.Errorf("%w; run `kedge uninstall codex` and install again", damaged(s.wiringFile(), err))
	}
	return w, nil
}

// Wire records w. From then on hooks keep a proxy running at w.Listen.
func (s *Store) Wire(w Wiring) error {
	if s.Dir == "" {
		return ErrNoHome
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(s.Dir, "proxy-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(json.NewEncoder(f).Encode(w), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), s.wiringFile())
}

// Unwire undoes Wire. A proxy that runs in the background then ends by itself.
func (s *Store) Unwire() error {
	if s.Dir == "" {
		return nil
	}
	if err := os.Remove(s.wiringFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
