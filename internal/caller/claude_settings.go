package caller

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/internal/access"
	"kedge/internal/project"
	"kedge/internal/text"
)

// A layer is one source of Claude Code's settings.
type layer struct {
	source   string // user, project, local, flags or managed
	base     string // the folder that a path such as /src counts from
	settings gjson.Result
}

func (l layer) list(path string) []string {
	var items []string
	for _, item := range l.settings.Get(path).Array() {
		items = append(items, item.Str)
	}
	return items
}

// layers are all of Claude Code's settings, weakest first.
type layers []layer

// value returns a setting from the strongest layer that has it.
func (all layers) value(path string) gjson.Result {
	for _, l := range slices.Backward(all) {
		if value := l.settings.Get(path); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// claudeHome is the folder of the user's own settings for Claude Code.
func claudeHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

// readLayers reads the settings of a Claude Code that was started in projectDir with flags.
func readLayers(projectDir string, flags commandLine) (layers, error) {
	var all layers
	var errs []error
	add := func(source, base, document string) {
		all = append(all, layer{source, access.Real(access.Path(base)), gjson.Parse(document)})
	}
	addFile := func(source, base, file string) {
		document, err := readSettings(file)
		errs = append(errs, err)
		add(source, base, document)
	}

	addFile("user", claudeHome(), filepath.Join(claudeHome(), "settings.json"))
	addFile("project", projectDir, filepath.Join(projectDir, ".claude", "settings.json"))
	addFile("local", projectDir, filepath.Join(projectDir, ".claude", "settings.local.json"))
	if top := project.Checkout(projectDir); top != "" {
		// Claude Code keeps the local settings of all worktrees in the main checkout.
		if main := filepath.Dir(repository(top)); main != projectDir {
			addFile("local", projectDir, filepath.Join(main, ".claude", "settings.local.json"))
		}
	}
	if len(flags.lists("--setting-sources")) > 0 {
		sources := flags.rules("--setting-sources")
		all = slices.DeleteFunc(all, func(l layer) bool { return !slices.Contains(sources, l.source) })
	}

	for _, given := range flags.values("--settings") {
		if strings.HasPrefix(strings.TrimSpace(given), "{") {
			add("flags", projectDir, given)
			continue
		}
		if !filepath.IsAbs(given) {
			given = filepath.Join(projectDir, given)
		}
		addFile("flags", filepath.Dir(given), given)
	}
	add("flags", projectDir, settingsOfFlags(flags))

	for _, file := range managedFiles() {
		addFile("managed", projectDir, file)
	}
	for _, document := range systemPolicies() {
		add("managed", projectDir, document)
	}
	return all, errors.Join(errs...)
}

// readSettings returns a file's text, or "" if there is no such file.
func readSettings(file string) (string, error) {
	info, err := os.Stat(file)
	absent := err != nil && !errors.Is(err, fs.ErrPermission)
	if absent || (err == nil && !info.Mode().IsRegular()) {
		return "", nil
	}
	data, err := os.ReadFile(file)
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return "", fmt.Errorf("the limits in %s cannot be read, so no job can be held to them: %w", file, err)
	}
	return string(data), nil
}

// settingsOfFlags writes what the flags allow and deny as a settings file would.
func settingsOfFlags(flags commandLine) string {
	document, _ := json.Marshal(map[string]map[string][]string{"permissions": {
		"allow":                 flags.rules("--allowedTools", "--allowed-tools"),
		"deny":                  flags.rules("--disallowedTools", "--disallowed-tools"),
		"additionalDirectories": slices.Concat(flags.lists("--add-dir")...),
	}})
	return string(document)
}

// managedFiles lists the files in which an administrator's settings may be.
func managedFiles() []string {
	var files []string
	for _, dir := range []string{managedFolder, os.Getenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH")} {
		if dir == "" {
			continue
		}
		files = append(files, filepath.Join(dir, "managed-settings.json"))
		dropIns, _ := os.ReadDir(filepath.Join(dir, "managed-settings.d"))
		for _, dropIn := range dropIns {
			if filepath.Ext(dropIn.Name()) == ".json" {
				files = append(files, filepath.Join(dir, "managed-settings.d", dropIn.Name()))
			}
		}
	}
	return append(files, filepath.Join(claudeHome(), "remote-settings.json"))
}
