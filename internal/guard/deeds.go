package guard

import "strings"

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
