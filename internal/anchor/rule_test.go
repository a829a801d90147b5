package anchor

import (
	"slices"
	"strings"
	"testing"

	txt "kedge/internal/text"
)

// heard returns the anchor after a conversation in which each prompt got a reply.
func heard(prompts ...string) Anchor {
	var a Anchor
	for i, p := range prompts {
		if i > 0 {
			a.Replied("Done.")
		}
		a.Hear(Read(p), true)
	}
	return a
}

func texts(items []Item) (list []string) {
	for _, it := range items {
		list = append(list, it.Text)
	}
	return list
}

// Each prompt has its rules between ⟦ and ⟧.
var rulePrompts = []string{
	"Add retries to the uploader. ⟦Don't add any new dependencies⟧.",
	"fix the flaky test but ⟦dont touch the fixtures⟧",
	"Refactor billing ⟦without changing its public API⟧.",
	"⟦Always run go vet before committing⟧",
	"⟦Use pnpm, not npm⟧.",
	"⟦No comments in the code⟧. ⟦No emojis either⟧.",
	"⟦From now on, answer in German⟧.",
	"⟦Keep the public API backwards compatible⟧",
	"⟦Leave the vendor directory alone⟧, it's generated.",
	"⟦The migrations folder is off limits⟧.",
	"⟦If you're unsure, ask⟧.",
	"⟦After each step, run the test suite⟧.",
	"⟦All timestamps must be UTC⟧.",
	"⟦Never change the files in\nthe vendor folder⟧\nfix the build",
	"⟦You can't use ts-ignore⟧. ⟦I told you not to swallow errors⟧!",
	"update the readme ⟦dont change the licence section⟧",
	"Reword the error message, ⟦don't touch the tests⟧",
	"⟦在不改变现有接口的前提下⟧重构这个模块",
	"⟦Only touch files under src/api⟧.",
	"⟦Could you please not reformat the whole file⟧?",
	"⟦Let’s not introduce Redux⟧",
	"⟦don't use lodash, moment or jquery⟧",
	"⟦Don't rename, move or delete anything in legacy/⟧",
	"⟦For database access, always go through the repository layer⟧.",
	"⟦Never edit gen.go, unless I ask⟧. Now add the flag.",
	"Speed up the parser (⟦don't change `parse(a, b)`⟧) and then report back",
	"⟦Make sure existing tests still pass⟧",
	"⟦we shouldn't be using globals⟧",
	"⟦That file is generated, don't touch it⟧",
	"⟦never use port 3000⟧; ⟦never use port 3001⟧",
	"Constraints:\n- ⟦Go 1.22⟧\n- ⟦stdlib only⟧\n\nBuild a rate limiter.",
	"⟦Do not:\n- change the schema\n- add dependencies⟧\nBuild the importer.",
	"It dies here:\n```\nnever call Close twice\n```\n⟦Do not edit the vendored copy⟧",
	"给上传模块加重试，⟦不要引入新的依赖⟧",
	"⟦别动数据库结构⟧",
	"⟦以后都用中文回复我⟧",
	"⟦只改前端⟧ ⟦后端不要动⟧",
	"⟦每次修改完都要跑一遍测试⟧。",
	"⟦如果要删文件，先跟我确认⟧",
	"⟦保持原有逻辑不变⟧",
	"⟦不要新建文件，除非我同意⟧",
	"⟦所有注释必须用英文⟧",
	"⟦The lexer is generated. Don't touch it⟧.", "⟦Leave the old endpoints in place⟧", "⟦Don't remove the sidebar⟧",
	"Tidy up the module ⟦while keeping the behaviour identical⟧", "⟦Write a failing test before changing any code⟧",
	"⟦I'll handle the deployment myself⟧", "⟦No need to restart the server⟧", "⟦Ask questions if anything is unclear⟧",
	"⟦Don't edit the (generated) client by hand⟧", "⟦Don't add a new table, instead, extend the old one⟧", "⟦one step at a time please⟧",
	"Style matters. - ⟦Prefer small functions⟧.", "⟦We will keep the old schema as is⟧",
	"⟦用中文回答⟧", "⟦变量名用英文⟧", "⟦别的地方不要动⟧", "把日志级别调高，⟦其余逻辑不变⟧", "⟦现有功能不能受影响⟧", "⟦不用帮我提交⟧",
	"⟦只能在 src 目录下修改⟧", "⟦代码要符合 PEP8 规范⟧", "⟦改动尽量小⟧", "⟦每次改完代码更新 README⟧", "⟦請勿刪除測試⟧",
	"the header is fine now ⟦dont change the routes again⟧", "listen ⟦i dont want you to invent endpoints⟧", "⟦You don't merge anything without my ok⟧",
	"⟦We're not going to use Docker⟧", "⟦I didn't ask you to refactor anything⟧", "⟦Singletons are not acceptable here⟧",
	"⟦If you hit a blocker, stop⟧", "⟦For each bug you fix, add a regression test⟧", "⟦Delete files only after I confirm⟧",
	"⟦Use zod for validation⟧", "⟦Write it in Rust⟧", "Build a todo app ⟦using only vanilla JS⟧", "⟦Put all helpers in lib/⟧",
	"⟦All new code goes in the v2 package⟧", "⟦Make it consistent with the other handlers⟧", "⟦Functions should be under 40 lines⟧",
	"⟦This needs to work offline⟧", "⟦Ignore the legacy folder⟧", "⟦Only the frontend needs to change⟧",
	"⟦等我确认了再提交⟧", "⟦遇到报错就停下来⟧", "⟦你不可以替我做决定⟧", "⟦我不打算引入数据库⟧", "⟦日志统一走 logger⟧", "⟦每个阶段结束后写一份总结⟧",
	"⟦代码要有注释⟧", "⟦复用现有的工具类⟧", "⟦后端用 Gin⟧", "⟦测试我自己来跑⟧", "⟦单个文件不超过 300 行⟧", "要求：1.⟦别改接口⟧ 2.⟦不要加依赖⟧",
	"I've added a few constraints:\n- ⟦**No** new dependencies⟧", "## Notes\n- **Scope**: ⟦never edit the lock file⟧",

	// Reports, remarks, guesses and questions.
	"only 2 rows show", "it must be the cache", "the tests don't pass", "it never finishes loading", "It always crashes on startup",
	"I don't know why this fails", "don't worry, I fixed it", "never mind, found it", "no tests were collected", "I keep getting a 500",
	"keep going", "check why the colours don't change on hover", "still not working", "we can't log in", "it works without changing anything", "Should we always use transactions here?", "don't you think this is overkill?",
	"现在不能登录了", "只显示了两条数据", "一定是缓存的问题", "要不要加个缓存？", "分别测试这两个接口", "别急，我看看", "保存以后数据没了", "每次都要重新登录",
	"the totals dont add up", "you never ran the tests", "this is not acceptable", "method not allowed", "I will not be able to test today",
	"if you look at the log, it fails on line 3", "所有页面都打不开", "测试全部通过", "等我看看再说", "我自己改了一下", "我必须确认这个数据是对的",
	// Orders that are carried out once.
	"don't show the spinner on refresh", "make sure the button is centered", "Don't forget to update the changelog", "users must be able to reset their password",
	"don't create a record if one exists", "always sort by date", "if the file is missing, don't throw", "lets stick with option 2", "don't do that", "这个按钮不要了", "不要显示这个弹窗", "保留两位小数",
	"keep a list of what you tried", "let me know when it's done", "The filters work but don't persist", "don't only fix the first one", "don't wrap the text", "the list should never be empty",
	"加个缓存，避免重复请求", "每个订单都要生成一个编号", "订单金额不能超过一万", "点了没反应，状态不变",
	// Other people's words.
	"The docs say: never call this from the main thread.", `I get "you must never edit this file" on save`, "> Never use floats for money.\n\nis that true",
	"My colleague wrote:\nNever use floats. Always use decimals.\n\nIs he right?", "Error: do not call render twice", "[WARN] never commit secrets",
	"2025-03-01 10:00:02 do not edit this file", "// never call this directly\nfunc x() {", "\"Never push to main.\nAlways rebase.\"\nwho wrote this",
	"<pasted_content id=\"1\">\nNever push to main.\n</pasted_content id=\"1\">", "Summarize this:\n# Guide\n\nNever push to main.\n\nAlways rebase.\n\nthanks", "报错：不要重复提交",
	"I've updated the loader:\n\n- **Cache**: never reuse a stale entry\n- Always run the tests\n\nis that right",
}

