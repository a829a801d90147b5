package grammar

import (
	"slices"
	"strings"

	"kedge/internal/text"
)

// LastOption is among the [Picks] of an answer such as "the latter".
const LastOption = "last"

var (
	optionNouns = words{"option", "approach", "plan", "方案", "选项"}
	// Each row names one option in words.
	ordinals = []struct {
		label string
		names words
	}{
		{"1", words{"first", "former", "一", "前者"}},
		{"2", words{"second", "二"}},
		{"3", words{"third", "三"}},
		{"4", words{"fourth", "四"}},
		{LastOption, words{"last", "latter", "最后", "后者"}},
	}
)

// OptionLabel returns the number or letter of a line such as "2. Cache it" or
// "Option B: cache it", in lower case. It returns "" for any other line.
func OptionLabel(line string) string {
	const read = 40 // bytes
	key := strings.TrimLeft(Fold(text.Head(line, read)), "#*-( \t")
	key, named := optionNouns.cut(key)
	end := strings.IndexAny(key, ".):、*( \n")
	if end < 0 {
		return ""
	}
	if !named && (key[end] <= ' ' || (end+1 < len(key) && isWordByte(key[end+1]))) {
		return "" // as in "a test fails" and "1.5 times"
	}
	if labels := Picks(key[:end]); len(labels) == 1 && (named || isLabel(key[:end])) {
		return labels[0]
	}
	return ""
}

// Picks returns the labels of the options that an answer may name.
func Picks(answer string) []string {
	key := Fold(text.Head(answer, maxOpening))
	labels := strings.FieldsFunc(key, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) })
	labels = slices.DeleteFunc(labels, func(word string) bool { return !isLabel(word) })
	for _, ordinal := range ordinals {
		if ordinal.names.in(key) {
			labels = append(labels, ordinal.label)
		}
	}
	return labels
}
