package guard

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"kedge/internal/grammar"
)

// runTask notes what a command builds, tests, starts or deploys.
func (r *reader) runTask(c *command) {
	before := len(r.deeds)
	r.runAnyTask(c)
	if slices.ContainsFunc(r.deeds[before:], func(d Deed) bool { return d.Act == grammar.Test && d.command == c }) {
		r.describeTests(c)
	}
}

// describeTests notes whether a run of tests is of all of them, or of a slow kind.
func (r *reader) describeTests(c *command) {
	if isOneOf(c.name, "playwright cypress") || strings.Contains(strings.Join(c.args, " "), "e2e") {
		r.add(c, grammar.TestEndToEnd, "")
		return
	}
	if strings.Contains(strings.ToLower(strings.Join(c.args, " ")), "integration") && !strings.Contains(c.value("-m"), "not ") {
		r.add(c, grammar.TestIntegration, "")
		return
	}
	selects := func(operand string) bool {
		return !isFlag(operand) && !isOneOf(operand, "run test tests tests/ spec . ./... clean")
	}
	isFiltered := c.has("-k -m -t -p -run --tests --filter --grep --lf --changed -Dtest")
	if !isFiltered && !slices.ContainsFunc(c.operands("-n -timeout -count"), selects) {
		r.add(c, grammar.TestAll, "")
	}
}

func (r *reader) runAnyTask(c *command) {
	for _, row := range tasks {
		if row.fits(c) {
			r.add(c, row.act, "")
		}
	}
	switch {
	case isScriptRunner(c.name):
		r.runScript(c)
	case isOneOf(c.name, taskRunners):
		r.runTargets(c)
	case isOneOf(path.Ext(c.name), ".sh .ps1"):
		r.runNamedTask(c, strings.TrimSuffix(c.name, path.Ext(c.name)))
	case c.name == "vite" && len(c.operands("--port --host --mode --config")) == 0:
		r.add(c, grammar.Serve, "")
	case c.name == "vercel" && len(c.args) == 0:
		r.add(c, grammar.Deploy, "")
	case c.is("go|deno run"):
		if operands := c.operands(""); len(operands) > 1 {
			r.runInner(c, operands[1:])
		}
	case isOneOf(c.name, "psql mysql sqlite3 mongosh") && dropsData(c):
		r.add(c, grammar.ResetDatabase, "")
	}
}

// runScript reads `npm run NAME`. All but npm also run installed programs this way.
func (r *reader) runScript(c *command) {
	words := c.afterFlags(runnerFlags)
	if len(words) > 2 && words[0] == "workspace" {
		words = words[2:]
	}
	if len(words) > 1 && isOneOf(words[0], "run run-script") {
		words = (&command{args: words[1:]}).afterFlags(runnerFlags)
	}
	if len(words) == 0 {
		return
	}
	if c.name == "bun" && isOneOf(c.args[0], "-e --eval") {
		r.readInlineCode(words[0])
		return
	}
	if !strings.ContainsAny(words[0], "./") {
		r.runNamedTask(c, words[0])
	}
	if c.name != "npm" && !isOneOf(words[0], ownCommands) {
		r.runInner(c, words)
	}
}

func (r *reader) runTargets(c *command) {
	if c.name == "make" && c.has("-n") {
		return
	}
	targets := c.operands("-C -f -p -pl -x --tests --filter")
	targets = slices.DeleteFunc(targets, isAssignment)
	switch {
	case len(targets) == 0 && c.name == "make":
		targets = []string{"build"}
	case len(targets) > 1 && isOneOf(c.name, "rails artisan mix composer sequelize sequelize-cli") && targets[0] != "run":
		targets = targets[:1] // the rest are its arguments
	}
	for _, target := range targets {
		r.runNamedTask(c, target)
	}
}

// runNamedTask goes by the first word of a task's name that says what it does,
// so that build:dev is a build and no server.
func (r *reader) runNamedTask(c *command, name string) {
	words := splitName(name)
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, list) })
	}
	if has("status list help check create make generate gen new dry diff plan") {
		return // it looks or prepares, as db:migrate:status does
	}
	if has("db database ecto") && has("reset drop wipe") {
		r.add(c, grammar.ResetDatabase, "")
	}
	if has("db migration migrations") && has("push rollback up run") {
		r.add(c, grammar.Migrate, "")
		return
	}
	for _, word := range words {
		for _, row := range taskNames {
			if isOneOf(word, row.words) {
				r.add(c, row.act, "")
				return
			}
		}
	}
}

// splitName splits db:migrate, run_tests or assembleDebug into lower-case words.
func splitName(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// dropsData reports whether a database client is given a statement that drops or empties a table.
func dropsData(c *command) bool {
	for _, script := range append([]string{c.input}, c.args...) {
		for statement := range strings.SplitSeq(strings.ToLower(script), ";") {
			statement = strings.TrimSpace(statement)
			for _, start := range []string{"drop table", "drop database", "drop schema", "truncate "} {
				if strings.HasPrefix(statement, start) {
					return true
				}
			}
		}
	}
	return false
}

func changesDatabase(act grammar.Act) bool {
	return act == grammar.Migrate || act == grammar.ResetDatabase
}
