// Package install wires kedge into its hosts, takes it out again, and reports
// what a host's files say about it.
//
// Work is first laid out as a [Plan], which touches nothing. The files that it
// edits are the user's: whatever is not kedge's keeps its bytes, order and place.
// One file that cannot be read stops the whole plan. A file is backed up and then
// replaced in one step. If nobody else has changed it since, uninstall gives back
// its first bytes.
//
// Each host has a [target], in a file of its name.
package install

import (
	"context"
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
	// ownFiles lists the files in that folder that are kedge's alone.
	ownFiles() []ownFile

	wire(*Plan)
	// wireBesidePlugin does what the host's plugin cannot do for itself.
	wireBesidePlugin(*Plan)
	unwire(*Plan)

	// inspect reads the host's files and edits nothing.
	inspect(*Plan) Status
	// rejection asks the host whether it can load its settings. It returns nil
	// if it can, or if there is no host to ask.
	rejection(context.Context) *Problem
}

func (m Machine) targets() []target {
	return []target{newCodex(), newClaude(m.Home), newDSH(m.Home)}
}

// A Machine is the user's account on this system. Windows and each WSL
// distribution are machines of their own.
type Machine struct {
	Side    string // the system's name, for people
	Home    string
	Program string // the stable path of the binary, which hosts are told
	Store   *state.Store

	// ProcessHooks makes Install start a process for tool events too, in place of using the server.
	ProcessHooks bool

	// versions holds the hosts' versions by name, so that each is asked once.
	versions map[string]string
}

// Here returns the machine that this process runs on.
func Here() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) || config.StateDir() == "" {
		return Machine{}, errors.New("there is no home folder; set HOME (on Windows, USERPROFILE and LOCALAPPDATA)")
	}
	store, err := state.Open(config.StateDir())
	if err != nil {
		return Machine{}, err
	}
	m := Machine{
		Side:     "Linux",
		Home:     home,
		Program:  filepath.Join(home, ".local", "bin", "kedge"),
		Store:    store,
		versions: map[string]string{},
	}
	distro := os.Getenv("WSL_DISTRO_NAME")
	switch {
	case runtime.GOOS == "windows":
		m.Side = "Windows, not WSL"
		m.Program += ".exe"
	case runtime.GOOS == "darwin":
		m.Side = "macOS"
	case distro != "":
		m.Side = fmt.Sprintf("WSL (%s), not Windows", distro)
	}
	return m, nil
}

// folderFrom returns the folder that a host's variable names, or else usual.
func folderFrom(variable, usual string) string {
	named := os.Getenv(variable)
	dir, err := filepath.Abs(named)
	if named == "" || err != nil {
		return usual
	}
	return dir
}

// present reports whether the host has been used here or is on PATH.
func present(t target) bool {
	if _, err := os.Stat(t.folder()); err == nil {
		return true
	}
	_, err := exec.LookPath(t.host().Name)
	return err == nil
}

// choose returns the named targets, or without names those that are present.
func (m Machine) choose(names []string) []target {
	return slices.DeleteFunc(m.targets(), func(t target) bool {
		if len(names) == 0 {
			return !present(t)
		}
		return !slices.ContainsFunc(names, t.host().Is)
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
				p.note("%s has the plugin %s, which brings the hooks and the server.", t.host().Title, plugin)
				t.wireBesidePlugin(p)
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
		chosen := m.choose(names)
		for _, t := range chosen {
			p.Hosts = append(p.Hosts, t.host())
		}

		programNeeded := false
		for _, t := range m.choose(nil) {
			status := m.inspect(t)
			if status.Plugin != "" {
				programNeeded = true
			}
			if !p.Covers(t.host()) && status.Wired() {
				programNeeded = true
				p.spare(t.ownFiles())
			}
			if p.Covers(t.host()) && status.Plugin != "" {
				p.note("%s still has the plugin. Remove it with `%s`.", t.host().Title, status.RemovePlugin)
			}
		}

		for _, t := range chosen {
			t.unwire(p)
		}
		if !programNeeded {
			p.removeProgram()
		}
	})
}
