package grammar

import (
	"slices"
	"strings"
	"testing"
)

// wordings returns the texts that a template stands for. "{a|b} {c|d}" stands for
// "a c", "b c" and "a d": each choice is tried once, with the first of the others.
func wordings(template string) []string {
	before, rest, ok := strings.Cut(template, "{")
	if !ok {
		return []string{template}
	}
	list, after, _ := strings.Cut(rest, "}")
	choices := strings.Split(list, "|")
	endings := wordings(after)
	var all []string
	for _, choice := range choices {
		all = append(all, before+choice+endings[0])
	}
	for _, ending := range endings[1:] {
		all = append(all, before+choices[0]+ending)
	}
	return all
}

// checkWordings checks that test gives want for every wording of the templates.
func checkWordings(t *testing.T, test func(string) bool, want bool, templates ...string) {
	t.Helper()
	for _, template := range templates {
		for _, s := range wordings(template) {
			if test(s) != want {
				t.Errorf("%q: got %v, want %v", s, !want, want)
			}
		}
	}
}

// The examples in the tables show each pattern. These go through its other wordings.
var otherWordings = map[string][]string{
	"hold-off": {
		"don't {write|do|fix|implement|edit} {any code|anything|the code|any files}",
		"don't {code|implement|start|proceed|make changes}",
		"no {code|code changes|changes|edits} {yet|right now|at this point|this time|this once|please}",
		"{先别|先不|暂时不要|不要}{写|执行|实现|开始|改}{|任何代码|文件|东西}",
		"只{分析|讨论}这个问题",
	},
	"from-now-on": {
		"{from now on|from here on|going forward|in the future|in future|at all times}, {be brief and|only|always|no|all} use tabs",
		"from now on answer briefly",
		"{以后|今后|从现在起|永远|始终|一律|全程}{都|要|请|用|只|先|统一|记得|别}写得短一些",
	},
	"ask-first": {
		"{if|when|whenever} you are {unsure|not sure|in doubt|stuck|blocked}, {ask|check with me|confirm with me|tell me|let me " +
			"know|wait for my answer}",
		"{ask me|check with me|confirm with me} {first|before a big change|when a name is ambiguous}",
		"删东西{先问我|先跟我确认|先和我确认|先向我确认}",
		"{不确定|不清楚|拿不准|有疑问}就问我",
	},
	"with-consent": {
		"{don't deploy|only deploy|no deploys} {without asking|without my ok|without permission|unless I ask|unless I say " +
			"so|unless I tell you to|unless I explicitly ask}",
		"don't deploy {until I say so|until I confirm|until I approve|until I tell you}",
		"deploy only when I ask",
		"{我确认|我同意|我批准|我允许|得到我的同意|得到我的允许}以后{再|才能}提交",
	},
	"each-time": {
		"{fix|update|implement|replace|open|make|give|go|set|try|check|look|find|follow|review|do} it after each step",
		"run the linter {before|after|for|with} {each|every|each new} {change|edit|fix|bug|feature|task|step|phase|commit|push}",
		"{whenever|every time|each time} you finish, run the linter",
		"{每次|每一步}{提交|完成|修改}后{都要看日志|必须看日志|记得看日志|先看日志|跑测试|更新文档}",
	},
	"language": {
		"{answer|reply|respond|speak|talk|explain} in {English|Chinese|French|Spanish|Japanese}",
		"{comments|all comments} in English",
		"{用|使用|说}{中文|简体中文|英文|英语}{回答|交流|沟通|对话|和我说|跟我说}",
		"中文回答",
		"{注释|提交信息|变量名|回答}{用|使用|采用}英文",
	},
	"nothing-else": {
		"don't change {any other part|the existing flow|the current flow|unrelated things}",
		"{keep|leave} the rest {unchanged|untouched|intact|alone|as-is|as they are}",
		"{其他|其它|其余|原有|已有}的{不要动|不能改|不用改|不变}",
	},
	"hands-off": {
		"{|please |and |but |also |so |then |now |ok |okay |yes |oh |just |again, |actually |btw |however, |important: " +
			"|note that |remember, |I said }don't touch the tests",
		"{do not|dont|don’t|you must not|you mustn't|you shouldn't|you may not|let's not|try not to|you can't|you cannot|you " +
			"are not allowed to} touch the tests",
		"{we're not going to|I don't want you to|I don't want to|we don't want to|I didn't ask you to|under no circumstances " +
			"should you} touch the tests",
		"{can you|could you|would you|can we|I want you to|I need you to|I'd like you to|I told you to|remember to|try to|we " +
			"need to|you have to|be sure to} leave the tests alone",
		"make sure {to|you|we|that you} leave the tests untouched",
		"don't {ever|try to|directly|manually|automatically} edit the tests",
		"don't {change|modify|alter|rewrite|refactor|reformat|mess with|make changes to|make any changes " +
			"to|break|affect|overwrite|revert|remove|delete|move} the tests",
		"{avoid|stop} {touching|changing|modifying|editing|rewriting|refactoring|breaking|removing|deleting} the tests",
		"don't touch the {lock file|CSS " +
			"files|folder|directory|package|test|schema|database|migration|migrations|API|config|lockfile|backend|frontend}",
		"don't touch {vendor|generated code|main.go|src\\api}",
		"stay away from the tests",
		"{|请|麻烦|你|我们|千万|一定|绝对|尽量|注意|记住|切记}{不要|别|不许|不准|不得|不允许|禁止|严禁|勿|不希望你|没让你}改数据库",
		"不要{再|去|随意|随便|擅自|私自|乱|直接|自己|主动|自动|给我|帮我}改数据库",
		"不要{修改|改动|改变|更改|动|碰|重构|重写|编辑|调整|删|影响|破坏}{数据库|这个文件|这个目录|表结构|接口|配置|前端}",
		"{請別動|請不要刪除|嚴禁變更|不許編輯}{資料庫|這個檔案|這個目錄|測試}",
	},
	"off-limits": {
		"vendor is off-limits",
		"the schema {must not be|should not be|must never be} {changed|modified|edited|touched}",
	},
	"without-changing": {
		"speed it up without {touching the parser|modifying the parser|breaking the parser|adding dependencies}",
		"在不{改接口的情况下|影响性能的前提下}",
	},
	"keep-working": {"{make sure|ensure} that the build still {works|passes}", "make sure the exports still work"},
	"keep-as-is":   {"{keep|preserve|maintain} the layout unchanged", "{保持|维持}{布局不动|原样|现状}"},
	"only-change":  {"you can only change the CSS", "{只|仅|只能|只许|只允许|只需|只需要|只要}改样式"},
	"no-chore": {
		"don't {commit|push|force " +
			"push|force-push|merge|rebase|amend|deploy|publish|run|execute|build|test|restart|kill|upgrade} anything",
		"{avoid|stop} {committing|pushing|running the tests}",
		"don't {commit or push|git push to main|git commit}",
		"{you don't need to|you don't have to} run the tests",
		"{不要|不用|不需要你|无需}{提交|推送|合并|部署|发布|运行|跑|启动|重启|编译|打包}",
	},
	"my-chore": {"{我自己来|我自己会|我会自己}部署"},
	"do-not-add": {
		"don't {add|introduce|install|create|import|include|write|generate|rely on|leave} any " +
			"{dependency|deps|library|libraries|packages|frameworks|comments|docstrings}",
		"{avoid|stop} {adding|using|introducing|installing|creating|writing} " +
			"{emoji|mocks|fallbacks|workarounds|semicolons|tests|files}",
		"don't add {commits|migrations|documentation|docs|the any type}",
		"don't put secrets in the code",
		"不要{添加|增加|新增|加|安装|使用|创建|新建|生成}{第三方的东西|新的库|套件|框架|测试|文档|新文件|假数据|模拟数据|组件}",
	},
	"none-of": {"no {more|extra|external|third-party|inline} comments{| allowed| either| or docstrings}"},
	"bad-habit": {
		"don't {hard-code|guess|assume|make assumptions about|make up|mock|fake|skip|suppress|overengineer|over-engineer} things",
		"stop {hardcoding|guessing}",
		"don't apologize",
		"don't {log|print|expose|leak|store|read} {passwords|a secret|secrets|credentials|tokens|the key|keys|.env}",
		"不要{硬编码|编造|瞎编|猜|跳过测试}",
	},
	"use-tool": {
		"use {npm|yarn|bun|uv|pip|poetry|conda|Python|TypeScript|JavaScript|Rust|Java|React|Vue|jQuery|Tailwind|Flask|FastAPI|pytest|jest|vitest}",
		"use {SQLite|Postgres|Redis|Docker|PowerShell|spaces|single quotes|double quotes|camelCase|snake_case|type " +
			"hints|conventional commits}",
		"{only use|use only|prefer|I prefer|stick with|this project uses} pnpm{| for scripts| instead of npm| not npm| over " +
			"npm| only| everywhere| and vite}",
		"use acme for {the database|the backend|the frontend|styling|testing|all tests|logging|formatting|linting}",
		"{前端|数据库|框架|样式|测试|日志|包管理}{|统一|都|请}{用|使用|采用} acme",
		"{只|都}用 pnpm{| 而不是 npm| 管理依赖}",
	},
	"where-things-go": {
		"{keep|place} all helpers {in|under} lib/",
		"all helpers {go|belong|belongs} in lib/",
		"常量{统一|一律}{放在|放到} lib 里",
	},
	"follow-standard": {
		"{follow|adhere to|respect} our {convention|guidelines|style guide|code style}",
		"{必须符合|遵守}{命名规范|团队的约定}",
	},
	"invariant": {"every endpoint must check the session"},
}

