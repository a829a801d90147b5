package caller

import (
	"slices"
	"strings"
)

// A commandLine is the arguments that a host was started with.
type commandLine []string

// lists returns, for each use of a flag with one of the names, the arguments
// that follow it up to the next flag.
func (line commandLine) lists(names ...string) [][]string {
	var lists [][]string
	for i, arg := range line {
		if arg == "--" {
			break
		}
		name, value, joined := strings.Cut(arg, "=")
		if !slices.Contains(names, name) {
			continue
		}
		if joined {
			lists = append(lists, []string{value})
			continue
		}
		rest := line[i+1:]
		if next := slices.IndexFunc(rest, func(arg string) bool { return strings.HasPrefix(arg, "-") }); next >= 0 {
			rest = rest[:next]
		}
		lists = append(lists, rest)
	}
	return lists
}

// values returns the values of a flag that takes one value each time.
func (line commandLine) values(names ...string) []string {
	var values []string
	for _, list := range line.lists(names...) {
		if len(list) > 0 {
			values = append(values, list[0])
		}
	}
	return values
}

// last returns the value of a flag's last use, or "".
func (line commandLine) last(names ...string) string {
	values := line.values(names...)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// rules returns the tools or rules that are given to a flag of Claude Code's.
func (line commandLine) rules(names ...string) []string {
	return splitRules(strings.Join(slices.Concat(line.lists(names...)...), ","))
}

// splitRules cuts a list of rules at the commas and spaces that are not within a rule's brackets.
func splitRules(list string) []string {
	var rules []string
	depth := 0
	start := 0
	for i, c := range list + "," {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth <= 0 && (c == ',' || c == ' '):
			if i > start {
				rules = append(rules, list[start:i])
			}
			start = i + 1
		}
	}
	return rules
}
