// Package daemon wires, starts and probes the proxy that runs in the background.
//
// Codex's own settings say whether it uses the proxy: its provider's base URL is
// then an [Address]. The store's wiring lists the upstreams that those addresses
// have named, and the proxy serves no others.
//
// A background proxy is two processes. [Start] runs [Keep], which runs the server
// and restarts it if it dies. The server holds a lock while it has its port. Beside
// the lock is a label that stands for its binary and network settings. The server
// ends when the label is taken away, and Start replaces one whose label is out of date.
package daemon

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"time"

	"kedge/internal/confedit"
	"kedge/internal/host"
	"kedge/internal/provider"
	"kedge/state"
)

// EnsureForHook gets the proxy ready for the Codex that runs this process as a hook.
// Codex waits for ever on a proxy that is down. An error means that Codex uses the
// proxy and must not send its request. Without a proxy, the cost is reading one file.
func EnsureForHook(store *state.Store, transcript host.Transcript) error {
	settings, wired := wiredSettings(store)
	if !wired {
		return nil
	}
	// A hook has the variables that Codex really uses, which can be older than its .env file.
	return ensure(store, settings, transcript.Provider(), readNetwork(os.Getenv))
}

// EnsureForJob is EnsureForHook for a Codex that this process is about to start on
// this system. An empty providerID stands for Codex's default provider.
func EnsureForJob(store *state.Store, providerID string) error {
	settings, wired := wiredSettings(store)
	if !wired {
		return nil
	}
	return ensure(store, settings, providerID, CodexNetwork())
}

// wiredSettings returns Codex's settings, unless it is plain that there is no proxy.
func wiredSettings(store *state.Store) (settings confedit.Table, wired bool) {
	data := readCodexSettings()
	// A store that cannot be read must not stop those who have no proxy.
	wiring, _ := store.Wiring()
	if len(wiring.Routes) == 0 && wiring.Unnamed.Listen == "" && !bytes.Contains(data, []byte(pathPrefix)) {
		return nil, false
	}
	settings, err := parseSettings(data)
	return settings, err == nil
}

func ensure(store *state.Store, settings confedit.Table, providerID string, network Network) error {
	inUse := provider.Named(settings, providerID)
	wiring, _ := store.Wiring()
	listen := listenOf(inUse, wiring)
	if listen == "" {
		revive(store, wiring) // A profile or a subagent may still use the proxy.
		return nil
	}
	if address, named := ParseAddress(inUse.BaseURL); named {
		if err := Obstacle(settings, inUse, address.Upstream); err != nil {
			return fmt.Errorf("%w. Change that, or run `kedge uninstall codex --proxy`", err)
		}
		if err := adopt(store, wiring, address); err != nil {
			return cannotStart(listen, err)
		}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := Start(store, self, listen); err != nil {
		return err
	}
	if network.diverts(listen) {
		return fmt.Errorf("your Codex token would go to your HTTP proxy in clear, since NO_PROXY does not cover %s. "+
			"Run `kedge install codex --proxy`, which sees to that. Then %s", listen, HowToRestart)
	}
	return nil
}

// HowToRestart says how to make Codex read its .env file again.
const HowToRestart = "quit Codex, run `codex app-server daemon stop`, and start Codex again"

// adopt adds an address from Codex's settings to the wiring. It is missing there
// if the store was deleted, or a saved copy of the settings was brought back.
func adopt(store *state.Store, wiring state.Wiring, address Address) error {
	route := address.Route()
	if slices.Contains(wiring.Routes, route) {
		return nil
	}
	return store.UpdateWiring(func(w *state.Wiring) { w.Add(route) })
}

// Watch keeps this Codex home's proxies running, and returns once it has none.
// kedge's MCP server calls it, since that runs even where hooks are off or not trusted.
func Watch(store *state.Store) {
	for {
		wiring, err := store.Wiring()
		if err != nil || len(Ports(wiring, CodexHome())) == 0 {
			return
		}
		revive(store, wiring)
		time.Sleep(watchInterval)
	}
}

const watchInterval = 2 * time.Second

// revive starts this home's proxies where their ports are free. It replaces none,
// and leaves it to a prompt's hook to report a failure.
func revive(store *state.Store, wiring state.Wiring) {
	self, err := os.Executable()
	if err != nil {
		return
	}
	for _, listen := range Ports(wiring, CodexHome()) {
		_ = startUnless(store, self, listen, func() bool { return store.PortLock(listen).Taken() || accepts(listen) })
	}
}
