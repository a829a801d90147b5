package guard

import (
	"path"
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/host"
)

// A fileTool is a command whose operands are files.
type fileTool struct {
	// pattern describes the command, as for command.is.
	pattern string
	act     grammar.Act
	// valueFlags are its flags that take a value.
	valueFlags string
	// skip is how many operands come before the files.
	skip int
	// scriptFlags supply the script or search pattern, which is otherwise the first operand.
	scriptFlags string
	// unless lists flags with which the command does not do this.
	unless string
	// orAll is set if, given no file, it works on all those in the folder.
	orAll bool
}

// With one of these, a formatter only reports.
const checkFlags = "--check -check --check-formatted --verify-no-changes -n"

// fileTools is searched in order, and the first row that fits decides.
// grammar.Change stands for a write that may create the file.
var fileTools = []fileTool{
	{pattern: "rm|rmdir|unlink|shred|trash|trash-put|rimraf", act: grammar.Delete},
	{pattern: "tee|sponge", act: grammar.Change},
	{pattern: "touch|truncate", act: grammar.Change, valueFlags: "-s -t -d -r"},
	{pattern: "chmod|chown", act: grammar.Edit, skip: 1},
	{pattern: "sed|gsed -i", act: grammar.Edit, valueFlags: "-e -f --expression", scriptFlags: "-e -f --expression"},
	{pattern: "perl -i", act: grammar.Edit, valueFlags: "-e -E"},
	{pattern: "yq -i|--inplace", act: grammar.Edit, skip: 1},
	{pattern: "awk|gawk -i", act: grammar.Edit, valueFlags: "-i -v -F", skip: 1},
	{pattern: "sd", act: grammar.Edit, skip: 2, unless: "-p --preview"},
	{pattern: "dos2unix|unix2dos|vi|vim|nano|ed", act: grammar.Edit, valueFlags: "-c"},

	{pattern: "prettier --write|-w", act: grammar.Edit, valueFlags: "--config --ignore-path --log-level --parser"},
	{
		pattern:    "eslint|stylelint|oxlint|markdownlint --fix",
		act:        grammar.Edit,
		valueFlags: "-c --config --ext --rule --max-warnings",
	},
	{pattern: "biome --write|--fix|--apply", act: grammar.Edit, skip: 1},
	{pattern: "gofmt|goimports|gofumpt|shfmt -w", act: grammar.Edit},
	{pattern: "clang-format|autopep8|yapf -i", act: grammar.Edit},
	{
		pattern:    "black|isort|rustfmt",
		act:        grammar.Edit,
		valueFlags: "-l --line-length --config --profile --edition",
		unless:     "--check --check-only --diff",
	},
	{pattern: "cargo|go|dotnet|mix|deno|terraform fmt|format", act: grammar.Edit, skip: 1, unless: checkFlags, orAll: true},
	{pattern: "ruff format", orAll: true, act: grammar.Edit, valueFlags: "--config", skip: 1, unless: "--check --diff"},
	{pattern: "ruff check --fix", act: grammar.Edit, valueFlags: "--config --select", skip: 1},

	{pattern: "cat|bat|tac|nl|less|more|strings|xxd|od|hexdump|base64|diff|cmp|sort|uniq|paste|column", act: grammar.Read},
	{pattern: "head|tail|cut", act: grammar.Read, valueFlags: "-n -c -d"},
	{pattern: "sed|gsed|awk|gawk", act: grammar.Read, valueFlags: "-e -f -v -F", scriptFlags: "-e -f"},
	{pattern: "jq|yq", act: grammar.Read, skip: 1},
	{
		pattern: "grep|egrep|fgrep|rg|ag", act: grammar.Read, scriptFlags: "-e -f --regexp --files",
		valueFlags: "-e -f -A -B -C -m -g -t -T --regexp --glob --type --include --exclude --exclude-dir",
	},
}

