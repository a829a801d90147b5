package grammar

import (
	"slices"
	"strings"
	"unicode"

	"kedge/internal/text"
)

// maxOpening is how many bytes are read where only the start of a text matters.
const maxOpening = 400

// opening returns the key of the start of a text, with a comma for each stop.
func opening(s string) string {
	return strings.Trim(keyOf(strings.Map(stopToComma, text.Head(s, maxOpening))), ", ")
}

func stopToComma(r rune) rune {
	if r == '\n' || (isStop(r) && r != '.') {
		return ','
	}
	return r
}

var (
	yesOrNo = words{
		"yes", "yep", "yeah", "y", "sure", "ok", "okay", "no", "nope", "approved", "sounds good", "yup", "agreed",
		"correct", "是", "是的", "好的", "需要", "对", "好", "行", "可以", "同意", "确认", "要", "不", "不是", "不用",
		"不要", "不同意", "对的", "不需要",
	}
	// These tell the model to do what it has proposed, or to carry on.
	goAheads = words{
		"go ahead", "go on", "do it", "do that", "please do", "continue", "proceed", "keep going", "try again", "next",
		"go for it", "carry on", "继续", "开始", "执行", "就这样", "下一步",
	}
	// These add nothing to a short answer.
	softeners = words{"please", "lets", "now", "请", "那", "吧", "了", "啊", ".", ","}
	// resumption matches an order to go on with the same work: "pick up where you left off".
	resumption = seq{either{goAheads, words{"pick up", "接着"}}, later{words{"left off", "stopped", "刚才的工作", "做完"}}}
	// idleWords passes over words that ask for nothing new.
	idleWords = maybe{resumption, smallTalk, yesOrNo, goAheads, softeners}
)

// IsAnswer reports whether a prompt means nothing without the model's last
// words, as "yes" and "option 2" do.
func (r *Reading) IsAnswer() bool {
	key := r.opening()
	rest, answers := either{yesOrNo, goAheads}.cut(softeners.skip(key))
	if answers && (matches(end{}, rest) || matches(either{softeners, goAheads}, rest)) {
		return true
	}
	rest, _ = idleWords.cut(key)
	return matches(pick, rest) || (rest == "" && goAheads.in(key))
}

// IsRequest reports whether a prompt asks for something by itself. Small talk,
// a bare answer and a prompt that only states rules do not.
func (r *Reading) IsRequest() bool {
	for _, sentence := range r.sentences() {
		if title, _ := titleOf(sentence.Text); sentence.under != plainList || listUnder(title) != plainList {
			continue
		}
		for _, st := range sentence.statements() {
			if st.isRequest() {
				return true
			}
		}
		if len(sentence.Text) > maxStatement {
			return true
		}
	}
	return false
}

func (st statement) isRequest() bool {
	rest, _ := idleWords.cut(st.key)
	if after, ok := pick.cut(rest); ok && len(after) < len("please") {
		return false
	}
	if !strings.ContainsFunc(rest, isWordRune) {
		return false
	}
	if _, ok := st.permission(); ok && strings.HasSuffix(st.key, " now") {
		return false
	}
	_, isRule := st.rule()
	// Chinese often runs a rule on from a request with no comma.
	return !isRule || (hasHan(st.order) && startVerbs.opens(st.order))
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || r == '_' }

var (
	// A prompt that opens with one of these corrects what came before.
	objections = words{
		"no", "not", "wait", "stop", "hold on", "actually", "sorry", "but", "do not", "undo", "revert", "nope", "oops",
		"cancel", "abort", "hold off", "nvm", "wrong", "先别", "慢着", "留着", "不", "别", "等等", "停", "但是", "其实", "还是", "等一下",
	}
	// So does a short order that ends in one of these.
	pointers = words{"it", "that", "them"}
	// So does one that holds one of these.
	amendments = words{
		"instead", "i meant", "i mean", "i said", "never mind", "scratch that", "forget it", "second thought", "rather",
		"that is wrong", "not what i", "no longer", "anymore", "too", "as well", "also", "nevermind", "changed my mind",
		"算了", "不对", "错了", "我是说", "改成", "换成", "改回", "撤销", "取消", "而是", "也要", "也一起", "也改", "也做", "反悔", "当我没说",
		"不用了", "不要了",
		"改为", "我的意思",
	}
)

// IsCorrection reports whether a prompt may change or widen what the user asked
// for before it. The test is generous, since a request misleads without its correction.
func (r *Reading) IsCorrection() bool {
	key := r.opening()
	rest, _ := maybe{smallTalk, words{"oh", "ah", "well", "哦", ",", "."}}.cut(key)
	return objections.opens(key) || objections.opens(rest) || amendments.in(key) || permissions.in(key) || retractions.in(key) ||
		r.isOrderAboutIt()
}

// isOrderAboutIt reports whether a prompt is a short order such as "leave it",
// which says nothing without the request before it.
func (r *Reading) isOrderAboutIt() bool {
	const fewWords = 3
	fields := strings.FieldsFunc(r.opening(), func(c rune) bool { return !isWordRune(c) })
	if len(fields) < 2 || len(fields) > fewWords {
		return false
	}
	return slices.Contains(pointers, fields[len(fields)-1]) && r.IsRequest()
}

var (
	// The user says outright that the work is new.
	newWorkWords = words{"new task", "next task", "new feature", "moving on", "新任务", "下一个任务", "新需求", "换个"}
	// These verbs start a piece of work.
	startVerbs = words{
		"implement", "build", "create", "write", "add", "refactor", "migrate", "fix", "review", "design",
		"实现", "开发", "创建", "重构", "新增", "添加", "修复", "优化", "更新", "写", "增加",
	}
	// With one of these, a request leans on the work in hand.
	followUpWords = words{"also", "too", "again", "still", "it", "this", "that", "也", "还是", "再", "这个"}
)

// StartsNewWork reports whether a prompt clearly turns to another piece of work.
func (r *Reading) StartsNewWork() bool {
	key := r.opening()
	rest, _ := maybe{smallTalk, leadIn, softeners, words{"next", "现在", "接下来"}}.cut(key)
	_, picks := pick.cut(rest)
	return newWorkWords.in(key) || (startVerbs.opens(rest) && !followUpWords.in(key) && !picks)
}
