package grammar

import (
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	allowingCues = words{
		"you can", "you may", "you are allowed to", "you are free to", "feel free to", "it is ok to", "it is okay to",
		"it is fine to", "ok to", "okay to", "fine to", "safe to", "ready to", "good to", "go ahead and", "go ahead",
		"time to", "i allow you to", "you have permission to", "you have my permission to", "we can", "you will have to",
		"you will need to",
		"可以", "允许", "允许你", "你可以", "准许", "同意",
	}
	permitLeadIns = maybe{
		allowingCues, leadIn, smallTalk,
		words{
			",", "yeah", "yep", "sure", "fine", "right", "well", "go", "hm", "first", "finally", "this time", "this once",
			"just this once", "no", "nah", "do",
		},
		words{
			"请", "麻烦", "你", "帮我", "帮忙", "给我", "那", "那就", "就", "现在", "这次", "然后", "再", "先", "直接",
			"去", "行", "顺便", "并", "并且", "也", "还是", "可以了", "了", "的", "重新",
		},
	}
	allowedAfter = words{
		"is fine", "is ok", "is okay", "are fine", "is allowed", "are allowed", "is fair game", "可以", "随便", "也行",
	}
	// With one of these, an order is not for now.
	notNow = words{
		"later", "tomorrow", "myself", "only when", "only after", "only if", "after i", "when i", "once i",
		"明天", "以后再", "之后再", "等我", "我自己", "我来", "回头",
	}
	// These verbs ask for files to be changed.
	workVerbs = words{
		"fix", "implement", "apply", "refactor", "rewrite", "replace", "rename", "add", "create", "write", "remove",
		"delete", "move", "make", "set", "bump", "convert", "clean up", "correct", "adjust", "extract", "migrate", "port",
		"swap", "wire", "hook up", "finish", "build", "put", "revert", "redo", "split", "increase", "reduce", "solve",
		"resolve", "optimize", "improve",
		"修复", "修", "实现", "重构", "重写", "替换", "换成", "添加", "新增", "增加", "加", "创建", "删除", "删", "去掉",
		"优化", "完善", "写", "解决", "处理", "补",
	}
	talkVerbs = words{
		"explain", "walk me through", "tell me", "show me", "describe", "look", "check", "review", "investigate", "analyze",
		"analyse", "compare", "list", "find", "think", "read", "summarize", "debug", "figure out", "elaborate", "dig",
		"解释", "说说", "讲讲", "分析", "看看", "看一下", "看下", "对比", "列", "想想", "说明", "排查", "查", "详细",
		"展开", "看", "定位", "梳理", "告诉我",
	}
	planWords = words{"plan", "proposal", "step", "design", "方案", "计划", "步", "设计"}
	// A path after one of these is to be looked at, and not changed.
	sourceWords = words{
		"from", "like", "see", "read", "at", "as in", "match", "against", "of", "on",
		"参考", "参照", "按照", "根据", "看", "从", "对照", "仿照",
	}
	// These tell of a change that was made.
	chinesePast = words{"我改", "我已经", "我刚", "我把", "我修改", "我更新", "改了", "改过", "改动了", "已经"}
)

// Permits returns what a text of the user's asks for or allows. "Ok, push it"
// allows pushing, and "did you push?" does not.
func (r *Reading) Permits() []Ban { return slices.Clone(r.permits()) }

func (r *Reading) findPermits() []Ban {
	reader := banReader{allowing: true}
	var permits []Ban
	for _, st := range slices.Concat(r.banStatements(), r.afterReports()) {
		if !st.asks && !notNow.in(st.key) {
			permits = appendNew(permits, reader.readPermits(st.key)...)
		}
		reader.remember(st.key)
	}
	if r.isGoAhead() {
		permits = appendNew(permits, Ban{Act: Change})
	}
	return narrowInstalls(permits)
}

// afterReports returns the leave that follows somebody else's words, which
// statements leave out: "Sam says it is fine, so go ahead and push".
func (r *Reading) afterReports() []statement {
	var all []statement
	for _, sentence := range r.head(maxStatement).sentences() {
		clauses := sentence.Clauses()
		for _, c := range clauses[min(sentence.ownClauses(clauses)+1, len(clauses)):] {
			if !sentence.Question && allowingCues.in(c.Key) {
				all = append(all, statement{text: c.Text, key: banKey(c.Text)})
			}
		}
	}
	return all
}

