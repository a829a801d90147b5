package guard

import (
	"strings"

	"kedge/internal/grammar"
)

// Deeds returns all that a call would do, for limits that are not rules.
// Paths are absolute, with forward slashes.
func Deeds(call Call, project string) []Deed {
	r := newReader(newPlace(project), true)
	r.readCall(call)
	return r.deeds
}

// Spellings returns the command that does a deed as one line of words: once with
// the program as it was written, and once by its plain name.
func (d Deed) Spellings() []string {
	if d.command == nil {
		return nil
	}
	var lines []string
	for _, program := range []string{d.command.program, d.command.name} {
		lines = append(lines, strings.Join(append([]string{program}, d.command.args...), " "))
	}
	return lines
}

// Runs returns the arguments of each run of a program in a call.
func Runs(call Call, program string) [][]string {
	r := newReader(newPlace(call.Dir), false)
	r.readCall(call)
	var runs [][]string
	for _, deed := range r.deeds {
		if deed.Act == grammar.Run && deed.command.name == program {
			runs = append(runs, deed.command.args)
		}
	}
	return runs
}
