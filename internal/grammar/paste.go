package grammar

import "strings"

// A heading that holds one of these, or one of the reportingVerbs, announces somebody else's text.
var textIntroductions = words{
	"replied", "translate", "summarize", "this text",
	"写道", "原文", "回复说", "翻译",
}

// IntroducesSpeech reports whether a line announces somebody else's words, as
// "My colleague wrote:" does.
func IntroducesSpeech(line string) bool {
	title, _ := titleOf(line)
	return (reportingVerbs.in(title) || textIntroductions.in(title)) && !ownSpeech.in(title)
}

// IntroducesOutput reports whether a line announces what a program printed, as
// "I get this error:" does.
func IntroducesOutput(line string) bool {
	title, _ := titleOf(line)
	return outputWords.ends(strings.TrimSuffix(title, "如下"))
}
