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

	pickVerbs = words{"go with", "use", "do", "take", "try", "implement", "the", "用", "选", "选择", "按", "采用"}

	firstWords  = words{"first", "former", "一", "前者"}
	secondWords = words{"second", "二"}
	thirdWords  = words{"third", "三"}
	fourthWords = words{"fourth", "四"}
	lastWords   = words{"last", "latter", "最后", "后者"}

	// Each row names one option in words.
	ordinals = []struct {
		label string
		names words
	}{
		{"1", firstWords},
		{"2", secondWords},
		{"3", thirdWords},
		{"4", fourthWords},
		{LastOption, lastWords},
	}
	ordinal = either{firstWords, secondWords, thirdWords, fourthWords, lastWords}

	// pick matches a choice among things that the model offered.
	pick = seq{
		maybe{seq{not{optionNouns}, pickVerbs}},
		either{
			seq{optionNouns, either{wordTest(isLabel), ordinal}},
			seq{words{"第"}, either{wordTest(isLabel), ordinal}},
			seq{ordinal, either{seq{not{comma}, end{}}, words{"one"}, optionNouns}},
			seq{wordTest(isLabel), either{end{}, words{"and", "please", "和", "、"}}},
			words{"both", "all of them"},
		},
	}
)

// isLabel reports whether a word is like the 2 or the b that marks an option.
func isLabel(word string) bool {
	word = strings.Trim(word, "#.")
	return (len(word) == 1 && 'a' <= word[0] && word[0] <= 'e') || (word != "" && len(word) <= 2 && text.IsDigit(word[0]))
}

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
	for _, option := range ordinals {
		if option.names.in(key) {
			labels = append(labels, option.label)
		}
	}
	return labels
}
