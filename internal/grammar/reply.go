package grammar

import (
	"slices"
	"strings"

	"kedge/internal/text"
)

// A model's reply is read only at its two ends, this many bytes at each.
const replyEnd = 2000

var (
	// A sentence of a reply that opens with one of these tells nothing of the work.
	pleasantries = words{
		"you are welcome", "no problem", "glad", "happy to", "anytime", "let me know", "feel free",
		"if you need", "anything else", "how can i", "my pleasure", "is there anything", "if you have", "good luck",
		"不客气", "很高兴", "随时", "如果还有", "还有什么", "有什么", "祝", "不用谢", "有需要", "有问题随时",
	}
	acknowledgements = words{"sure", "understood", "will do", ",", ".", "noted"}

	// These say that something is finished, or that it still fails.
	outcomeWords = words{
		"added", "fixed", "implemented", "updated", "created", "removed", "finished", "committed", "pushed", "pass",
		"passes", "passing", "fail", "fails", "failing", "failed", "still", "could not", "changed", "renamed", "completed",
		"unable to", "已", "完成", "通过", "失败", "仍", "还没", "无法",
	}

	// Only an assistant opens a sentence with one of these, and goes on to offer something.
	offerOpenings = words{
		"let me know if", "would you like", "do you want", "if you would like", "if you want", "want me",
		"如果你希望", "如果你愿意", "如果你需要", "如需", "需要的话",
	}
	offerWords = words{"me to", "i can", "you would like", "我可以", "告诉我"}
	// An assistant starts to sum up with one of these.
	reportOpenings = words{
		"i have updated", "i have added", "i have implemented", "i have fixed", "i have created", "i have successfully",
		"here is what i", "here is a summary", "summary of changes", "you are absolutely right",
		"已完成", "已修复", "已实现", "已更新", "已为你",
	}
	requestWords = words{"please", "can you", "do not", "请", "帮我", "不要"}
)

// SaysNothing reports whether a model's reply is only courtesy, as "You're welcome!" is.
func SaysNothing(reply string) bool {
	return !slices.ContainsFunc(Sentences(text.Head(reply, replyEnd)), func(s Sentence) bool {
		rest, _ := maybe{smallTalk, acknowledgements}.cut(opening(s.Text))
		return strings.ContainsFunc(rest, isWordRune) && !pleasantries.opens(rest) && !pleasantries.opens(opening(s.Text))
	})
}

// Outcome returns the first sentences of a model's reply that say what was
// finished or what still fails. It returns "" if none does.
func Outcome(reply string) string {
	const most = 3
	var outcome []string
	for _, s := range Sentences(text.Head(reply, replyEnd)) {
		if len(outcome) < most && !s.Question && outcomeWords.in(keyOf(s.Text)) && !IsOffer(s.Text) {
			outcome = append(outcome, s.Text)
		}
	}
	return strings.Join(outcome, " ")
}

// Question returns the last question or offer of a model's reply, which a short
// answer refers to. It returns "" if there is none.
func Question(reply string) string {
	for _, s := range slices.Backward(Sentences(text.Tail(reply, replyEnd))) {
		if s.Question || IsOffer(s.Text) {
			return s.Text
		}
	}
	return ""
}

// IsOffer reports whether a line is the way that an assistant signs off.
func IsOffer(line string) bool {
	key := opening(line)
	return offerOpenings.opens(key) && offerWords.in(key)
}

// IsReport reports whether a line is the way that an assistant starts to sum up.
func IsReport(line string) bool {
	key, _ := maybe{smallTalk, acknowledgements}.cut(opening(strings.TrimLeft(line, "# ")))
	title, _ := titleOf(line)
	return reportOpenings.opens(key) && !requestWords.in(key) && listUnder(title) == plainList
}

// Any plan may have one of these headings, which says nothing about it.
var planHeadings = words{"implementation plan", "plan", "summary", "context", "steps", "计划", "方案", "步骤"}

// TrimPlanHeading returns a plan's title without an opening such as "Plan:".
func TrimPlanHeading(title string) string {
	rest, _ := planHeadings.cut(lowerASCII(title))
	return strings.TrimLeft(title[len(title)-len(rest):], ":：,， ")
}
