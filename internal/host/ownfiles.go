package host

import (
	"os"
	"path"
	"strings"
)

// ownFolders are where the hosts keep a model's plans and memories. Each is
// given from the host's home, which has a usual name and may be moved by a variable.
var ownFolders = []struct{ home, variable, folder string }{
	{".claude", "CLAUDE_CONFIG_DIR", "plans"},
	{".claude", "CLAUDE_CONFIG_DIR", "agent-memory*"},
	{".claude", "CLAUDE_CONFIG_DIR", "projects/*/memory"},
	{".codex", "CODEX_HOME", "memories"},
}

// OwnsFile reports whether an absolute path with forward slashes is a host's
// own plan or memory file, which a model writes as part of how the host works.
func OwnsFile(name string) bool {
	for _, own := range ownFolders {
		_, inHome, found := strings.Cut(name, "/"+own.home+"/")
		if moved := os.Getenv(own.variable); !found && moved != "" {
			inHome, found = strings.CutPrefix(name, path.Clean(strings.ReplaceAll(moved, `\`, "/"))+"/")
		}
		for dir := inHome; found && len(dir) > 1; dir = path.Dir(dir) {
			if matched, _ := path.Match(own.folder, dir); matched {
				return true
			}
		}
	}
	return false
}
