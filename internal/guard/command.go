package guard

import (
	"path"
	"slices"
	"strings"

	"kedge/internal/grammar"
)

// A command is one run of a program.
type command struct {
	// name is the program in lower case, without its folder or an ending such as .exe.
	name        string
	family      string // the name without a version, so that pip3 counts as pip
	program     string // as it was written
	args        []string
	environment []string // the NAME=value words before the program
	input       string   // the heredoc that it reads
}

// newCommand returns nil if there are no words, or the program is not known.
func newCommand(words []string) *command {
	if len(words) == 0 {
		return nil
	}
	name := programName(words[0])
	if words[0] == "" || !isKnown(name) {
		return nil
	}
	if name == "docker-compose" {
		return &command{name: "docker", family: "docker", program: "docker", args: append([]string{"compose"}, words[1:]...)}
	}
	return &command{name: name, family: familyOf(name), program: words[0], args: words[1:]}
}

func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	switch extension := path.Ext(name); extension {
	case ".exe", ".cmd", ".bat":
		return strings.TrimSuffix(name, extension)
	}
	if at := strings.LastIndexByte(name, '@'); at > 0 { // as in npx prisma@latest
		return name[:at]
	}
	return name
}

func familyOf(name string) string {
	if base := strings.TrimRight(name, "0123456789."); base == "pip" || base == "python" {
		return base
	}
	if name == "gradlew" || name == "mvnw" {
		return strings.TrimSuffix(name, "w")
	}
	return name
}

func (c *command) String() string {
	line := strings.Join(append([]string{c.program}, c.args...), " ")
	return strings.ReplaceAll(line, unknown, "…")
}

// run notes all that a command does, and all that those inside it do.
func (r *reader) run(c *command) {
	if c == nil || len(r.deeds) >= maxDeeds || c.onlyInforms() {
		return
	}
	r.add(c, grammar.Run, c.name)
	if r.unwrap(c) {
		return
	}
	piped := r.piped
	r.piped = nil
	switch {
	case c.name == "git":
		r.runGit(c)
	case r.runCmdlet(c, piped):
	default:
		r.touchFiles(c, piped)
		r.managePackages(c)
		r.runTask(c)
	}
}

// onlyInforms reports whether a command merely tells about itself, or about what it would do.
func (c *command) onlyInforms() bool {
	if len(c.args) == 1 && isOneOf(c.args[0], "--version -v -V -h version") && c.name != "pytest" {
		return true
	}
	if c.name == "git" && c.is("git clean|push|rm|add -n") {
		return true
	}
	return slices.ContainsFunc(c.args, func(arg string) bool {
		isDryRun := arg == "--dry-run" || arg == "--dryrun" || arg == "--dry-run=client" || arg == "--dry-run=server"
		return isDryRun || arg == "--help" || strings.EqualFold(arg, "-WhatIf")
	})
}

