package daemon

import (
	"os"
	"runtime"
	"strings"
)

// An envFile holds the variables that Codex's .env sets. They override the environment.
type envFile map[string]string

func (e envFile) get(name string) string {
	if value, ok := e[variableKey(name)]; ok {
		return value
	}
	return os.Getenv(name)
}

// variableKey folds a variable's name where the system does.
func variableKey(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// readEnvFile reads the NAME=value lines of a file as Codex does. A file that
// cannot be read sets nothing, and neither does a name that starts with CODEX_.
func readEnvFile(path string) envFile {
	variables := envFile{}
	for line := range strings.Lines(string(readRegular(path))) {
		name, value, found := strings.Cut(line, "=")
		name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export "))
		if found && !strings.HasPrefix(strings.ToUpper(name), "CODEX_") {
			variables[variableKey(name)] = variables.evaluate(strings.TrimSpace(value))
		}
	}
	return variables
}

// evaluate takes the quotes and the comment off a value, and fills in its variables.
func (e envFile) evaluate(value string) string {
	if quoted, ok := strings.CutPrefix(value, "'"); ok {
		literal, _, _ := strings.Cut(quoted, "'")
		return literal
	}
	if quoted, ok := strings.CutPrefix(value, `"`); ok {
		value, _, _ = strings.Cut(quoted, `"`)
	} else if end := strings.IndexAny(value, " \t"); end >= 0 {
		value = value[:end]
	}

	// A backslash makes the next character an ordinary one.
	var result strings.Builder
	for {
		plain, escaped, _ := strings.Cut(value, `\`)
		result.WriteString(os.Expand(plain, e.get))
		if escaped == "" {
			return result.String()
		}
		result.WriteByte(escaped[0])
		value = escaped[1:]
	}
}
