package guard

import (
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknown stands in a word for what only running the script would tell. No
// real argument holds this byte.
const unknown = "\x00"

const (
	// maxWords is the most words that one word may expand to.
	maxWords = 64
	// maxWord is the longest word that is kept, in bytes. Variables could
	// otherwise double a word's length on every line.
	maxWord = 64 << 10
)

func isKnown(word string) bool { return !strings.Contains(word, unknown) }

func (r *reader) expandAll(words []*syntax.Word) []string {
	var all []string
	for _, word := range words {
		all = append(all, r.expand(word)...)
	}
	return all
}

// expand returns the arguments that a word stands for. It removes quotes, and
// expands braces, globs and the variables that the script itself has set.
func (r *reader) expand(word *syntax.Word) []string {
	var isPattern bool
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok && hasWildcard(literal.Value) {
			isPattern = true
		}
	}
	split := *word // SplitBraces changes its word, and syntax.Walk cannot visit the result
	syntax.SplitBraces(&split)
	words := r.expandParts(split.Parts, false)
	if !isPattern {
		return words
	}
	var paths []string
	for _, pattern := range words {
		paths = append(paths, r.expandGlob(pattern)...)
	}
	return paths
}

// expandGlob leaves a pattern that matches nothing as it is, like a shell.
func (r *reader) expandGlob(pattern string) []string {
	if absolute := r.locate(pattern); absolute != "" && hasWildcard(pattern) {
		if paths := r.place.glob(absolute); len(paths) > 0 {
			return paths
		}
	}
	return []string{pattern}
}

func (r *reader) expandParts(parts []syntax.WordPart, quoted bool) []string {
	words := []string{""}
	for _, part := range parts {
		words = combine(words, r.expandPart(part, quoted))
	}
	return words
}

// combine joins each start to each end.
func combine(starts, ends []string) []string {
	var words []string
	for _, start := range starts {
		for _, end := range ends {
			if len(words) == maxWords {
				return words
			}
			if len(start)+len(end) > maxWord {
				words = append(words, unknown)
			} else {
				words = append(words, start+end)
			}
		}
	}
	return words
}

func (r *reader) expandPart(part syntax.WordPart, quoted bool) []string {
	switch part := part.(type) {
	case *syntax.Lit:
		return []string{unescape(part.Value, quoted)}
	case *syntax.SglQuoted:
		return []string{part.Value}
	case *syntax.DblQuoted:
		return r.expandParts(part.Parts, true)
	case *syntax.BraceExp:
		var choices []string
		for _, choice := range part.Elems {
			choices = append(choices, r.expandParts(choice.Parts, quoted)...)
		}
		return choices
	case *syntax.CmdSubst:
		if len(part.Stmts) == 1 && len(part.Stmts[0].Redirs) == 1 { // as in "$(cat <<EOF …)"
			return []string{unknown + heredocText(part.Stmts[0].Redirs[0].Hdoc)}
		}
	case *syntax.ParamExp:
		plain := part.Exp == nil && part.Repl == nil && part.Slice == nil && part.Index == nil && !part.Length && !part.Excl
		if plain && part.Param != nil {
			return r.variable(part.Param.Value)
		}
	}
	return []string{unknown}
}

// variable returns the values that a variable may have. One from a loop has several.
func (r *reader) variable(name string) []string {
	if values := r.shell.variables[name]; len(values) > 0 {
		return values
	}
	switch strings.ToUpper(name) {
	case "HOME", "ENV:HOME", "ENV:USERPROFILE":
		return []string{"~"}
	case "PWD":
		if r.shell.dir != "" {
			return []string{r.shell.dir}
		}
	case "TMPDIR", "ENV:TEMP", "ENV:TMP":
		return []string{os.TempDir()}
	}
	return []string{unknown}
}

// unescape removes the backslashes that quote a character. One before a letter
// or the like stays, since it is then most likely part of a Windows path.
func unescape(literal string, quoted bool) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	special := "\\\"$`"
	if !quoted {
		special += " '()[]{}<>&|;#!*?~"
	}
	var plain strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && strings.IndexByte(special, literal[i+1]) >= 0 {
			i++
		}
		plain.WriteByte(literal[i])
	}
	return plain.String()
}
