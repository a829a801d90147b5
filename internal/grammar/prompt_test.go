package grammar

import "testing"

const (
	smallTalkWordings = "{thanks|Thank you!|thx|great|good|nice|cool|perfect|hi, how are you?|hello|hey|hmm|LGTM|looks " +
		"good|got it|done|sorry|that works|it works|alright|👍}"
	chineseSmallTalk = "{你好|您好|谢谢|嗯|不错|很好|收到|明白了|没问题|辛苦了|謝謝}"
)

var answerWordings = []string{
	"{yes|Yep.|yeah|yup|y|sure|ok|okay|no|nope|agreed|approved|correct|sounds good}",
	"{|yes, |ok |great, |please |let's }{go ahead|go on|go for it|do it|do that|please do|continue|proceed|carry on|keep " +
		"going|try again|next}",
	"{2|b|1,3|1 and 2|#2|A please}",
	"{|go with |use |do |take |try |implement |yes, }{option 2|approach B|plan a|the first one|the second one|the last " +
		"one|the former|the latter|both|all of them}",
	"{是|是的|对|对的|好|好的|行|可以|同意|确认|要|需要|不|不是|不用|不要|不需要|不同意}",
	"{|好的，|请|那}{继续|开始|执行|就这样|下一步}{|吧|啊}",
	"{|用|选|选择|按|采用}{方案A|选项 2|第一个|方案二|方案三|前者|后者}",
}

func isAnswer(s string) bool      { return Parse(s).IsAnswer() }
func isRequest(s string) bool     { return Parse(s).IsRequest() }
func isCorrection(s string) bool  { return Parse(s).IsCorrection() }
func startsNewWork(s string) bool { return Parse(s).StartsNewWork() }

func TestIsAnswer(t *testing.T) {
	checkWordings(t, isAnswer, true, answerWordings...)
	checkWordings(t, isAnswer, true, "yes, and add a test", "option 2 but keep the old name")
	checkWordings(t, isAnswer, false, "thanks", "first, fix the build", "no tests were collected",
		"a search page would be nice", "2 rows are missing", "对齐这两个按钮", "继续完善导出功能的测试")
}

func TestIsRequest(t *testing.T) {
	checkWordings(t, isRequest, true,
		"List the files", "how does the scheduler work?", "the login page crashes", "ok, now fix the lexer. Never push to main.",
		"修复登录问题，不要改数据库", "更新文档用中文回答", "Goal:\n- a URL shortener",
	)
	checkWordings(t, isRequest, false, answerWordings...)
	checkWordings(t, isRequest, false, smallTalkWordings, chineseSmallTalk, "", "never push to main",
		"Constraints:\n- Go 1.22", "you can add dependencies now")
	checkWordings(t, isRequest, false, "{continue|pick up|carry on from} where {it left off|you stopped}", "接着做完", "继续刚才的工作")
	checkWordings(t, isRequest, true, "continue where you left off and add a test", "pick up the new config on reload")
}

func TestIsCorrection(t *testing.T) {
	checkWordings(t, isCorrection, true,
		"{no|nope|wait|stop|hold on|actually|sorry|oops|but|not that|don't|undo|revert|cancel}, the other one",
		"{oh|ah|well|ok|hmm} wait",
		"rename it {instead|too|as well}", "ok do the backend too",
		"it's the other one, {I meant|I mean|I said|never mind|nevermind|scratch that|forget it|on second thought|I changed my "+
			"mind|that's wrong|not what I wanted}",
		"we {no longer need it|don't need it anymore|would rather rename it|also need the backend}", "you can edit the tests now",
		"{不|别|等等|等一下|停|但是|其实|还是|哦不}，另一个", "算了，不删了",
		"这个{不对|错了|改成蓝色|改为蓝色|换成蓝色|改回去|撤销|取消|也要|不用了|不要了}", "嗯{我是说|我的意思是}另一个",
		"{abort|hold off|nvm|wrong window}", "{leave|keep|skip|ugh, undo} {it|that|them}.",
		"{先别|慢着|留着|我反悔了|当我没说}", "后端{也一起改|也改|也做}吧",
	)
	checkWordings(t, isCorrection, false, "yep", "do it", "got it", "thanks", "add a search page", "notify the owner", "修复登录问题")
}

func TestStartsNewWork(t *testing.T) {
	checkWordings(t, startsNewWork, true,
		"{new task|next task|new feature|moving on}: the login loop",
		"{Great. Now|next,|can you} {implement|build|create|write|add|refactor|migrate|design|fix|review} the export",
		"{新任务|下一个任务|新需求|换个话题}：登录", "{接下来|现在|请}{实现|开发|创建|重构|新增|添加|增加|修复|优化|写}登录功能",
	)
	checkWordings(t, startsNewWork, false,
		"ok", "why 50?", "implement option 2", "fix {it|this|that|the test too|the test again}", "also add a test", "修复这个",
	)
}

func TestLanguage(t *testing.T) {
	for s, want := range map[string]string{
		"帮我 review 一下 auth middleware":                 "zh",
		`change the label "保存设置" to something shorter`: "en",
		"この関数を修正してください":                                "en",
		"go on": "",
	} {
		if got := Language(s); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	mentions := func(s string) bool { return Mentions(s, "Codex") }
	checkWordings(t, mentions, true, "ask {codex|CODEX.|Ｃｏｄｅｘ|`codex`|codex-cli|...codex}", "让codex看看")
	checkWordings(t, mentions, false,
		"see {~/.codex|codex/run.go|codex.go|wsl_codex|codexes|gpt-codex|codex()|codex=1|`codex exec`}")
}