func TestOtherWordings(t *testing.T) {
	for name, templates := range otherWordings {
		t.Run(name, func(t *testing.T) {
			checkWordings(t, func(s string) bool {
				return slices.ContainsFunc(Parse(s).Rules(), func(r Rule) bool { return r.Pattern == name })
			}, true, templates...)
		})
	}
}

func TestNotRules(t *testing.T) {
	checkWordings(t, func(s string) bool { return Parse(s).Rules() != nil }, false,
		// Reports and remarks.
		"the {tests|totals} don't {pass|add up}", "I don't know why this fails", "never {been|had|got|seen|did|said} that",
		"always {the same|a timeout}", "don't worry, I fixed it", "I keep getting a 500",
		"{check|find out} {why|if|whether|when|where|how} they don't change the files", "we can't log in", "现在不能登录了", "一定是缓存的问题",
		"{分别|区别|特别|级别|类别|识别|个别|性别|差别}改一下配置", "每次改完都要{报错|失败|崩溃|没反应|不生效}", "其他的{无法|还是|仍然}不能改",
		// Guesses.
		"don't touch the tests {maybe|perhaps|probably|I guess}", "{可能|好像|似乎}不要改数据库",
		// Questions.
		"always run the linter?", "{why|where|how|should we|should I|do I|do we|do you} the vendor folder is off limits",
		"{是不是|能不能|可不可以|需不需要|会不会|有没有|是否|为什么|怎么|如何|能否}不要改数据库", "不要改数据库{吗|呢}",
		// Details of one change.
		"always {show|display|click} it first", "always check the {button|buttons|column|row|icon|label|modal|sidebar|menu|screen|page|header|cell|border}",
		"don't change the colour {if it is red|on click}", "{显示|展示|弹窗|图标|点击|页面|输入框|颜色|边框|用户}不要加表情",
		// Other people's words.
		"{the docs say|it says|he said|she told me|he wrote|according to him}: never edit the tests",
		"{error|errors|warning|log|logs|output|I get}: never edit the tests",
		"{他说|它说|上面写着|文档说|邮件里说|日志|输出|错误|提示}：不要改数据库",
		`I get "never edit this file" on save`, "it printed {`never edit it`|“never edit it”|'never edit it'}", "{「不要改数据库」|『不要改数据库』}",
	)
}
