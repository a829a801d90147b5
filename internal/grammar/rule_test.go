package grammar

import (
	"slices"
	"strings"
	"testing"

	"kedge/internal/text"
)

// readExample returns an example's prompt, and the rules that ⟦ and ⟧ mark in it.
func readExample(example string) (prompt string, rules []string) {
	for _, part := range strings.Split(example, "⟦")[1:] {
		rule, _, _ := strings.Cut(part, "⟧")
		rules = append(rules, text.Squeeze(rule))
	}
	return strings.NewReplacer("⟦", "", "⟧", "").Replace(example), rules
}

func ruleTexts(rules []Rule) []string {
	var texts []string
	for _, rule := range rules {
		texts = append(texts, rule.Text)
	}
	return texts
}

func TestPatternsFindTheirExamples(t *testing.T) {
	for _, p := range slices.Concat(englishRules, chineseRules) {
		if len(p.examples) == 0 {
			t.Errorf("%s has no example", p.name)
		}
		for _, example := range p.examples {
			prompt, marked := readExample(example)
			want := Rule{Text: strings.TrimRight(prompt, "."), Pattern: p.name, Lasts: p.lasts}
			if marked != nil {
				want.Text = marked[0]
			}
			if got := Parse(prompt).Rules(); !slices.Equal(got, []Rule{want}) {
				t.Errorf("%q: got %v, want %v", prompt, got, want)
			}
			if !MayBeRule(prompt) {
				t.Errorf("%q is a rule, but MayBeRule says that it is none", prompt)
			}
		}
		for _, prompt := range p.counterExamples {
			if got := Parse(prompt).Rules(); got != nil {
				t.Errorf("%q, a counter-example of %s: got %v", prompt, p.name, got)
			}
		}
	}
}

func TestRulesAreWordForWord(t *testing.T) {
	for _, template := range []string{
		"⟦No comments in the code⟧. ⟦No emojis either⟧.",
		"⟦never use port 3000⟧; ⟦never use port 3001⟧",
		"fix it.⟦{Use pnpm|Do not push|Don't push|Never push to main|Always run the linter|Keep it compatible|Please don't push}⟧",
		"{and|but|also|so|then|oh|OK,|okay|btw} ⟦never push to main⟧",
		"{但是|但|另外，|还有|并且|而且|同时|然后|不过}⟦不要改数据库⟧",
		"fix it {and|but|so|then|also} ⟦{don't push|never push to main|always run the linter|only change the CSS|keep it " +
			"compatible|please don't push}⟧",
		"fix it and ⟦{avoid adding mocks|leave the tests alone|no new dependencies|just don't push|follow our conventions|from " +
			"now on use tabs}⟧",
		"fix the title ⟦{dont|don't|don’t|do not|never} change the tests⟧",
		"⟦Never change the files {in|under|of|for|with|and|or|in the|in a|in any}\nvendor⟧\nfix the build",
		"⟦Never change any of the generated protobuf bindings that live inside\nvendor⟧",
		"⟦Leave the vendor directory alone⟧, {it's generated|I mean it|thanks|fix the build}",
		"⟦never edit the tests, {unless I ask|except for typos|not even one of the new ones|or any of the other fixtures we " +
			"have|even if the old ones look wrong to you}⟧",
		"⟦不要改数据库，{除非我要求|除了索引|而是加缓存|包括索引|哪怕很慢|即使很慢|直到上线}⟧",
		"⟦{if it is slow|when it is slow|whenever it is slow|before a release|after a release|unless I ask|until Monday|for " +
			"SQL|in Go}, never use globals⟧",
		"⟦{如果很慢|对于旧表|除非很慢|除了索引|遇到旧表|上线时|上线的时候|上线前|上线后|能跑的话}，不要改数据库⟧",
		"{for example|in fact|after that}, ⟦never push to main⟧",
		"⟦That file is generated, don't touch {it|that|this|them}⟧",
		"⟦这是生成的，不要动它⟧",
		"Speed up the parser (⟦don't change `parse(a, b)`⟧) and then report back",
		"⟦never push to main (unless I ask)⟧",
		"⟦Don't edit the (generated) client by hand⟧",
		"⟦never use floats, e.g. for money⟧",
		"⟦never change what the log says⟧",
		"{I said|I already said|that said}: ⟦never push to main⟧",
		"要求：1.⟦别改接口⟧ 2.⟦不要加依赖⟧",
		"⟦只改前端⟧ ⟦后端不要动⟧",
		"{- |* |+ |• |1. |2) |3、|\ufeff}⟦never push to main⟧{|\r\n}",
		"**⟦never push to main⟧**",
		"- ⟦**No** new dependencies⟧",
		"{Constraints|Rules|Conventions|## Guidelines|约束|限制|规则|规范}:\n- ⟦Go 1.22⟧\n- ⟦stdlib only⟧\n\nBuild a rate limiter.",
		"{Business rules|Validation rules|业务规则|校验规则}:\n- a draw scores one point",
		"⟦{Do not|Never|Avoid|You must not|禁止|不要|严禁}:\n- change the schema\n- add dependencies⟧\nBuild the importer.",
	} {
		for _, example := range wordings(template) {
			prompt, want := readExample(example)
			if got := ruleTexts(Parse(prompt).Rules()); !slices.Equal(got, want) {
				t.Errorf("%q: got %q, want %q", prompt, got, want)
			}
		}
	}
}

