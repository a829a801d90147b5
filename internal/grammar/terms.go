package grammar

import (
	"slices"
	"strings"
)

// Terms returns the words that say what a text is about, each in one spelling.
func Terms(s string) []string {
	var c claim
	for rest := normalize(strings.Map(stopToComma, s)); rest != ""; {
		rest = c.read(rest)
	}
	slices.Sort(c.terms)
	return slices.Compact(c.terms)
}

// HoldsWords reports whether a text has each of some words, in any order and letter case.
func HoldsWords(s, wanted string) bool {
	s = normalize(s)
	for word := range strings.FieldsSeq(normalize(strings.TrimRight(wanted, stops))) {
		if !(words{word}).in(s) {
			return false
		}
	}
	return true
}