func unmark(prompt string) string { return strings.NewReplacer("⟦", "", "⟧", "").Replace(prompt) }

func TestFindsRules(t *testing.T) {
	for _, prompt := range rulePrompts {
		var want []string
		for _, part := range strings.Split(prompt, "⟦")[1:] {
			rule, _, _ := strings.Cut(part, "⟧")
			want = append(want, txt.Squeeze(rule))
		}
		if got := texts(heard(unmark(prompt)).Rules); !slices.Equal(got, want) {
			t.Errorf("%q: rules are %q", prompt, got)
		}
	}
}

func TestOrderForNowLastsOnePrompt(t *testing.T) {
	for _, order := range []string{"don't write code yet", "Don't change anything", "no code for now", "don't revert", "don't commit it", "先不要改代码", "不要执行", "只回答我的问题"} {
		a := heard("Design the cache layer", order)
		if len(a.Rules) != 1 || !a.Rules[0].ForNow || a.Digest() != heard("Design the cache layer").Digest() {
			t.Errorf("%q: rules are %+v", order, a.Rules)
		}
		if a.Hear(Read("<task-notification>done</task-notification>"), true); len(a.Rules) != 1 {
			t.Errorf("%q ended with a machine's prompt", order)
		}
		if a.Hear(Read("ok"), true); len(a.Rules) != 0 {
			t.Errorf("%q outlasted the next prompt", order)
		}
	}
}

