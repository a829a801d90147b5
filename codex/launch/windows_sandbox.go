package launch

import (
	"errors"
	"os"
	"path/filepath"

	"kedge/internal/confedit"
	"kedge/internal/config"
)

var errNoWindowsSandbox = errors.New("no sandbox: Windows' own Codex can only read until its sandbox is set up; " +
	"start `codex` once and accept the set-up, or put sandbox = \"unelevated\" under [windows] in its config.toml")

// CheckWindowsSandbox says why Windows' own Codex cannot write, whatever it is asked, if it cannot.
func CheckWindowsSandbox() error {
	data, _ := os.ReadFile(filepath.Join(config.CodexHome(), "config.toml"))
	document, err := confedit.Parse(confedit.TOML{}, data)
	if err != nil {
		return nil // Codex reports that itself.
	}
	settings := document.Tree
	// Older releases of Codex chose the sandbox with a feature.
	if confedit.Find[string](settings, "windows", "sandbox") != "" ||
		confedit.Find[bool](settings, "features", "experimental_windows_sandbox") ||
		confedit.Find[bool](settings, "features", "elevated_windows_sandbox") {
		return nil
	}
	return errNoWindowsSandbox
}
