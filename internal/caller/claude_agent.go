package caller

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"kedge/internal/host"
	"kedge/internal/project"
)

// An agent is what the definition of a Claude Code subagent says of its tools.
type agent struct {
	tools      []string // nil: all
	disallowed []string
}

func (a agent) has(tool string) bool {
	listed := len(a.tools) == 0 || slices.Contains(a.tools, tool) || slices.Contains(a.tools, "*")
	return listed && !slices.Contains(a.disallowed, tool)
}

func (a agent) changesFiles() bool {
	return slices.ContainsFunc(host.Claude.ToolNames(host.Edit, host.Write), func(tool string) bool {
		return changesFiles(tool) && a.has(tool)
	})
}

// findAgent looks for a subagent's definition where Claude Code does, strongest place first.
func findAgent(name, projectDir string, flags commandLine) (a agent, found bool) {
	if given := gjson.Get(flags.last("--agents"), gjson.Escape(name)); given.Exists() {
		definition := layer{settings: given}
		return agent{definition.list("tools"), definition.list("disallowedTools")}, true
	}
	dirs := []string{filepath.Join(managedFolder, ".claude"), filepath.Join(projectDir, ".claude")}
	if top := project.Checkout(projectDir); top != "" {
		dirs = append(dirs, filepath.Join(top, ".claude"))
	}
	dirs = append(dirs, claudeHome())
	if plugin, _, ok := strings.Cut(name, ":"); ok {
		name = name[strings.LastIndex(name, ":")+1:]
		dirs, _ = filepath.Glob(filepath.Join(claudeHome(), "plugins", "cache", "*", plugin, "*"))
		dirs = append(dirs, flags.values("--plugin-dir")...)
	}
	for _, dir := range dirs {
		files, _ := doublestar.Glob(os.DirFS(dir), "agents/**/*.md")
		for _, file := range files {
			definition, _ := readSettings(filepath.Join(dir, file))
			fields := frontMatter(definition)
			if slices.Equal(fields["name"], []string{name}) {
				return agent{fields["tools"], fields["disallowedTools"]}, true
			}
		}
	}
	return agent{}, false
}

// frontMatter reads the YAML at the top of a definition, taking each value as
// a list of names. Those may stand on the key's line or on lines of their own.
func frontMatter(definition string) map[string][]string {
	fields := map[string][]string{}
	body, ok := strings.CutPrefix(strings.TrimSpace(definition), "---")
	if !ok {
		return fields
	}
	body, _, _ = strings.Cut(body, "\n---")
	punctuation := strings.NewReplacer("[", "", "]", "", `"`, "", "'", "", "\t", " ")
	var key string
	for line := range strings.Lines(body) {
		value := strings.TrimPrefix(strings.TrimSpace(line), "- ")
		if name, rest, ok := strings.Cut(value, ":"); ok && strings.HasPrefix(line, name) {
			key = name
			value = rest
		}
		fields[key] = append(fields[key], splitRules(punctuation.Replace(value))...)
	}
	return fields
}