// touchFiles notes the files that a command reads or changes. piped holds the
// paths that the command before it printed.
func (r *reader) touchFiles(c *command, piped []string) {
	if c.name == "find" {
		r.find(c) // what it runs may matter, even where files do not
		return
	}
	if !r.wantFiles {
		return
	}
	switch c.name {
	case "cp", "mv", "ln", "install", "rsync":
		r.transferOperands(c)
	case "dd":
		for _, arg := range c.args {
			if output, ok := strings.CutPrefix(arg, "of="); ok {
				r.write(output)
			}
		}
	case "curl":
		r.write(c.value("-o --output"))
	case "wget":
		r.write(c.value("-O --output-document"))
	case "apply_patch", "applypatch":
		r.readFiles(host.PatchFiles(c.input + strings.Join(c.args, "\n")))
	case "patch":
		r.applyDiff(c.input)
		if operands := c.operands("-i -p -d -o"); len(operands) > 0 {
			r.addFiles(grammar.Edit, operands[0])
		}
	case "ls":
		r.piped = c.operands("")
	default:
		r.useFileTool(c, piped)
	}
}

func (r *reader) useFileTool(c *command, piped []string) {
	i := slices.IndexFunc(fileTools, func(tool fileTool) bool { return c.fitsRow(tool.pattern) })
	if i < 0 || c.has(fileTools[i].unless) {
		return
	}
	tool := fileTools[i]
	files := tool.files(c)
	switch tool.act {
	case grammar.Delete:
		r.remove(files...)
	case grammar.Change:
		r.write(files...)
	case grammar.Read:
		r.addFiles(grammar.Read, files...)
		r.piped = r.printedPaths(c, files, piped)
	default:
		r.addFiles(tool.act, files...)
	}
}

func (t fileTool) files(c *command) []string {
	// sed on macOS takes an empty argument after -i.
	operands := slices.DeleteFunc(c.operands(t.valueFlags), func(operand string) bool { return operand == "" })
	skip := t.skip
	if t.scriptFlags != "" && !c.has(t.scriptFlags) {
		skip++
	}
	if c.name == "yq" && len(operands) > 0 && isOneOf(operands[0], "e eval") {
		skip++
	}
	if t.orAll && len(operands) <= skip {
		return []string{"*"}
	}
	return operands[min(skip, len(operands)):]
}

// printedPaths returns the paths that a reading command passes down a pipe.
// Which files a search finds is not known, so a wildcard stands for them.
func (r *reader) printedPaths(c *command, files, piped []string) []string {
	if !c.has("-l --files-with-matches --files") {
		if isOneOf(c.name, "sort uniq") {
			return piped
		}
		return nil
	}
	if len(files) == 0 {
		return []string{"*"}
	}
	paths := slices.Clone(files)
	for i, name := range paths {
		if isFolder(r.locate(name)) {
			paths[i] = name + "/*"
		}
	}
	return paths
}

// transferOperands reads a command such as cp, whose last operand is the destination.
func (r *reader) transferOperands(c *command) {
	sources := c.operands("-t -m -e --target-directory --exclude --include")
	destination := c.value("-t --target-directory")
	switch {
	case destination != "" && c.name != "rsync":
		destination += "/"
	case len(sources) < 2:
		return
	default:
		destination = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
	}
	if c.name == "rsync" && strings.Contains(destination, ":") {
		return // on another machine
	}
	r.transfer(sources, destination, c.name == "mv")
}

// transfer notes a copy or a move.
func (r *reader) transfer(sources []string, destination string, move bool) {
	intoFolder := strings.HasSuffix(destination, "/") || strings.HasSuffix(destination, `\`) || isFolder(r.locate(destination))
	for _, source := range sources {
		if move {
			r.remove(source)
		} else {
			r.addFiles(grammar.Read, source)
		}
		if intoFolder {
			r.write(destination + "/" + path.Base(clean(source)))
		} else {
			r.write(destination)
		}
	}
}

// applyDiff notes the files that a unified diff changes.
func (r *reader) applyDiff(diff string) {
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(line, "+++ "); ok {
			name, _, _ = strings.Cut(strings.TrimSpace(name), "\t")
			r.write(strings.TrimPrefix(name, "b/"))
		}
	}
}
