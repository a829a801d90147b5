package guard

import (
	"strings"
)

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
	sameFlags := []string{"-f --force -Force", "-r -R --recursive -Recurse", "-i --in-place", "-g --global", "-v --volumes"}
	for _, spellings := range sameFlags {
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
