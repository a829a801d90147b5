package grammar

import (
	"slices"
	"strings"

	"kedge/internal/text"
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
		"explain", "tell me", "show me", "describe", "look", "check", "review", "investigate", "analyze", "analyse",
		"compare", "list", "find", "think", "read", "summarize", "debug", "figure out", "elaborate", "dig",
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
func Permits(s string) []Ban {
	r := banReader{allowing: true}
	var permits []Ban
	for _, st := range slices.Concat(banStatements(s), afterReports(s)) {
		if !st.asks && !notNow.in(st.key) {
			permits = appendNew(permits, r.readPermits(st.key)...)
		}
		r.remember(st.key)
	}
	if isGoAhead(s) {
		permits = appendNew(permits, Ban{Act: Change})
	}
	return narrowInstalls(permits)
}

// afterReports returns the leave that follows somebody else's words, which
// statements leave out: "Sam says it is fine, so go ahead and push".
func afterReports(s string) []statement {
	var all []statement
	for _, sentence := range Sentences(text.Head(s, maxStatement)) {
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

// readPermits reads each order of a statement, up to the first that forbids.
func (r *banReader) readPermits(key string) []Ban {
	for _, cue := range []pattern{negativeCues, chineseNegativeCues, seq{words{"stop", "quit"}, wordTest(isGerund)}, words{"not", "without", "instead of", "rather than", "before", "而不是", "之前"}} {
		if rest, ok := (later{cue}).cut(key); ok && !(words{"forget"}).opens(rest) {
			key = key[:len(key)-len(rest)]
			if cut := strings.LastIndex(key, ","); cut >= 0 || hasHan(key) {
				key = key[:max(cut, 0)]
			}
		}
	}
	if lead, _ := banLeadIns.cut(key); matches(seq{noCues, not{orderAfterNo, words{",", "problem", "worries"}}}, lead) {
		return nil
	}
	var permits []Ban
	for order := key; order != ""; {
		permits = append(permits, r.readOrder(order)...)
		_, order, _ = (words{",", "and", "then", "so", "并", "然后", "再", "后", "就", "完", "可以", "帮我"}).split(order)
	}
	return append(permits, namedChanges(key)...)
}

// readOrder returns what the order at the start of a key asks for.
func (r *banReader) readOrder(key string) []Ban {
	order, _ := permitLeadIns.cut(key)
	isExplicit := allowingCues.in(key[:len(key)-len(order)])
	permits := packagePermits(order)
	found, rest := r.cutActions(order)
	if len(found) == 0 {
		found, rest = r.cutFrontedFiles(order, seq{chineseEmphasis, maybe{allowingCues, words{"也", "随便"}}})
	}
	if len(found) == 0 {
		found, rest = cutLooseChore(order)
	}
	if object, ok := (words{"把"}).cut(order); ok && len(found) == 0 {
		object, _ = work.cut(object)
		found, rest = cutChore(object)
	}
	clause, _, _ := strings.Cut(rest, ",")
	isReport := matches(either{copulas, words{"failed", "fails", "了", "过", "失败", "不了", "的", "报错", "时"}}, rest) && !allowedAfter.opens(rest) && !strings.HasPrefix(rest, "了吧") && !isExplicit
	if isReport || screenWords.opens(clause) || chineseScreenWords.opens(clause) || (words{"back"}).opens(clause) {
		return permits
	}
	for _, permit := range found {
		// "Update the header" names no file, and "change the code" is any request.
		isVague := permit.Act.OnFiles() && !isUnderstood(rest) && len(pathsIn(order[:len(order)-len(rest)])) == 0
		isAnyEdit := permit.IsOnAllEdits() && !isExplicit
		if !isVague && !isAnyEdit {
			permits = append(permits, permit.implied()...)
		}
	}
	return permits
}

// cutLooseChore reads orders that are too loose to forbid anything by, but plain enough to allow it.
func cutLooseChore(order string) ([]Ban, string) {
	for _, row := range []struct {
		phrase pattern
		acts   []Act
	}{
		{words{"ship it", "ship this", "send it up"}, []Act{Commit, Push, Deploy}},
		{words{"switch to", "switch back", "切到", "切换到", "切回"}, []Act{SwitchBranch}},
		{seq{words{"start", "launch", "run", "启动", "跑"}, words{"it", "一下", "起来", "吧"}}, []Act{Serve, Test, Build, Migrate}},
		{words{"restart", "kill", "重启"}, []Act{Restart, Serve}},
		{words{"test it", "test this", "测一下", "测试一下"}, []Act{Test}},
		{words{"upgrade", "bump", "升级"}, []Act{Upgrade}},
		{words{"装", "安装"}, []Act{Install}},
		{
			seq{
				words{"put", "move", "split", "extract", "放", "拆"},
				later{words{"new file", "separate file", "own file", "新文件", "单独的文件"}},
			},
			[]Act{Create},
		},
		{words{"squash"}, []Act{Rebase, Amend, Commit}},
		{words{"revert", "undo", "discard", "roll back", "回滚", "撤销", "还原"}, []Act{Discard}},
	} {
		if rest, ok := row.phrase.cut(order); ok {
			var found []Ban
			for _, act := range row.acts {
				found = append(found, Ban{Act: act})
			}
			return found, rest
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

// packagePermits reads "add zod" and "用 echarts". A word that is no package does no harm.
func packagePermits(order string) []Ban {
	rest, ok := (words{"add", "install", "use", "pull in", "go with", "装", "安装", "装一下", "装个", "用", "使用", "引入", "加", "把"}).cut(order)
	var names []string
	for ok {
		rest, _ = maybe{words{"the"}}.cut(rest)
		name, after := cutWord(rest)
		if name == "" || name == "_" || matches(either{determiners, pronouns, anyFiles, dependencies, words{"whatever", "what"}}, rest) || programs.has(name) {
			break
		}
		names = append(names, strings.TrimSuffix(name, "/"))
		rest, ok = listJoiners.cut(after)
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