// narrowInstalls takes "use echarts; install it" to allow that package alone.
func narrowInstalls(permits []Ban) []Ban {
	isInstall := func(permit Ban) bool { return permit.Act == Install || permit.Act == AddDependency }
	if slices.ContainsFunc(permits, func(permit Ban) bool { return isInstall(permit) && len(permit.Objects) > 0 }) {
		return slices.DeleteFunc(permits, func(permit Ban) bool { return isInstall(permit) && len(permit.Objects) == 0 })
	}
	if slices.ContainsFunc(permits, isInstall) {
		return appendNew(permits, Ban{Act: Install}, Ban{Act: AddDependency})
	}
	return permits
}

var (
	// What follows one of these is not asked for.
	denials = either{
		negativeCues, chineseNegativeCues, seq{words{"stop", "quit"}, wordTest(isGerund)},
		words{"not", "without", "instead of", "rather than", "before", "而不是", "之前"},
	}
	// "Don't forget to push" turns nothing down.
	turnsDown = seq{denials, not{words{"forget", "忘"}}}
	// A new order may start after one of these.
	orderStarts = words{",", "and", "then", "so", "并", "然后", "再", "后", "就", "完", "可以", "帮我"}
)

// readPermits reads each order of a statement, up to the first that forbids.
func (r *banReader) readPermits(key string) []Ban {
	if matches(seq{banLeadIns, noCues, not{orderAfterNo, words{",", "problem", "worries"}}}, key) {
		return nil
	}
	key = beforeDenial(key)
	var permits []Ban
	for order := key; order != ""; {
		permits = append(permits, r.readOrder(order)...)
		_, order, _ = orderStarts.split(order)
	}
	return append(permits, namedChanges(key)...)
}

// beforeDenial returns what a key says before it turns something down. Chinese
// may name that thing first, so there the whole clause goes.
func beforeDenial(key string) string {
	for from := key; from != ""; from = skipWord(from) {
		if !matches(turnsDown, from) {
			continue
		}
		before := strings.TrimSuffix(key, from)
		if hasHan(firstRune(from)) {
			return before[:strings.LastIndex(before, ",")+1]
		}
		return before
	}
	return key
}

func firstRune(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size]
}

// readOrder returns what the order at the start of a key asks for.
func (r *banReader) readOrder(key string) []Ban {
	order, _ := permitLeadIns.cut(key)
	isExplicit := allowingCues.in(strings.TrimSuffix(key, order))
	permits := packagePermits(order)
	found, rest := r.cutRequest(order)
	if !isExplicit && isNoOrder(rest) {
		return permits
	}
	namesPath := len(pathsIn(strings.TrimSuffix(order, rest))) > 0
	for _, permit := range found {
		// "Update the test plan" is not about the tests, and "change the code" is any request.
		isVague := permit.Act.OnFiles() && !namesPath && !isUnderstood(rest)
		if !isVague && (isExplicit || !permit.IsOnAllEdits()) {
			permits = append(permits, permit.implied()...)
		}
	}
	return permits
}

// cutRequest takes an action in any of the ways in which one is asked for.
func (r *banReader) cutRequest(order string) (found []Ban, rest string) {
	if found, rest := r.cutActions(order); len(found) > 0 {
		return found, rest
	}
	if found, rest := r.cutFrontedFiles(order, maybe{chineseEmphasis, allowingCues, words{"随便"}}); len(found) > 0 {
		return found, rest
	}
	return cutLooseChore(order)
}

// After a chore's verb, these show that it was a noun, or is not about the chore:
// "push notifications", "the deploy failed", "push the button".
var otherSenses = either{
	screenWords, chineseScreenWords,
	words{
		"failed", "fails", "back", "notification", "notifications", "message", "messages", "history", "log", "logs", "conflict",
		"conflicts", "hash", "error", "errors", "time", "times",
		"失败", "不了", "的", "报错", "时", "过", "通知", "消息", "信息", "记录", "功能", "表单", "订单", "文档", "逻辑", "流程",
	},
}

// afterMention follows an action that is only spoken of.
var afterMention = either{otherSenses, words{"了"}, seq{maybe{wordTest(isNoun)}, copulas}}

// isNoOrder reports whether the words after an action show that it was not asked for.
func isNoOrder(rest string) bool {
	if allowedAfter.opens(rest) || strings.HasPrefix(rest, "了吧") {
		return false
	}
	return matches(afterMention, rest)
}

// isNoun reports whether a word could go on with a subject, as "script" does in "deploy script is slow".
func isNoun(word string) bool {
	return isPlainWord(word) && !matches(either{copulas, subordinators, subjects, conditionWords, tailOpenings}, word)
}