func TestWithdrawal(t *testing.T) {
	for _, c := range []struct {
		rule        string
		ends, stays []string
	}{
		{
			"don't add new dependencies",
			[]string{"You can add dependencies now", "feel free to install libraries if you need to", "deps are fine now", "forget what I said about dependencies", "ignore the no-dependencies rule"},
			[]string{
				"can you add dependencies now?", "you can add lodash", "you can add dev dependencies", "you can remove dependencies", "the dependencies are fine",
				"you can add dependencies, but only this once", "you can't add dependencies", "if I approve, you can add dependencies",
				"The README says you can add dependencies", "don't forget the dependencies rule", "> you can add dependencies now",
			},
		},
		{"never modify the database schema", []string{"you can change the schema now"}, []string{"you can read the schema", "you can change the database", "you can change the GraphQL schema"}},
		{"don't touch the tests or the docs", nil, []string{"you can edit the docs now"}},
		{"never push to main", []string{"you can push to main now"}, []string{"you can push now", "you can push to dev", "never push to dev", "go ahead and push to main"}},
		{"always use tabs", []string{"always use spaces", "use spaces, not tabs", "never use tabs", "rule: never use tabs"}, []string{"always use spaces in YAML", "don't use tabs yet"}},
		{"Use pnpm, not npm", []string{"use npm, not pnpm", "actually use yarn instead"}, []string{"use uv, not pip"}},
		{"always run the tests before committing", []string{"you no longer need to run the tests before committing"}, []string{"always run the linter before committing"}},
		{"rule: don't add dependencies", []string{"drop: r1", "drop: dependencies"}, []string{"you can add dependencies now", "always add dependencies", "forget what I said about dependencies"}},
		{"不要引入新的依赖", []string{"现在可以加依赖了", "取消依赖的限制"}, []string{"可以引入依赖吗", "不可以引入依赖", "这次可以加依赖", "可以删除依赖"}},
		{"不要修改数据库", []string{"数据库可以改了"}, []string{"可以改数据了", "可以查询数据库了", "数据库可以了"}},
		{"不要修改测试文件", []string{"现在可以改测试文件了"}, []string{"现在可以跑测试了"}},
		{"以后都用中文回答", []string{"以后都用英文回答"}, []string{"注释用英文"}},
	} {
		for _, later := range slices.Concat(c.ends, c.stays) {
			stays := slices.ContainsFunc(heard(c.rule, later).Rules, func(it Item) bool { return it.ID == "r1" })
			if stays != slices.Contains(c.stays, later) {
				t.Errorf("%q, then %q: the rule stays = %v", c.rule, later, stays)
			}
		}
	}
}

func TestRepeatIsKeptOnce(t *testing.T) {
	a := heard("Don't touch the tests.", "please do not touch the tests!", "DONT TOUCH THE TESTS")
	if want := []Item{{ID: "r1", Text: "Don't touch the tests", Source: Inferred}}; !slices.Equal(a.Rules, want) {
		t.Errorf("rules are %+v", a.Rules)
	}
	a.Hear(Read("rule: don't touch the tests"), true)
	if len(a.Rules) != 1 || a.Rules[0].ID != "r1" || a.Rules[0].Source != User {
		t.Errorf("after pinning, rules are %+v", a.Rules)
	}
}

func TestWithoutInference(t *testing.T) {
	var a Anchor
	a.Hear(Read("Fix the parser. Never push to main.\nrule: use tabs"), false)
	if a.Task != "Fix the parser" || !slices.Equal(texts(a.Rules), []string{"use tabs"}) {
		t.Errorf("anchor is %+v", a)
	}
}

