package grammar

import (
	"slices"
	"strings"
)

// What may follow an action. A ban counts only if all of its clause is
// understood, which is what keeps "don't push the button" from being one.
var (
	// These change nothing.
	tailWords = words{
		"yet", "just yet", "for now", "right now", "now", "for the moment", "at this point", "at this stage", "this time",
		"today", "again", "ever", "at all", "anymore", "any more", "either", "too", "please", "thanks", "yourself",
		"on your own", "by yourself", "for me", "manually", "by hand", "directly", "automatically", "here", "anywhere",
		"period", "whatsoever", "under any circumstances", "no matter what", "from now on", "going forward",
		"in the future", "afterwards", "after", "at the end", "when done", "when you are done", "when you finish",
		"when finished", "locally", "ok", "okay", "though", "tho", "lol", "btw", "allowed", "needed", "necessary",
		"in any way", "rn", "atm", "etc", "tonight", "this week", "this sprint", "in the background", "on my machine",
		"on my behalf", "behind my back", "at any point", "in the meantime", "before that", "before then", "until then",
		"else", "after every change", "after each change", "after every task", "after each task", "for this", "for that",
		"for it", "for any reason", "every time", "during this task", "on this machine", "on this box", "on this server",
		"on this branch", "on this one", "at this time", "in this step", "this round", "this turn", "from here",
		"了", "吧", "啊", "哈", "哦", "呀", "啦", "掉", "它", "操作", "本身", "就行", "即可", "就好", "谢谢", "一下",
	}
	thisWork = seq{
		words{"in", "for", "on", "to", "as part of", "during"}, words{"this", "the", "our", "my"},
		words{
			"repo", "repository", "project", "codebase", "session", "conversation", "task", "pr", "change", "fix", "ticket",
			"branch", "refactor", "monorepo", "one",
		},
	}
	// These start a reason or a new clause.
	tailOpenings = words{
		"because", "cause", "cuz", "bc", "since", "as", "so", "it is", "its", "it will", "it breaks", "they are", "they",
		"that is", "this is", "i", "we", "you", "just", "only", "and", "but", "or", "instead", "even", "while", "like",
		"such as", "otherwise", "there is", "last time",
		"之类", "等", "use", "let", "thats", "因为", "我", "只", "否则", "不然", "那是", "这是", "都", "或", "或者", "直接", "先", "也", "就",
		"来",
	}
	// These make a ban depend on something. It counts only if that is the user's word.
	conditionWords = words{
		"if", "when", "whenever", "unless", "until", "before", "after", "without", "except",
		"除非", "直到", "如果", "除了", "时", "的时候",
	}
	userConsent = either{
		seq{words{"until", "unless", "before", "except when", "except if", "if", "when", "after", "once"}, either{
			words{
				"i", "we", "told", "asked", "instructed", "approved", "explicitly", "specifically", "further notice",
				"you are told", "you are asked", "you hear", "you have my", "you get my", "you ask", "my", "the plan is",
			},
		}},
		seq{words{"without", "before"}, maybe{words{"first", "explicit", "explicitly", "prior", "getting", "an"}}, words{
			"asking", "checking", "confirming", "telling", "consulting", "talking", "discussing", "permission", "approval",
			"confirmation", "consent", "my", "me", "being asked", "being told", "showing me", "running it by",
		}},
		words{"除非我", "直到我", "等我", "除非经过", "除非得到"},
	}
	// These say that a ban will end with the user's word.
	holdWords = words{
		"yet", "for now", "right now", "for the moment", "at this point", "at this stage", "until", "before i", "before we",
		"first", "hold off",
		"先", "暂时", "暂不", "现在", "之前", "前", "急着", "着急", "等我", "目前",
	}
)

// isUnderstood reports whether the words after an action leave a ban that can be checked.
func isUnderstood(tail string) bool {
	for {
		if matches(userConsent, tail) {
			return true
		}
		rest, ok := (either{thisWork, tailWords}).cut(tail)
		if !ok {
			break
		}
		tail = rest
	}
	if next, ok := strings.CutPrefix(tail, ", "); ok {
		return matches(userConsent, next) || !(words{"unless", "until", "except", "除非", "除了", "直到"}).opens(next)
	}
	if tail == "" {
		return true
	}
	clause, _, _ := strings.Cut(tail, ",")
	_, after, conditional := words{"if", "unless", "until", "without"}.split(clause)
	if conditional && !(words{"even"}).opens(clause) {
		return matches(has{userConsent}, clause) || after == ""
	}
	// "To make them pass" gives a purpose, and "to a design" an object.
	return tailOpenings.opens(tail) || matches(seq{words{"to"}, wordTest(isPlainWord)}, tail)
}

// chineseOccasion says why or when, before the verb: 为了通过测试去, 每做完一步就.
var chineseOccasion = seq{
	words{"为了", "每", "因为"},
	either{inClause{words{"去", "而", "就", "都"}}, inClause{ahead{words{"引入", "安装", "新建", "新增", "修改", "删除"}}}},
}

// shortcut names an aim before the forbidden way to reach it: "don't fix it by editing the tests".
var shortcut = seq{
	words{"cheat", "cheating", "fix", "solve", "work around", "get around", "make", "get", "silence"},
	inClause{words{"by"}},
	ahead{wordTest(isGerund)},
}

