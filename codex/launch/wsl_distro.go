package launch

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// A distro is a row of `wsl.exe -l -v`.
type distro struct {
	name, version string
}

// parseDistros lists the default distro first. The header and the states are in the user's language.
func parseDistros(table string) []distro {
	var distros []distro
	for line := range strings.Lines(table) {
		line, isDefault := strings.CutPrefix(strings.TrimSpace(line), "*")
		fields := strings.Fields(line)
		if len(fields) < 3 {
			continue
		}
		d := distro{name: fields[0], version: fields[len(fields)-1]}
		if d.version != "1" && d.version != "2" {
			continue // It is the header.
		}
		if isDefault {
			distros = slices.Insert(distros, 0, d)
		} else {
			distros = append(distros, d)
		}
	}
	return distros
}

// usableDistros returns the distro of that name. For "" it returns all in which
// a user may have Codex. It asks each time, so it follows a change of the default.
func usableDistros(ctx context.Context, name string) ([]string, error) {
	table, err := listDistros(ctx)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, explainListing(err)
	}

	var all, usable, tooOld []string
	for _, d := range parseDistros(wslText(table)) {
		all = append(all, d.name)
		wanted := strings.EqualFold(name, d.name) || (name == "" && !isAppliance(d.name))
		if wanted && d.version == "1" {
			tooOld = append(tooOld, d.name)
		} else if wanted {
			usable = append(usable, d.name)
		}
	}
	switch {
	case len(usable) > 0:
		return usable, nil
	case len(tooOld) > 0:
		return nil, fmt.Errorf("%w: Codex's sandbox does not work in WSL 1; convert the distro with `wsl --set-version %s 2`",
			errNoWSL, tooOld[0])
	case name != "":
		return nil, fmt.Errorf("no such distro: %s; WSL has %s. Use one of those in codex.distro or the folder's path",
			name, strings.Join(all, ", "))
	}
	return nil, fmt.Errorf("%w, only %s; install one with `wsl --install Ubuntu`", errNoWSL, strings.Join(all, ", "))
}

// explainListing tells a WSL that is missing, which is errNoWSL, from one that is there and fails.
func explainListing(err error) error {
	// WSL's own codes start with WSL_E_. Any other, such as E_ACCESSDENIED, is the system's.
	fromSystem := strings.Contains(err.Error(), "Wsl/") && !strings.Contains(err.Error(), "WSL_E_")
	switch {
	case errors.Is(err, errStub), fromSystem:
		return err
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%w: wsl.exe is missing; install WSL with `wsl --install`, or set codex.backend to local", errNoWSL)
	}
	return fmt.Errorf("%w: %w, or install one with `wsl --install`", errNoWSL, err)
}

// isAppliance reports whether a container tool made the distro for its own use.
func isAppliance(name string) bool {
	return slices.ContainsFunc([]string{"docker-desktop", "rancher-desktop", "podman-"}, func(prefix string) bool {
		return strings.HasPrefix(strings.ToLower(name), prefix)
	})
}
