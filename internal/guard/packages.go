package guard

import (
	"strings"

	"kedge/internal/grammar"
)

// An installer is a command that installs packages.
type installer struct {
	// pattern describes the command, as for command.is. The packages follow its words.
	pattern string
	// global is set for one that installs for the whole machine or user.
	global bool
	// upgrades is set for one that moves packages to newer versions.
	upgrades bool
}

var installers = []installer{
	{pattern: "npm|cnpm|pnpm|bun install|i|add|ci"},
	{pattern: "yarn add|install"},
	{pattern: "yarn workspace * add"},
	{pattern: "yarn global add", global: true},
	{pattern: "expo install"},
	{pattern: "pip install"},
	{pattern: "uv pip install"},
	{pattern: "uv|poetry|pdm|rye|pixi|pipenv add|install|sync"},
	{pattern: "conda|mamba|micromamba install"},
	{pattern: "go get"},
	{pattern: "cargo|deno add"},
	{pattern: "bundle add|install"},
	{pattern: "composer require|install"},
	{pattern: "dotnet add package"},
	{pattern: "dotnet add * package"},
	{pattern: "flutter|dart pub add"},
	{pattern: "pod|vcpkg install"},
	{pattern: "go|cargo|gem|pipx install", global: true},
	{pattern: "uv|dotnet tool install", global: true},
	{pattern: "apt|apt-get|dnf|yum|zypper|brew|port|snap|choco|scoop|winget install", global: true},
	{pattern: "apk add", global: true},
	{pattern: "pacman|yay -S", global: true},
	{pattern: "install-module|install-package", global: true},
	{pattern: "npm|pnpm|yarn|bun update|upgrade|up", upgrades: true},
	{pattern: "npm audit fix", upgrades: true},
	{pattern: "ncu|npm-check-updates -u", upgrades: true},
	{pattern: "cargo|poetry|pdm|pipenv|bundle|composer|conda|pod update", upgrades: true},
	{pattern: "uv lock --upgrade|--upgrade-package|-U", upgrades: true},
	{pattern: "flutter|dart pub upgrade", upgrades: true},
}

// installerFlags are the flags of any installer that take a value.
const installerFlags = runnerFlags + " -r --requirement -e --editable -c --channel --constraint" +
	" -i --index-url --extra-index-url" +
	" -n --name -t --target --python --group -G --extra --extras -E --features --version --with --only --without --omit --path"

// managePackages notes what a command installs.
func (r *reader) managePackages(c *command) {
	if c.name == "yarn" && len(c.operands(runnerFlags)) == 0 {
		r.add(c, grammar.Install, "")
		return
	}
	for _, row := range installers {
		if c.fitsRow(row.pattern) {
			r.install(c, row)
			return
		}
	}
}

func (r *reader) install(c *command, row installer) {
	operands := c.operands(installerFlags)
	verbs := strings.Count(row.pattern, " ") - strings.Count(row.pattern, " -")
	var packages []string
	for _, operand := range operands[min(verbs, len(operands)):] {
		if name := packageName(operand); name != "" {
			packages = append(packages, name)
		}
	}
	global := row.global || c.has("-g --global --user --system --break-system-packages")
	upgrades := row.upgrades || c.has("--upgrade") || c.is("pip -U") || c.is("go -u") ||
		(!global && strings.Contains(strings.Join(operands, " "), "@latest"))

	if len(packages) == 0 {
		packages = []string{""} // those that the project already lists
	}
	for _, name := range packages {
		r.add(c, grammar.Install, name)
		if global {
			r.add(c, grammar.InstallGlobally, name)
		}
		if upgrades {
			r.add(c, grammar.Upgrade, name)
		}
		// A tool for the whole machine is no dependency of the project.
		if name != "" && !row.upgrades && !row.global && !c.has("-g --global") {
			r.add(c, grammar.AddDependency, name)
		}
	}
}

// packageName returns a package without its version, or "" for a local path.
func packageName(operand string) string {
	if operand == "" || strings.HasPrefix(operand, ".") || isAbsolute(operand) || !isKnown(operand) {
		return ""
	}
	if end := strings.IndexAny(operand[1:], "@=<>~[!"); end >= 0 {
		return operand[:end+1]
	}
	return operand
}
