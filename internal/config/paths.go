package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"kedge/internal/project"
)

// HomeVariable moves the settings and the store together.
const HomeVariable = "KEDGE_HOME"

// UserFile is the path of the user's config.toml, or "" if there is no home.
func UserFile() string {
	dir := folder(".config", os.UserConfigDir)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "config.toml")
}

// StateDir is the folder of the store, or "" if there is no home.
func StateDir() string {
	return folder(".local/state", os.UserCacheDir)
}

// folder returns one of kedge's folders, or "" if there is no home. On Linux it is
// in onLinux below the home, and on Windows in the folder that onWindows finds.
//
// The XDG variables are ignored on purpose. Codex hides them from MCP servers,
// which would then use another store than the hooks.
func folder(onLinux string, onWindows func() (string, error)) string {
	if dir := os.Getenv(HomeVariable); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	switch runtime.GOOS {
	case "windows":
		return kedgeFolder(onWindows, "")
	case "darwin":
		return kedgeFolder(os.UserHomeDir, "Library/Application Support")
	}
	return kedgeFolder(os.UserHomeDir, onLinux)
}

func kedgeFolder(findBase func() (string, error), below string) string {
	base, err := findBase()
	if err != nil {
		return ""
	}
	return filepath.Join(base, below, "kedge")
}

// ProjectFile finds the nearest .kedge.toml from dir up to the top of its Git
// checkout. Outside a checkout only dir itself counts, since the folders above
// may be anyone's. It returns "" if there is none.
func ProjectFile(dir string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	top := cmp.Or(project.Checkout(dir), filepath.Clean(dir))
	for at := filepath.Clean(dir); ; at = filepath.Dir(at) {
		if path := filepath.Join(at, ".kedge.toml"); exists(path) {
			return path
		}
		if at == top {
			return ""
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// CodexHome is the folder of Codex's own settings and sessions.
func CodexHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
}
