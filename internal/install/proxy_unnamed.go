package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/confedit"
	"kedge/internal/provider"
	"kedge/internal/proxy/daemon"
	"kedge/state"
)

// kedge 0.1.0 gave every provider the same address, http://LISTEN/v1, and recorded
// only the base URL that it had replaced last. This file finds out what such an
// address stands for, so that it can be upgraded or undone.

// ownsUnnamed reports whether kedge 0.1.0 wired this Codex home.
func (p proxyPlan) ownsUnnamed() bool {
	return p.wiring.Unnamed.Listen != "" && cmp.Or(p.receipt.Proxied, p.codex.real) == p.codex.real
}

// unnamedListen returns the proxy's address if baseURL leads there without naming
// an upstream, and otherwise "".
func (p proxyPlan) unnamedListen(baseURL string) string {
	host, isV1 := strings.CutSuffix(strings.TrimPrefix(baseURL, "http://"), "/v1")
	listen, err := daemon.Loopback(host)
	if !isV1 || err != nil {
		return ""
	}
	if daemon.PointsAt(baseURL, p.wiring.Unnamed.Listen) {
		return listen
	}
	// Without that record, a program that answers there is taken for the user's own relay.
	expected := daemon.PointsAt(baseURL, p.settings.Listen) || daemon.IsWired(p.wiring, listen)
	if expected && daemon.Probe(p.Store, listen) != daemon.Stranger {
		return listen
	}
	return ""
}

// unnamedUpstream returns the base URL that a provider had before kedge 0.1.0 wired it.
//
// The record alone does not settle that: a provider switcher may since have brought
// back a copy that was wired to another upstream. But the file was backed up before
// each wiring, so the backups hold every upstream that the provider can have had.
func (p proxyPlan) unnamedUpstream(of provider.Provider) (string, error) {
	if p.ownsUnnamed() {
		earlier := p.earlierDefaults()
		recorded := p.wiring.Unnamed.Upstream
		if !slices.ContainsFunc(earlier, func(e provider.Provider) bool { return e.BaseURL == recorded }) {
			earlier = append(earlier, provider.Provider{ID: of.ID, BaseURL: recorded})
		}
		var upstreams []string
		for _, e := range earlier {
			if e.ID == of.ID && !slices.Contains(upstreams, e.BaseURL) {
				upstreams = append(upstreams, e.BaseURL)
			}
		}
		if len(upstreams) == 1 {
			return upstreams[0], nil
		}
	}
	return "", Problem{
		fmt.Sprintf("%s in %s is %s, and kedge cannot tell which provider that stands for",
			of.BaseURLPlace(), p.codex.Path, of.BaseURL),
		fmt.Sprintf("put the provider's own address back, or remove the line if it had none; the copies in %s may have it",
			p.Backups()),
	}
}

// earlierDefaults returns the default provider of each backup in which it was not wired.
func (p proxyPlan) earlierDefaults() (earlier []provider.Provider) {
	if p.receipt.Files[p.codex.real].Created {
		earlier = append(earlier, provider.Default(nil))
	}
	entries, _ := os.ReadDir(p.Backups())
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "-config.toml") {
			continue
		}
		data, _ := readFile(filepath.Join(p.Backups(), entry.Name()))
		backup, err := confedit.Parse(confedit.TOML{}, data)
		if err != nil {
			continue
		}
		inUse := provider.Default(backup.Tree)
		if _, named := daemon.ParseAddress(inUse.BaseURL); !named && !daemon.PointsAt(inUse.BaseURL, p.wiring.Unnamed.Listen) {
			earlier = append(earlier, inUse)
		}
	}
	return earlier
}

// settleUnnamed ends an install. If an address without an upstream is left, today's
// proxy must take its port, since that of kedge 0.1.0 would go on guessing.
func (p proxyPlan) settleUnnamed(left bool) error {
	if !left || !p.ownsUnnamed() {
		return p.forgetUnnamed()
	}
	listen, err := daemon.Loopback(p.wiring.Unnamed.Listen)
	if err != nil {
		return err
	}
	return daemon.Start(p.Store, p.Program, listen)
}

// forgetUnnamed drops the record of kedge 0.1.0, and ends a proxy that only it needed.
func (p proxyPlan) forgetUnnamed() error {
	if !p.ownsUnnamed() {
		return nil
	}
	p.receipt.Proxied = ""
	if err := p.Store.UpdateWiring(func(w *state.Wiring) { w.Unnamed = state.UnnamedRoute{} }); err != nil {
		return err
	}
	listen, _ := daemon.Loopback(p.wiring.Unnamed.Listen)
	return daemon.StopUnwired(p.Store, listen)
}