// isOneOf reports whether a word is in a list that is divided by spaces.
func isOneOf(word, list string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// has reports whether the command has one of the flags, which are divided by
// spaces. It finds -f in -rf, and --force in --force=yes.
func (c *command) has(flags string) bool {
	for flag := range strings.FieldsSeq(flags) {
		if slices.ContainsFunc(c.args, func(arg string) bool { return givesFlag(arg, flag) }) {
			return true
		}
	}
	return false
}

func givesFlag(arg, flag string) bool {
	if !isFlag(arg) {
		return false
	}
	if name, _, _ := strings.Cut(arg, "="); name == flag || (len(flag) > 2 && strings.EqualFold(name, flag)) {
		return true
	}
	if len(flag) != 2 || arg[1] == '-' {
		return false
	}
	const longestCluster = 5 // a longer word is a flag of its own, as in -race or -Recurse
	end := 1
	for end < len(arg) && isLetter(arg[end]) {
		end++
	}
	return end-1 <= longestCluster && strings.IndexByte(arg[1:end], flag[1]) >= 0
}

// takesValue reports whether an argument is one of the flags, or a cluster that
// ends in one, so that the next argument is its value.
func takesValue(arg, flags string) bool {
	if isOneOf(arg, flags) {
		return true
	}
	last := "-" + arg[len(arg)-1:]
	return isOneOf(last, flags) && givesFlag(arg, last) && !strings.ContainsAny(arg, ".=")
}

// operands returns the arguments that are neither flags nor their values.
// valueFlags lists the flags that take a value.
func (c *command) operands(valueFlags string) []string {
	var operands []string
	for i := 0; i < len(c.args); i++ {
		switch arg := c.args[i]; {
		case arg == "--":
			return append(operands, c.args[i+1:]...)
		case !isFlag(arg):
			operands = append(operands, arg)
		case takesValue(arg, valueFlags):
			i++
		}
	}
	return operands
}

// afterFlags returns the arguments from the first operand on, flags included.
func (c *command) afterFlags(valueFlags string) []string {
	for i := 0; i < len(c.args); i++ {
		switch arg := c.args[i]; {
		case arg == "--":
			return c.args[i+1:]
		case !isFlag(arg):
			return c.args[i:]
		case takesValue(arg, valueFlags):
			i++
		}
	}
	return nil
}

// value returns what follows the first of the flags, or "".
func (c *command) value(flags string) string {
	for i, arg := range c.args {
		if !isFlag(arg) {
			continue
		}
		if name, value, ok := strings.Cut(arg, "="); ok && isOneOf(name, flags) {
			return value
		}
		if takesValue(arg, flags) && i+1 < len(c.args) {
			return c.args[i+1]
		}
	}
	return ""
}

// is reports whether the command is one that a pattern describes.
//
// A pattern is a program, then words that must be its first operands, and flags
// that may stand anywhere. Each part may list choices with "|", and a word may
// be a glob. A pattern that starts with a flag describes any program.
func (c *command) is(pattern string) bool {
	program, rest, _ := strings.Cut(pattern, " ")
	switch {
	case isFlag(program):
		return c.has(pattern) && !isOneOf(c.name, "echo printf grep rg")
	case !c.isProgram(program):
		return false
	}
	args := c.args
	for part := range strings.FieldsSeq(rest) {
		var ok bool
		switch {
		case isFlag(part):
			ok = c.hasAsWritten(part)
		case part == "run" && isScriptRunner(c.name):
			ok = true // `npm run test` and `npm test` are the same
		case isOneOf(part, "install i") && isScriptRunner(c.name):
			args, ok = c.skipOperand(args, "install|i|add")
		default:
			args, ok = c.skipOperand(args, part)
		}
		if !ok {
			return false
		}
	}
	return true
}

// fitsRow is like is, for a row of one of the tables. Those spell each program
// out, so one search rules out nearly all of them.
func (c *command) fitsRow(pattern string) bool {
	return strings.Contains(pattern, c.family) && c.is(pattern)
}

// isProgram reports whether the program is one of the choices. A rule may also
// name a single script, by a path or a glob.
func (c *command) isProgram(choices string) bool {
	if !strings.Contains(choices, "|") && choices != c.family {
		return matchesGlob(programName(choices), c.name)
	}
	for choice := range strings.SplitSeq(choices, "|") {
		if choice == c.name || choice == c.family {
			return true
		}
	}
	return false
}

// hasAsWritten is has for a flag in a pattern, where -rf also stands for -fr,
// for -r -f and for --recursive --force.
func (c *command) hasAsWritten(choices string) bool {
	for flag := range strings.SplitSeq(choices, "|") {
		if c.has(flag) || c.has(otherSpellings(flag)) {
			return true
		}
		isCluster := len(flag) > 2 && len(flag) <= 4 && flag[1] != '-'
		lacks := func(letter rune) bool { return !c.hasAsWritten("-" + string(letter)) }
		if isCluster && flag[2] < 0x80 && !strings.ContainsFunc(flag[1:], lacks) {
			return true
		}
	}
	return false
}

func otherSpellings(flag string) string {
	for _, spellings := range []string{"-f --force -Force", "-r -R --recursive -Recurse", "-i --in-place", "-g --global", "-v --volumes"} {
		if isOneOf(flag, spellings) {
			return spellings
		}
	}
	return ""
}

// skipOperand returns the arguments after the next operand, if that is one of
// the choices. A word just after a flag may be its value, and is passed over.
func (c *command) skipOperand(args []string, choices string) (rest []string, ok bool) {
	var afterFlag bool
	for i, arg := range args {
		if isFlag(arg) {
			afterFlag = !strings.Contains(arg, "=")
			continue
		}
		for choice := range strings.SplitSeq(choices, "|") {
			if strings.EqualFold(choice, arg) || (hasWildcard(choice) && matchesAny(choice, arg)) {
				return args[i+1:], true
			}
		}
		if !afterFlag && (arg != "run" || !isScriptRunner(c.name)) {
			break
		}
		afterFlag = false
	}
	return nil, false
}

// isScriptRunner reports whether a program runs the scripts of package.json.
func isScriptRunner(name string) bool { return isOneOf(name, "npm pnpm yarn bun cnpm") }

// hasSubcommands reports whether the program's name says little of what a run of it does.
func (c *command) hasSubcommands() bool {
	return isScriptRunner(c.name) || isOneOf(c.family, taskRunners+" git gh pip uv poetry conda cargo go dotnet docker kubectl")
}
