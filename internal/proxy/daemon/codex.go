package daemon

import (
	"os"
	"path/filepath"
	"slices"

	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/internal/provider"
	"kedge/state"
)

// CodexHome returns the one path by which the wiring knows Codex's folder.
func CodexHome() string {
	home, _ := filepath.Abs(config.CodexHome())
	parent := folder.Follow(filepath.Dir(home)) // The folder itself may not exist yet.
	return folder.Follow(filepath.Join(parent, filepath.Base(home)))
}

// CodexSettings returns Codex's config.toml. A file that is missing is empty.
func CodexSettings() (confedit.Table, error) { return parseSettings(readCodexSettings()) }

func readCodexSettings() []byte {
	return readRegular(filepath.Join(config.CodexHome(), "config.toml"))
}

func parseSettings(data []byte) (confedit.Table, error) {
	document, err := confedit.Parse(confedit.TOML{}, data)
	if err != nil {
		return nil, err
	}
	return document.Tree, nil
}

// readRegular returns a file's bytes, or nil. It does not wait on a pipe.
func readRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

// Route returns the record that lets the proxy serve the address for this Codex home.
func (a Address) Route() state.Route {
	return state.Route{Home: CodexHome(), Listen: a.Listen, Origin: a.Origin()}
}

// InUse returns where the proxy that Codex's default provider goes through listens, or "".
func InUse(settings confedit.Table, wiring state.Wiring) string {
	return listenOf(provider.Default(settings), wiring)
}

func listenOf(p provider.Provider, wiring state.Wiring) string {
	if address, named := ParseAddress(p.BaseURL); named {
		return address.Listen
	}
	if !PointsAt(p.BaseURL, wiring.Unnamed.Listen) {
		return ""
	}
	listen, _ := Loopback(wiring.Unnamed.Listen)
	return listen
}

// Ports returns the addresses that a Codex home has been pointed at, the latest first.
func Ports(wiring state.Wiring, home string) (ports []string) {
	for _, route := range slices.Backward(wiring.Routes) {
		if route.Home == home && !slices.Contains(ports, route.Listen) {
			ports = append(ports, route.Listen)
		}
	}
	return ports
}

// IsWired reports whether any Codex home has been pointed at listen.
func IsWired(wiring state.Wiring, listen string) bool {
	baseURL := "http://" + listen
	leadsThere := func(route state.Route) bool { return PointsAt(baseURL, route.Listen) }
	return PointsAt(baseURL, wiring.Unnamed.Listen) || slices.ContainsFunc(wiring.Routes, leadsThere)
}
