package grammar

import (
	"slices"
	"strings"

	"kedge/internal/text"
)

var (
	plainYeses = words{
		"yes", "yep", "yeah", "yea", "yup", "y", "sure", "approved", "confirmed", "confirm", "agreed", "allowed",
		"go ahead", "go for it", "do it", "please do", "proceed", "i confirm", "i approve", "you may", "you can",
		"是", "是的", "可以", "行", "同意", "确认", "允许", "批准", "没问题", "去吧", "做吧", "执行", "就这么做", "就这样",
		"可以了",
	}
	weakYeses = words{
		"ok", "okay", "k", "fine", "alright", "all right", "lgtm", "sounds good", "looks good", "that is fine",
		"it is fine", "go", "allow it", "add it", "run it",
		"好", "好的", "好吧", "嗯", "对",
	}
	yesFillers = words{
		",", "please", "just", "then", "now", "this once", "this time", "anyway", "thanks", "and", "oh", "ah", "lets",
		"吧", "的", "啊", "呀", "那", "那就", "你", "请", "这次", "继续",
	}
	doubtWords = words{
		"no", "not", "never", "but", "wait", "later", "instead", "first", "leave", "skip", "before",
		"不", "别", "但", "等", "先", "算了",
	}
	// These tell the model to start on what it has proposed.
	startWords = either{
		words{
			"go ahead", "go for it", "do it", "do that", "make it so", "proceed", "ship it", "get started", "lets go",
			"开始吧", "动手", "开工", "开干", "改吧", "做吧", "写吧", "执行吧", "就这么", "就这样", "就按", "照这个",
			"开始改", "开始写", "开始实现", "开始执行", "开始做", "可以改", "可以开始",
		},
		seq{
			words{"implement", "apply", "execute", "make", "start", "build", "go with", "fix"},
			words{
				"it", "that", "this", "them", "the plan", "your plan", "the changes", "the change", "those changes",
				"the edits", "the fix", "implementing", "coding", "option",
			},
		},
		seq{words{"go", "start", "begin", "开始"}, end{}},
		seq{pick, maybe{softeners}, end{}},
		seq{words{"按", "按照"}, has{planWords, words{"你说的", "这个"}}},
	}
)

// IsYes reports whether a prompt simply agrees, as "yes" and "ok, go ahead" do.
func (r *Reading) IsYes() bool { return r.isYes() }

func (r *Reading) findYes() bool {
	key := banKey(text.Head(r.text, maxOpening))
	// These two hold a word of doubt, and mean the opposite.
	plain := strings.ReplaceAll(key, "no problem", "yes")
	plain = strings.ReplaceAll(plain, "不错", "好")
	if strings.ContainsAny(r.text, "?？") || doubtWords.in(plain) || isQuestion(key) {
		return false
	}
	opening, _ := maybe{yesFillers}.cut(key)
	rest, _ := maybe{plainYeses, weakYeses, yesFillers}.cut(opening)
	if rest == "" {
		return opening != ""
	}
	return matches(seq{maybe{weakYeses, yesFillers}, plainYeses, end{}}, opening)
}

// isGoAhead reports whether a prompt tells the model to start on the work.
func (r *Reading) isGoAhead() bool {
	return r.isYes() || slices.ContainsFunc(r.head(maxOpening).banStatements(), func(st statement) bool {
		if st.asks || notNow.in(st.key) || matches(has{negativeCues, chineseNegativeCues}, st.key) {
			return false
		}
		for clause := range strings.SplitSeq(st.key, ", ") {
			order, _ := maybe{allowingCues, leadIn, smallTalk, yesFillers, words{"alright", "可以", "现在"}}.cut(clause)
			if matches(startWords, order) || matches(startWords, clause) {
				return true
			}
		}
		return false
	})
}

// offerCues stand before what a model offers to do.
var offerCues = words{
	"shall i", "should i", "may i", "can i", "me to", "ok to", "okay to", "ready to", "if i", "i can",
	"要我", "需要我", "要不要", "是否", "我可以", "可以", "要",
}

// Offered returns what a model's reply asks leave for, which a yes then allows:
// "Shall I push it?"
func Offered(reply string) []Ban {
	question := banKey(text.Head(Question(reply), maxStatement))
	offer, ok := later{offerCues}.cut(question)
	if !ok {
		return nil
	}
	offer, _ = maybe{words{"我", "需要", "要"}}.cut(offer)
	r := banReader{allowing: true}
	permits := r.readPermits("you can " + offer)
	if matches(startWords, offer) {
		permits = append(permits, Ban{Act: Change})
	}
	return narrowInstalls(appendNew(nil, permits...))
}

// Answered returns what the user allows by answering a model's question.
func Answered(question, answer string) []Ban {
	said := Parse(answer)
	permits := said.Permits()
	if !said.IsYes() {
		return permits
	}
	// A yes to "Is the bug in the parser?" is no go-ahead.
	permits = slices.DeleteFunc(permits, Ban.IsOnAllEdits)
	return appendNew(permits, Offered(question)...)
}
