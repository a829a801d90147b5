// Package install wires kedge into its hosts, takes it out again, and reports
// what a host's files say about it.
//
// Work is first laid out as a [Plan], which touches nothing. The files that it
// edits are the user's: whatever is not kedge's keeps its bytes, order and place.
// Each edit is checked by parsing the result, and one file that cannot be read
// stops the whole plan. A file is backed up and then replaced in one step.
// If nobody else has changed it since, uninstall gives back its first bytes.
//
// A host is one file here, with a [target] in it.
package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
)

// A target is a host as the installer sees it. Its methods record their edits,
// and any refusal, in the plan.
type target interface {
	host() host.Host
	// folder holds the host's user files.
	folder() string
	wire(*Plan)
	unwire(*Plan)
	// inspect reads the host's files and edits nothing.
	inspect(*Plan) Status
}

func (m Machine) targets() []target {
	return []target{
		newCodex(),
		newClaude(m.Home),
		newDSH(m.Home),
	}
}

// A Machine is the user's account on this system. Windows and each WSL
// distribution are machines of their own.
type Machine struct {
	Side    string // the system's name, for people
	Home    string
	Program string // the stable path of the binary, which hosts are told
	Store   *state.Store
}

// Here returns the machine that this process runs on.
func Here() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) || config.StateDir() == "" {
		return Machine{}, errors.New("there is no home folder; set HOME (on Windows, USERPROFILE and LOCALAPPDATA)")
	}
	m := Machine{"Linux", home, filepath.Join(home, ".local", "bin", "kedge"), state.Open(config.StateDir())}
	switch distro := os.Getenv("WSL_DISTRO_NAME"); {
	case runtime.GOOS == "windows":
		m.Side, m.Program = "Windows, not WSL", m.Program+".exe"
	case runtime.GOOS == "darwin":
		m.Side = "macOS"
	case distro != "":
		m.Side = fmt.Sprintf("WSL (%s), not Windows", distro)
	}
	return m, nil
}

// folderFrom returns the folder that a host's variable names, or else usual.
func folderFrom(variable, usual string) string {
	if dir, err := filepath.Abs(os.Getenv(variable)); err == nil && os.Getenv(variable) != "" {
		return dir
	}
	return usual
}

// present reports whether the host is on PATH or has been used here.
func present(t target) bool {
	_, unused := os.Stat(t.folder())
	_, absent := exec.LookPath(t.host().Name)
	return unused == nil || absent == nil
}

// choose returns the named targets, or without names those that are present.
func (m Machine) choose(names []string) []target {
	return slices.DeleteFunc(m.targets(), func(t target) bool {
		if len(names) == 0 {
			return !present(t)
		}
		return !slices.Contains(names, t.host().Name)
	})
}

// Install plans to wire the named hosts, or all that are present. With proxy,
// Codex's requests go through kedge's proxy.
func (m Machine) Install(names []string, proxy bool) (*Plan, error) {
	return m.plan(func(p *Plan) {
		targets := m.choose(names)
		if len(targets) == 0 {
			p.refuse(errors.New("found no Codex, Claude Code or dsh; install one, or name it, as in `kedge install codex`"))
		}
		p.placeProgram()
		for _, t := range targets {
			p.Hosts = append(p.Hosts, t.host())
			if plugin := t.inspect(p).Plugin; plugin != "" {
				p.note("%s has the plugin %s, so its files are left as they are.", t.host().Title, plugin)
			} else {
				t.wire(p)
			}
		}
		p.wireProxy(proxy)
	})
}

// Uninstall plans to take kedge out of the named hosts, or out of all.
func (m Machine) Uninstall(names []string) (*Plan, error) {
	return m.plan(func(p *Plan) {
		p.undo = true
		for _, t := range m.choose(names) {
			p.Hosts = append(p.Hosts, t.host())
			t.unwire(p)
		}
		needed := false
		for _, s := range m.Inspect() {
			chosen := p.Covers(s.Host)
			needed = needed || s.Plugin != "" || s.Wired() && !chosen
			if s.Plugin != "" && chosen {
				p.note("%s still has the plugin. Remove it with `%s`.", s.Host.Title, s.RemovePlugin)
			}
		}
		if !needed {
			p.removeProgram()
		}
	})
}
