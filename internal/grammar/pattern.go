package grammar

// A pattern matches the start of a text that [normalize] has written. Patterns
// are built from [words] and the types in this file. For example,
//
//	seq{words{"do not", "never"}, maybe{words{"ever"}}, changeVerbs, lacks{screenWords}}
//
// matches "never touch the tests". A pattern takes the first way in which it
// matches, and does not go back to try another.
type pattern interface {
	// cut returns what follows the match. If there is none, it returns s and false.
	cut(s string) (rest string, ok bool)
}

// matches reports whether s starts with p.
func matches(p pattern, s string) bool {
	_, ok := p.cut(s)
	return ok
}

// seq matches its parts one after another.
type seq []pattern

func (parts seq) cut(s string) (string, bool) {
	rest := s
	for _, part := range parts {
		var ok bool
		rest, ok = part.cut(rest)
		if !ok {
			return s, false
		}
	}
	return rest, true
}

// either matches the first of its choices that matches.
type either []pattern

func (choices either) cut(s string) (string, bool) {
	for _, choice := range choices {
		if rest, ok := choice.cut(s); ok {
			return rest, true
		}
	}
	return s, false
}

// maybe passes over any number of its choices, and always matches.
type maybe []pattern

func (choices maybe) cut(s string) (string, bool) {
	for i := 0; i < len(choices); i++ {
		if rest, ok := choices[i].cut(s); ok && len(rest) < len(s) {
			s = rest
			i = -1 // Start again from the first choice.
		}
	}
	return s, true
}

// not matches where none of its choices does. It consumes nothing.
type not []pattern

func (choices not) cut(s string) (string, bool) {
	_, found := either(choices).cut(s)
	return s, !found
}

// later passes over any words up to the first of its choices, and over that too.
type later []pattern

func (choices later) cut(s string) (string, bool) {
	for from := s; ; from = skipWord(from) {
		if rest, ok := either(choices).cut(from); ok {
			return rest, true
		}
		if from == "" {
			return s, false
		}
	}
}

// has matches if one of its choices is anywhere ahead. It consumes nothing.
type has []pattern

func (choices has) cut(s string) (string, bool) {
	_, found := later(choices).cut(s)
	return s, found
}

// lacks matches if none of its choices is anywhere ahead. It consumes nothing.
type lacks []pattern

func (choices lacks) cut(s string) (string, bool) {
	_, found := later(choices).cut(s)
	return s, !found
}

// end matches at the end of a clause.
type end struct{}

func (end) cut(s string) (string, bool) { return s, s == "" || s[0] == ',' }

// A wordTest matches one word in Latin letters, such as a name or a path, if
// the function accepts it.
type wordTest func(word string) bool

func (accepts wordTest) cut(s string) (string, bool) {
	word := firstWord(s)
	if word == "" || !accepts(word) {
		return s, false
	}
	return trimSpace(s[len(word):]), true
}