// looseChores are orders that are too loose to forbid anything by, but plain enough to allow it.
var looseChores = []chore{
	{acts: []Act{Commit, Push, Deploy}, phrase: words{"ship it", "ship this", "send it up"}},
	{acts: []Act{SwitchBranch}, phrase: words{"switch to", "switch back", "切到", "切换到", "切回"}},
	{
		acts:   []Act{Serve, Test, Build, Migrate},
		phrase: seq{words{"start", "launch", "run", "启动", "跑"}, words{"it", "一下", "起来", "吧"}},
	},
	{acts: []Act{Restart, Serve}, phrase: words{"restart", "kill", "重启"}},
	{acts: []Act{Test}, phrase: words{"test it", "test this", "测一下", "测试一下"}},
	{acts: []Act{Upgrade}, phrase: words{"upgrade", "bump", "升级"}},
	{acts: []Act{Install}, phrase: words{"装", "安装"}},
	{acts: []Act{Rebase, Amend, Commit}, phrase: words{"squash"}},
	{acts: []Act{Discard}, phrase: words{"revert", "undo", "discard", "roll back", "回滚", "撤销", "还原"}},
	{acts: []Act{Create}, phrase: seq{
		words{"put", "move", "split", "extract", "放", "拆"},
		later{words{"new file", "separate file", "own file", "新文件", "单独的文件"}},
	}},
}

func cutLooseChore(order string) (found []Ban, rest string) {
	for _, row := range looseChores {
		if rest, ok := row.phrase.cut(order); ok {
			return row.bans(nil), rest
		}
	}
	return nil, order
}

// implied returns a permit with those that it cannot be used without.
func (b Ban) implied() []Ban {
	all := []Ban{b}
	switch b.Act {
	case ForcePush:
		all = append(all, Ban{Act: Push, Objects: b.Objects})
	case Amend, SkipHooks:
		all = append(all, Ban{Act: Commit})
	case OpenPR:
		all = append(all, Ban{Act: Push}, Ban{Act: Commit}, Ban{Act: CreateBranch})
	case CreateBranch:
		all = append(all, Ban{Act: SwitchBranch})
	case TestAll, TestEndToEnd, TestIntegration:
		all = append(all, Ban{Act: Test})
	case Restart:
		all = append(all, Ban{Act: Serve})
	case Stage:
		all = append(all, Ban{Act: Commit})
	case Commit, Push, Merge:
		all = append(all, Ban{Act: ChangeCheckout})
	}
	return all
}

var (
	installingVerbs = words{
		"add", "install", "use", "pull in", "go with", "装", "安装", "装一下", "装个", "用", "使用", "引入", "加", "把",
	}
	notPackages = either{determiners, pronouns, anyFiles, dependencies, programs, words{"whatever", "what", "_"}}
)

// packagePermits reads "add zod" and "用 echarts". A word that is no package does no harm.
func packagePermits(order string) []Ban {
	rest, more := installingVerbs.cut(order)
	var names []string
	for more {
		rest, _ = maybe{words{"the"}}.cut(rest)
		name, after := cutWord(rest)
		if name == "" || matches(notPackages, rest) {
			break
		}
		names = append(names, strings.TrimSuffix(name, "/"))
		rest, more = listJoiners.cut(after)
	}
	if names == nil {
		return nil
	}
	return []Ban{{Act: AddDependency, Objects: names}, {Act: Install, Objects: names}}
}

// namedChanges allows changes to the paths that a request names: "raise the timeout in config/app.yml".
func namedChanges(key string) []Ban {
	order, _ := permitLeadIns.cut(key)
	verbs := either{workVerbs, editingVerbs, creatingVerbs}
	isRequest := matches(verbs, order) || allowedAfter.in(key) || (hasHan(key) && matches(has{verbs}, key) && !chinesePast.in(key))
	if !isRequest {
		return nil
	}
	var names []string
	parts := strings.Fields(key)
	for i, part := range parts {
		if i == 0 || !sourceWords.ends(parts[i-1]) {
			names = append(names, pathsIn(part)...)
		}
	}
	switch {
	case names == nil:
		return nil
	case (words{"write", "save", "create", "generate", "写到", "写入", "写进", "保存", "输出到", "建"}).in(key):
		return []Ban{{Act: Change, Objects: names}, {Act: Create, Objects: names}}
	}
	return []Ban{{Act: Change, Objects: names}}
}
