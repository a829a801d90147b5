package guard

import (
	"slices"
	"strings"
)

// A wrapper is a program that runs another.
type wrapper struct {
	programs string
	// verbs are the subcommands that do so, if the program has others too.
	verbs string
	// valueFlags are the wrapper's own flags that take a value.
	valueFlags string
	// skip is how many operands come before the inner command.
	skip int
}

var wrappers = []wrapper{
	{programs: "sudo doas", valueFlags: "-u -g -h -p -C -D --user"},
	{programs: "env cross-env", valueFlags: "-u --unset"},
	{programs: "corepack nohup setsid time exec builtin command caffeinate unbuffer winpty xvfb-run proxychains proxychains4 rtk"},
	{programs: "nice ionice stdbuf watch", valueFlags: "-n -c"},
	{programs: "timeout gtimeout", valueFlags: "-s -k --signal --kill-after", skip: 1},
	{programs: "flock", valueFlags: "-w", skip: 1},
	{programs: "dotenv", valueFlags: "-e -f"},
	{programs: "npx bunx pnpx uvx", valueFlags: "-p --package --from --with --python"},
	{programs: "npm pnpm yarn bun", verbs: "exec dlx x", valueFlags: runnerFlags},
	{
		programs:   "uv poetry pipenv pdm hatch pipx rye pixi",
		verbs:      "run",
		valueFlags: "--with --python -p --project --directory --extra --group --env-file",
	},
	{programs: "conda mamba micromamba", verbs: "run", valueFlags: "-n --name -p --prefix"},
	{programs: "bundle", verbs: "exec"},
	{programs: "wsl", valueFlags: "-d --distribution -u --user --cd"},
}

// runnerFlags are the flags of npm and its like that take a value.
const runnerFlags = "--filter -F -C --dir --prefix --cwd --workspace --registry --package"

// unwrap reads what a wrapper, shell or interpreter runs, and reports whether
// the command was one and does nothing else.
func (r *reader) unwrap(c *command) bool {
	switch c.family {
	case "cd", "pushd", "chdir":
		r.changeFolder(append(c.operands(""), "~")[0])
	case "popd":
		r.changeFolder("-")
	case "eval":
		r.readShell(asScript(c.args))
	case "sh", "bash", "zsh", "dash", "ksh":
		r.unwrapShell(c)
	case "pwsh", "powershell", "cmd":
		r.unwrapWindowsShell(c)
	case "python", "py", "node", "ruby", "php", "tsx", "ts-node", "rscript", "source", ".":
		r.unwrapInterpreter(c)
	case "xargs":
		r.unwrapXargs(c)
	case "docker", "podman":
		r.unwrapContainer(c)
		return false
	default:
		return r.unwrapListed(c)
	}
	return true
}

// runInner reads a command that another runs.
func (r *reader) runInner(outer *command, words []string) {
	environment := slices.Clone(outer.environment)
	for len(words) > 0 && isAssignment(words[0]) {
		environment = append(environment, words[0])
		words = words[1:]
	}
	inner := newCommand(words)
	if inner == nil {
		return
	}
	inner.environment = environment
	inner.input = outer.input
	r.inSubshell(func() { r.run(inner) })
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "/-. ")
}

func (r *reader) unwrapListed(c *command) bool {
	if c.name == "command" && len(c.args) > 0 && isOneOf(c.args[0], "-v -V") {
		return true // it only looks the program up
	}
	for _, w := range wrappers {
		if !isOneOf(c.name, w.programs) {
			continue
		}
		words := c.afterFlags(w.valueFlags)
		if w.verbs != "" {
			if len(words) == 0 || !isOneOf(words[0], w.verbs) {
				continue
			}
			words = (&command{args: words[1:]}).afterFlags(w.valueFlags)
		}
		before := len(r.deeds)
		r.runInner(c, words[min(w.skip, len(words)):])
		if w.verbs == "run" {
			r.forgetBarePython(before)
		}
		return true
	}
	return false
}

// forgetBarePython drops the first deed from an index on if it is a run of
// Python. "Use uv, not python" is kept by `uv run python`.
func (r *reader) forgetBarePython(index int) {
	if index < len(r.deeds) && r.deeds[index].command.family == "python" {
		r.deeds = slices.Delete(r.deeds, index, index+1)
	}
}

// asScript joins words into a script in which what was unknown stays so.
func asScript(words []string) string {
	return strings.ReplaceAll(strings.Join(words, " "), unknown, "${unknown}")
}

func (r *reader) unwrapShell(c *command) {
	words := c.afterFlags("-o")
	own := &command{args: c.args[:len(c.args)-len(words)]}
	switch {
	case own.has("-n"): // it only checks the syntax
	case len(words) == 0:
		r.readShell(c.input)
	case own.has("-c"):
		r.readShell(asScript(words[:1]))
	default:
		r.runInner(c, words)
	}
}

func (r *reader) unwrapWindowsShell(c *command) {
	for i, arg := range c.args {
		switch strings.ToLower(arg) {
		case "-command", "-c", "/c", "//c", "/k":
			r.readPowerShell(asScript(c.args[i+1:]))
			return
		case "-file", "-f":
			r.runInner(c, c.args[i+1:])
			return
		}
	}
	r.readPowerShell(asScript(c.afterFlags("-ExecutionPolicy")))
}

// unwrapInterpreter treats a script or module as a program of that name.
func (r *reader) unwrapInterpreter(c *command) {
	words := c.afterFlags("-W -X -r --require --import --loader")
	own := &command{name: c.name, family: c.family, args: c.args[:len(c.args)-len(words)]}
	r.runTask(own) // as in node --test
	switch {
	case own.has("-p -l --check --test"):
	case len(words) == 0 || words[0] == "-":
		r.readInlineCode(c.input)
	case own.has("-c -e --eval"):
		r.readInlineCode(words[0])
	default:
		r.runInner(c, words)
	}
}

func (r *reader) unwrapXargs(c *command) {
	words := c.afterFlags("-I -n -P -d -L -s")
	if len(words) == 0 {
		return
	}
	paths := r.piped
	if len(paths) == 0 {
		paths = []string{unknown}
	}
	if placeholder := c.value("-I"); placeholder != "" || c.has("-I") {
		r.runInner(c, substitute(words, placeholder, paths))
	} else {
		r.runInner(c, slices.Concat(words, paths))
	}
}

// substitute puts paths where a command has {} or another placeholder.
func substitute(words []string, placeholder string, paths []string) []string {
	if placeholder == "" || !slices.Contains(words, placeholder) {
		placeholder = "{}"
	}
	var filled []string
	for _, word := range words {
		if word == placeholder && len(filled) < maxEntries {
			filled = append(filled, paths...)
		} else {
			filled = append(filled, strings.ReplaceAll(word, placeholder, unknown))
		}
	}
	return filled
}

// unwrapContainer reads the tasks that are run inside a container, such as a
// migration. The container's files and programs are not the user's, so its
// other deeds are left out.
func (r *reader) unwrapContainer(c *command) {
	i := slices.IndexFunc(c.args, func(arg string) bool { return arg == "exec" || arg == "run" })
	if i < 0 {
		return
	}
	words := (&command{args: c.args[i+1:]}).afterFlags("-e -u -w -v -p --env --user --workdir --name --network --env-file")
	if len(words) < 2 {
		return
	}
	inside := newReader(r.place, false)
	inside.depth = r.depth + 1
	inside.runInner(c, words[1:])
	for _, deed := range inside.deeds {
		if changesDatabase(deed.Act) {
			r.add(c, deed.Act, deed.Object)
		}
	}
}
