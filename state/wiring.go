package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const wiringFormat = 2

// Wiring records which upstreams the proxy may pass requests to. It holds no
// credentials. It is a plain file, since the proxy reads it for every request.
type Wiring struct {
	Routes []Route `json:"routes,omitempty"`
	// Unnamed is what kedge 0.1.0 recorded. It stays until the installer has used it.
	Unnamed UnnamedRoute `json:"unnamed,omitzero"`
}

// A Route lets the proxy on Listen pass the requests of one Codex home to Origin.
type Route struct {
	Home   string `json:"home"`
	Listen string `json:"listen"`
	Origin string `json:"origin,omitempty"` // a scheme and a host, or "" for OpenAI
}

// An UnnamedRoute is an address of the proxy that does not name its upstream.
// Upstream is the base URL that it last replaced, or "" for OpenAI.
type UnnamedRoute struct {
	Listen   string `json:"listen,omitempty"`
	Upstream string `json:"upstream,omitempty"`
}

// storedWiring is the content of the file. Format 1 had only an UnnamedRoute, at the top.
type storedWiring struct {
	Format int `json:"format"`
	Wiring
	UnnamedRoute
}

// Add records a route, unless it is there already.
func (w *Wiring) Add(route Route) {
	if !slices.Contains(w.Routes, route) {
		w.Routes = append(w.Routes, route)
	}
}

// Allows reports whether the proxy on listen may pass requests to origin.
func (w Wiring) Allows(listen, origin string) bool {
	return slices.ContainsFunc(w.Routes, func(r Route) bool { return r.Listen == listen && r.Origin == origin })
}

// ProxyFolder holds the proxy's log and locks.
func (s *Store) ProxyFolder() string { return filepath.Join(s.Dir, "proxy") }

// PortLock is held by the proxy for as long as it listens on an address.
func (s *Store) PortLock(listen string) Lock { return s.proxyLock(Hash(listen)) }

// ProxyStartLock is held by whoever starts or replaces a proxy.
func (s *Store) ProxyStartLock() Lock { return s.proxyLock("start") }

func (s *Store) proxyLock(name string) Lock {
	return Lock{filepath.Join(s.ProxyFolder(), name+".lock")}
}

func (s *Store) wiringFile() string { return filepath.Join(s.Dir, "proxy.json") }

// Wiring returns how the proxy is wired. A damaged file counts as empty, since
// the routes can be read again from the addresses in Codex's settings.
func (s *Store) Wiring() (Wiring, error) {
	data, err := os.ReadFile(s.wiringFile())
	if errors.Is(err, fs.ErrNotExist) {
		return Wiring{}, nil
	}
	if err != nil {
		return Wiring{}, err
	}
	var stored storedWiring
	if json.Unmarshal(data, &stored) != nil {
		return Wiring{}, nil
	}
	switch {
	case stored.Format > wiringFormat:
		return Wiring{}, fmt.Errorf("%s: %w", s.wiringFile(), ErrNewer)
	case stored.Format < wiringFormat:
		return Wiring{Unnamed: stored.UnnamedRoute}, nil
	}
	return stored.Wiring, nil
}

// UpdateWiring changes the wiring in one step. With nothing left in it, its file is removed.
func (s *Store) UpdateWiring(change func(*Wiring)) error {
	release, err := s.proxyLock("wiring").Take(context.Background())
	if err != nil {
		return err
	}
	defer release()
	wiring, err := s.Wiring()
	if err != nil {
		return err
	}
	change(&wiring)
	if len(wiring.Routes) == 0 && wiring.Unnamed.Listen == "" {
		return os.RemoveAll(s.wiringFile())
	}
	return s.saveWiring(wiring)
}

func (s *Store) saveWiring(wiring Wiring) error {
	f, err := os.CreateTemp(s.Dir, "proxy-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	err = json.NewEncoder(f).Encode(storedWiring{Format: wiringFormat, Wiring: wiring})
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), s.wiringFile())
}