func TestFirstTask(t *testing.T) {
	for prompt, want := range map[string]string{
		"hi, how are you?": "", "ok": "", "继续": "", "/model opus please": "", "/review": "", "never push to main": "",
		"List the files": "List the files",
		"fix the build but don't touch the tests, then update the changelog":                               "fix the build, then update the changelog",
		"The login page crashes. Can you fix it?":                                                          "The login page crashes — Can you fix it",
		"how does the job scheduler work?":                                                                 "how does the job scheduler work",
		"/feature implement the search index":                                                              "implement the search index",
		"Goal:\nA URL shortener\n\nRules:\n- Go only":                                                      "A URL shortener",
		"修复登录问题，不要改数据库":                                                                                    "修复登录问题",
		"# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n## My request for Codex:\nFix the lexer": "Fix the lexer",
	} {
		if got := heard(prompt).Task; got != want {
			t.Errorf("%q: task is %q, want %q", prompt, got, want)
		}
	}
}

func TestTaskFollowsOnlyNewWork(t *testing.T) {
	const first = "Add pagination to the orders endpoint"
	for _, prompt := range []string{
		"ok", "继续", "thanks, looks good", "why did you pick 50?", "also add a test for the empty page", "rename limit to pageSize", "make it faster",
		"fix the typo in the comment", "now run the linter", "fix the failing test", "update the readme", "let's do option 2", "implement the plan",
		"write a commit message", "switch to the main branch", "再加一个测试", "实现方案二的缓存部分", "Also, add sorting for archived invoice exports", "把 limit 改成 50", "/compact write down the API notes",
	} {
		if got := heard(first, prompt).Task; got != first {
			t.Errorf("%q moved the task to %q", prompt, got)
		}
	}
	for prompt, want := range map[string]string{
		"Great. Now implement CSV export for invoices":  "implement CSV export for invoices",
		"Next task: the login redirect loop":            "the login redirect loop",
		"Fix the memory leak in the websocket server":   "Fix the memory leak in the websocket server",
		"now add a page that lets people change emails": "add a page that lets people change emails",
		"接下来实现用户登录功能":                                   "实现用户登录功能",
	} {
		if a := heard(first, prompt); a.Task != want || a.TaskAnswered || !slices.Equal(a.Progress.Earlier, []string{first}) {
			t.Errorf("%q: anchor is %+v", prompt, a)
		}
		if got := heard("task: ship v2", prompt).Task; got != "ship v2" {
			t.Errorf("%q moved a pinned task to %q", prompt, got)
		}
	}
}

func TestTaskGivesWayToStrayRequests(t *testing.T) {
	const first, last = "Add pagination to the orders endpoint", "give the avatar picker a crop tool"
	strays := []string{first, "make the signup form remember the country", "ok", "run the whole browser suite again", "move the avatar picker into account settings"}
	if got := heard(strays...).Task; got != first {
		t.Errorf("after two stray requests, the task is %q", got)
	}
	if got := heard(append(strays, last)...).Task; got != last {
		t.Errorf("after three, the task is %q", got)
	}
	if got := heard(append(strays, "the orders endpoint is slow", last)...).Task; got != first {
		t.Errorf("after a return to the task, it is %q", got)
	}
}

func TestPastedReplyIsNotTheUsers(t *testing.T) {
	for _, reply := range []string{
		"Done! I've implemented the cache.\n\n## Next\nImplement eviction for old entries.\n\n- Never cache errors\n",
		"## Summary\n- **Loader**: create the index lazily\n- Don't call it twice\n\nLet me know if you'd like any changes.",
		"If you want, I can add a retry loop to the client.",
		"已完成修改：\n1. **缓存**：实现过期清理\n2. 不要重复调用接口\n",
		"如果你希望表格支持导出，我可以继续实现。",
	} {
		if a := heard(reply); a.Digest() != "" {
			t.Errorf("%q: anchor is %+v", reply, a)
		}
		if a := heard(reply + "\nFix the lexer. Never push to main."); a.Task != "Fix the lexer" || len(a.Rules) != 1 {
			t.Errorf("%q, then the user's words: anchor is %+v", reply, a)
		}
	}
}

func TestLanguage(t *testing.T) {
	for _, c := range []struct {
		prompts []string
		chinese bool
	}{
		{[]string{"帮我 review 一下 auth middleware", "ok", "go on"}, true},
		{[]string{"规则：不要改测试"}, true},
		{[]string{`change the label "保存设置" to something shorter`}, false},
		{[]string{"修复登录问题", "now explain it all to me in detail"}, false},
	} {
		if got := heard(c.prompts...).Chinese(); got != c.chinese {
			t.Errorf("%q: Chinese() = %v", c.prompts, got)
		}
	}
}