func TestRuleSaysHowLongItLasts(t *testing.T) {
	for want, templates := range map[Duration][]string{
		Turn: {
			"don't push {yet|for now}", "for now, don't touch the tests", "don't commit it",
			"{先不要|先别|暂时不要|现在不要|现在别|这次别|本次不要}改数据库", "先只改前端",
		},
		Standing: {"only change the CSS {from now on|for the rest of this session}", "{后续都|之后都}不要改布局"},
	} {
		checkWordings(t, func(s string) bool {
			rules := Parse(s).Rules()
			return len(rules) == 1 && rules[0].Lasts == want
		}, true, templates...)
	}
}

func TestMayBeRule(t *testing.T) {
	checkWordings(t, MayBeRule, true,
		"the totals {don't|never|always|only|must|should|have to|will not} round", "it {has to|needs to} work offline",
		"{avoid|keep|leave|preserve|maintain|use|prefer|follow|ensure|remember|ignore|skip|reuse|stop|ask about|stick to|stay "+
			"with|make sure of} the old one",
		"a small change {without|instead of|rather than|before|until|unless|whenever|keeping|using|for every|for "+
			"each|consistent with} the other",
		"{let's not|try not to|you can't|you can|feel free to|better to|if we|if you} go there",
		"that is {not allowed|not acceptable|our convention|a rule}", "no singletons", "{we|you} aren't moving the parser", "这个版本不{改|加|部署}缓存", "one step at a time", "I'll see to that myself",
		"{不能|不可以|不用|不需要|不必|无需|不想|不希望|不打算|避免|必须|务必|一定要|都要|只|仅|尽量|优先|先|可以|记得|确保|每次|后续|完成后}这样写",
		"{保持|保留|使用|采用|统一|遵照|按照|复用|忽略|注意|记住|确认|要有|不超过}那个", "{布局不变|所有页面|我的要求|团队规范|中文就好}",
		"why is it on main? never mind, push after each commit",
	)
	checkWordings(t, MayBeRule, false, "fix the login page", "thanks!", "why does it never load?", "修复登录问题",
		`it printed "never again"`)
}

func TestAListedConstraintMayBeARule(t *testing.T) {
	var got []string
	for _, sentence := range Sentences("Build a limiter. It should be small.\nConstraints:\n- Go 1.22") {
		if sentence.MayBeRule() {
			got = append(got, sentence.Text)
		}
	}
	if !slices.Equal(got, []string{"It should be small.", "Go 1.22"}) {
		t.Errorf("got %q", got)
	}
}
