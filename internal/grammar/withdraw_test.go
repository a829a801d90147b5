package grammar

import (
	"slices"
	"testing"
)

func TestWithdrawn(t *testing.T) {
	for _, c := range []struct {
		rule        string
		ends, stays []string
	}{
		{
			rule: "don't add new dependencies",
			ends: []string{
				"{You can|you may|you are allowed to|we can|feel free to|it's ok to|it's okay to|it's fine to} add " +
					"dependencies{| now| again}",
				"{|ok |okay |yes |actually |but |so |and }you can{| also| just} install {libraries|deps|packages|a library|any " +
					"library|more libraries}{| if you need to| if you want}",
				"dependencies {are fine now|are allowed}", "adding a dependency is fine now",
				"{forget|ignore} what I said about dependencies",
				"{ignore|forget|drop} {the|my|that|this} no-dependencies {rule|restriction}",
				"the dependencies rule no longer applies",
			},
			stays: []string{
				"can you add dependencies now?", "you can add {lodash|dev dependencies}", "you can remove dependencies",
				"the dependencies are fine",
				"you can add dependencies{, but only this once| this time| later| after lunch}", "you can't add dependencies",
				"if I approve, you can add dependencies", "maybe you can add dependencies",
				"The README says you can add dependencies", "don't forget the dependencies rule",
			},
		},
		{
			rule:  "never modify the database schema",
			ends:  []string{"you can change the schema now"},
			stays: []string{"you can {read|delete|rename|move|remove} the schema", "you can change the {database|GraphQL schema}"},
		},
		{rule: "don't touch the tests {or|and|nor} the docs", stays: []string{"you can edit the docs now"}},
		{
			rule: "{leave vendor alone|vendor is off limits|never edit files under vendor/|don't edit the vendor folder}",
			ends: []string{"you can edit vendor now"},
		},
		{
			rule:  "never push to main{| unless I ask| without asking| without my ok| because it deploys| until Monday}",
			ends:  []string{"you can push to main now"},
			stays: []string{"you can push now", "you can push to dev", "never push to dev", "go ahead and push to main"},
		},
		{
			rule:  "always use tabs",
			ends:  []string{"always use spaces", "use spaces{, not| instead of} tabs", "{never use|stop using|avoid using} tabs"},
			stays: []string{"always use spaces in YAML", "don't use tabs yet"},
		},
		{
			rule:  "Use pnpm, not npm",
			ends:  []string{"use npm, not pnpm", "actually use {yarn|bun} instead"},
			stays: []string{"use uv, not pip"},
		},
		{rule: "use pip", ends: []string{"use {uv|poetry|conda}"}},
		{rule: "use jest", ends: []string{"use vitest"}},
		{rule: "use single quotes", ends: []string{"use double quotes"}},
		{rule: "use camelCase", ends: []string{"use snake_case"}},
		{rule: "use TypeScript", ends: []string{"use JavaScript"}},
		{rule: "answer in English", ends: []string{"answer in {Chinese|German|French|Spanish|Japanese}"}},
		{
			rule: "always run the tests before committing",
			ends: []string{
				"{you no longer need to|you no longer have to|you don't need to|you don't have to|no need to} run the tests " +
					"before committing",
			},
			stays: []string{"always run the linter before committing"},
		},
		{
			rule:  "{不要|不许|不准|不能|禁止|别}引入{新的|任何}依赖",
			ends:  []string{"{现在|你}{可以|允许}加依赖{了|吧}", "{取消|撤销|忽略}{|之前|刚才|关于}依赖的{限制|规则|那条规则}", "依赖的规则作废"},
			stays: []string{"可以引入依赖吗", "不可以引入依赖", "{这次|只|之后}可以加依赖", "可以删除依赖"},
		},
		{rule: "不要修改数据库", ends: []string{"数据库可以改了"}, stays: []string{"可以改数据了", "可以查询数据库了", "数据库可以了", "可以改数据库吗"}},
		{rule: "不要修改测试文件", ends: []string{"现在可以改测试了"}, stays: []string{"现在可以跑测试了"}},
		{rule: "必须写注释", ends: []string{"{不用再|不需要再}写注释了"}},
		{rule: "以后都用中文回答", ends: []string{"以后都用英文回答"}, stays: []string{"注释用英文"}},
	} {
		for _, rule := range wordings(c.rule) {
			t.Run(rule, func(t *testing.T) {
				withdraws := func(s string) bool { return Parse(s).Withdrawn([]string{rule}) != nil }
				checkWordings(t, withdraws, true, c.ends...)
				checkWordings(t, withdraws, false, c.stays...)
			})
		}
	}
}

func TestWithdrawnPicksAmongRules(t *testing.T) {
	rules := []string{"don't edit the tests", "never push to main", "always run the tests"}
	for prompt, want := range map[string][]int{
		"You can push to main now. You can edit the tests too.": {0, 1},
		"forget what I said about main":                         {1},
		"forget what I said about tests":                        nil, // It could mean either of two.
	} {
		if got := Parse(prompt).Withdrawn(rules); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", prompt, got, want)
		}
	}
}

func TestSameRule(t *testing.T) {
	same := func(s string) bool { return SameRule("Don't touch the tests.", s) }
	checkWordings(t, same, true, "please do not touch the tests!", "DONT TOUCH THE TESTS")
	checkWordings(t, same, false, "don't touch the test", "touch the tests", "don't touch the tests in api/")
	if !SameRule("請不要改測試。", "不要改测试") {
		t.Error("a rule in traditional Chinese differs from the same in simplified")
	}
}