// orderAdverbs may stand between a ban's cue and its verb.
var orderAdverbs = maybe{words{
	"ever", ", ever ,", ", ever", "keep", "start", "begin", "even", "try to", "try and", "attempt to", "go and", "go",
	"go ahead and", "be", "directly", "manually", "automatically", "actually", "should you", "you dare", "you", "bother",
	"fucking", "freaking", "randomly", "silently", "blindly", "accidentally", "auto", "yet", "please", "try",
	"under any circumstances", ", under any circumstances ,", "jump straight into", "jump into", "rush into", "rush to",
	"图省事", "另外", "单独", "顺便", "上来就", "一上来就", "通过", "靠",
	"再", "去", "随意", "随便", "擅自", "私自", "轻易", "乱", "直接", "自己", "自行", "主动", "自动", "手动", "手工",
	"给我", "帮我", "替我", "急着", "着急", "马上", "立即", "尝试", "试图", "先", "你", "实际", "真的", "顺手", "额外",
	"每次都", "每次", "老是", "总是", "自作主张", "偷偷", "在本地", "本地", "在后台", "后台", "到处",
}, chineseOccasion, shortcut}

// cutAction takes one thing that can be forbidden or allowed. Of the readings
// that fit, it takes the longest.
func (r *banReader) cutAction(s string) (found []Ban, rest string) {
	rest = s
	afterAdverbs, _ := orderAdverbs.cut(s)
	readings := []func(string) ([]Ban, string){
		cutChore, r.cutFileAction, r.cutCommandAction, r.cutChineseAction, r.cutActionOnThing, r.cutNamedPackage,
	}
	for _, start := range slices.Compact([]string{s, afterAdverbs}) {
		for _, cut := range readings {
			reading, after := cut(start)
			// Of two that are as long, the one with an object says more.
			isBetter := len(after) < len(rest) || (len(after) == len(rest) && len(found) > 0 && found[0].IsOnAllEdits())
			if len(reading) > 0 && isBetter {
				found = reading
				rest = after
			}
		}
	}
	return found, rest
}

// These join actions that are all forbidden.
var alternatives = words{"or", "nor", "或", "或者", "和", "以及"}

// cutActions takes a list of actions, such as "commit, push or deploy".
func (r *banReader) cutActions(s string) (found []Ban, rest string) {
	found, rest = r.cutAction(s)
	if shared, after := r.cutSharedObject(s); len(shared) > 0 && len(after) < len(rest) {
		found = appendNew(shared, found...)
		rest = after
	}
	for len(found) > 0 {
		next := listJoiners.skip(rest)
		more, after := r.cutAction(next)
		if len(more) == 0 && next != rest { // "run the linter or the tests"
			verb, _ := orderAdverbs.cut(s)
			more, after = cutChore(firstWord(verb) + " " + next)
		}
		if len(more) == 0 || !isUnderstood(after) {
			break
		}
		// "Don't commit and push" forbids both, but "don't commit and run the tests" does not.
		bothGit := found[len(found)-1].Act.inGit() && more[0].Act.inGit()
		isList := matches(seq{maybe{words{","}}, alternatives}, rest) || (rest != next && alternatives.opens(after))
		if !bothGit && !isList {
			break
		}
		found = append(found, more...)
		rest = after
	}
	return found, rest
}

// readActions returns the actions that a key starts with, if what follows them is understood.
func (r *banReader) readActions(s string) []Ban {
	found, rest := r.cutActions(s)
	if !isUnderstood(rest) {
		return nil
	}
	return found
}

// cutChineseAction takes an action whose object comes before its verb, as in
// 把 a.go 删掉, 在根目录下新建文件 or 往 main 上推.
func (r *banReader) cutChineseAction(s string) (found []Ban, rest string) {
	object, ok := (words{"把", "将", "对", "在", "往", "向", "给"}).cut(s)
	if !ok {
		return nil, s
	}
	if branches, verb := cutBranches(object); len(branches) > 0 {
		verb, _ = orderAdverbs.cut(verb)
		found, rest = cutChore(verb)
		if len(found) == 1 && found[0].Act.onBranches() {
			return []Ban{{Act: found[0].Act, Objects: branches}}, rest
		}
	}
	if verb, _ := work.cut(object); verb != object {
		if found, rest := cutChore(verb); len(found) > 0 && found[0].Act.onBranches() {
			return found, rest
		}
	}
	return r.cutFrontedFiles(object, maybe{})
}

// cutFrontedFiles takes files, then the words between, then what is done to the files.
func (r *banReader) cutFrontedFiles(s string, between pattern) (found []Ban, rest string) {
	var set fileSet
	except, verb, ok := r.cutAllBut(s)
	if !ok {
		set, verb, ok = r.cutFiles(s)
	}
	verb, joined := between.cut(verb)
	if !ok || !joined {
		return nil, s
	}
	verb, _ = maybe{orderAdverbs, words{"做", "进行", "有", "任何", "被", "给", "一起"}}.cut(verb)
	acts, rest := cutFileVerbs(verb)
	// The verb may have an object too: 在 docs 下新建 md 文件.
	rest, _ = maybe{words{"临时", "调试", "测试脚本", "脚本"}}.cut(rest)
	if inner, after, ok := r.cutFile(rest); ok && len(set.paths)+len(except) > 0 {
		if len(inner.paths) == 1 && len(set.paths) > 0 {
			set.paths = []string{locate(inner.paths[0], set.paths[0])}
		}
		rest = after
	}
	rest, _ = maybe{words{"上去", "进去", "到 git", "到仓库"}}.cut(rest)
	return r.fileBans(acts, set, except), rest
}
