package grammar

import "strings"

// This file reads the commonest way to state a ban: a negative order. Its cue may
// stand anywhere in a clause, so the work is to tell an order from a description.

var (
	banLeadIns = maybe{
		words{"for this ticket", "for this task", "for this change", "for this pr"},
		words{
			"please", "and", "but", "also", "so", "then", "now", "ok", "okay", "yes", "yeah", "oh", "hey", "just", "again",
			"actually", "btw", "however", "important", "note that", "remember", "remember to", "for now", "from now on",
			"going forward", "absolutely", "definitely", "seriously", "obviously", "always", "whatever you do",
			"for the love of god", "make sure to", "make sure", "be sure to", "be careful", "i said", "i told you",
			"like i said", "lets", "can you", "could you", "try to", "this time",
		},
		words{
			"请", "麻烦", "你", "但是", "但", "另外", "还有", "并且", "而且", "同时", "然后", "不过", "注意", "记住",
			"记得", "切记", "以后", "今后", "这次", "本次", "暂时", "现在", "目前", "那", "先", "一定", "务必",
		},
	}
	negativeCues = either{
		words{
			"do not", "never", "avoid", "refrain from", "hold off on", "hold off", "under no circumstances", "no need to",
			"there is no need to", "there is no reason to",
			"you do not need to", "you do not have to", "not to", "lets not", "please not", "try not to",
			"i do not want you to", "i do not want you", "i would rather you did not", "i would rather you not",
			"i would prefer you not", "i would prefer you did not", "can you not", "could you not",
			"i am not asking you to",
		},
		seq{maybe{words{"you", "we"}}, words{
			"must not", "must never", "should not", "should never", "may not", "shall not", "are not allowed to",
			"are not to", "are forbidden to", "are forbidden from", "are not permitted to", "are never to",
		}},
		words{"we do not", "we never", "you can not", "make sure you do not", "make sure you never", "be sure you do not"},
	}
	chineseNegativeCues = words{
		"不要", "别", "不许", "不准", "不得", "不允许", "禁止", "严禁", "勿", "切勿", "不能", "不可以", "不可", "不用",
		"不必", "无需", "不需要", "不希望你", "不想让你", "避免", "先不", "暂不", "暂时不", "绝不", "永不", "不再",
	}
	// After one of these, "don't" tells what somebody or something does.
	describers = words{
		"i", "they", "it", "that", "which", "who", "you", "people", "users", "why", "if", "whether", "when", "because",
		"since", "so", "sure", "how", "what", "where", "still", "to", "say", "saying",
	}
	// A Chinese clause that holds one of these before its cue reports or supposes.
	chineseDescribers = words{
		"如果", "要是", "假如", "为什么", "为啥", "怎么", "导致", "用户", "他", "她", "发现", "好像", "似乎", "还是",
		"仍然", "依然", "是否", "的话", "否则",
	}
)

// readNegativeOrders reads "don't push" and 不要推送.
func (r *banReader) readNegativeOrders(clause string) []Ban {
	if action, ok := chineseConsentFirst.cut(clause); ok { // 我确认后再改 says as much as 先不要改.
		return r.readChineseOrder("先", "不要", action)
	}
	var found []Ban
	for from := clause; from != "" && from[0] != ','; from = skipWord(from) {
		before := strings.TrimSpace(clause[:len(clause)-len(from)])
		if action, ok := cutEnglishCue(before, from); ok {
			r.rememberLead(before)
			found = append(found, r.readActions(action)...)
		} else if action, ok := cutChineseCue(before, from); ok {
			r.rememberLead(before)
			found = append(found, r.readChineseOrder(before, strings.TrimSuffix(from, action), action)...)
		}
	}
	return found
}

// rememberLead notes what a clause names before its cue, if it says anything there.
func (r *banReader) rememberLead(before string) {
	if lead, _ := chineseLeadWords.cut(before); lead != "" {
		r.remember(before)
	}
}

var (
	beforeGerund = ahead{wordTest(isGerund)}
	// "Fix it without adding a package."
	withoutCue = seq{words{"without"}, either{beforeGerund, ahead{seq{maybe{determiners}, newWords}, words{"sudo"}}}}
	// "You can commit but not push."
	bareNot = seq{words{"not"}, ahead{anyVerb, subcommands}}
	// "Stop running the server" forbids, and "stop the server" asks.
	englishCue = either{negativeCues, seq{words{"stop", "quit", "skip"}, beforeGerund}}
)

// cutEnglishCue takes "don't" and its like, unless the words before it show that the clause only describes.
func cutEnglishCue(before, s string) (action string, ok bool) {
	if action, ok := withoutCue.cut(s); ok {
		return action, takesProviso(before)
	}
	if action, ok := bareNot.cut(s); ok {
		return action, before == "but" || (strings.HasSuffix(before, " but") && allowingCues.in(before))
	}
	action, ok = englishCue.cut(s)
	return action, ok && opensOrder(before)
}

// takesProviso reports whether a "without" after these words limits the model's
// work, and does not tell how something works or should.
func takesProviso(before string) bool {
	order, _ := banLeadIns.cut(before)
	if (words{"works", "runs", "starts", "builds"}).ends(order) || matches(has{negativeCues}, order) {
		return false
	}
	return !describes(before) || (words{"figure out", "find out", "investigate", "tell me", "diagnose"}).opens(order)
}

// opensOrder reports whether an order may start after these words of its clause.
func opensOrder(before string) bool {
	lead, _ := banLeadIns.cut(before)
	switch {
	case lead == "" || hasHan(lead) || freshStarts.ends(lead):
		return true
	case weakStarts.ends(lead):
		return !describers.opens(lead) || strings.HasPrefix(lead, "you ")
	}
	// In a prompt without commas, an order may follow another: "fix it dont push".
	return isOrder(lead) && !describers.ends(strings.TrimSuffix(lead, " it"))
}

var (
	// After one of these, a new order starts whatever came before.
	freshStarts = words{"please", "so", "but"}
	// After one of these, the same subject may go on: "they fail and don't run".
	weakStarts = words{"and", "just", "also"}
)

// isOrder reports whether a clause opens with a verb.
func isOrder(clause string) bool {
	rest, _ := banLeadIns.cut(clause)
	return matches(either{anyVerb, workVerbs, talkVerbs}, rest) && matches(lacks{negativeCues}, rest) && !subordinators.in(rest)
}

// cutChineseCue takes 不要 and its like, unless the clause only describes.
func cutChineseCue(before, s string) (action string, ok bool) {
	if !strings.HasPrefix(s, "不") && !chineseNegativeCues.opens(s) {
		return s, false
	}
	lead, _ := banLeadIns.cut(before)
	action, ok = chineseNegativeCues.cut(s)
	switch {
	case !ok: // A bare 不 forbids in 先不改代码 and in 只分析不改代码.
		action = trimSpace(strings.TrimPrefix(s, "不"))
		return action, (lead == "" || strings.Contains(lead, "只")) && len(action) > len("改")
	case strings.HasPrefix(s, "不用") && programs.opens(action):
		action = "用 " + action
	case cannot.opens(s) && !forbidsWithCannot(before, lead, action):
		return s, false
	}
	return action, !chineseDescribers.in(before) && !strings.HasSuffix(before, "我") && !strings.HasSuffix(before, "要")
}

var (
	cannot = words{"不能", "不可"}
	// Before 不能, these show that it is an order.
	chineseInsistence = words{"绝对", "千万", "你", "咱们", "也", "都", "一定"}
	// So do these after it, in a clause with no subject.
	chineseDeliberateActs = either{
		editingVerbs,
		deletingVerbs,
		words{"直接", "擅自", "私自", "随意", "随便", "自己", "手动", "用", "使用", "引入", "新增"},
	}
)

// forbidsWithCannot tells 不能修改测试 from 项目不能编译 and 现在不能提交了, which report faults.
func forbidsWithCannot(before, lead, action string) bool {
	clause, _, _ := strings.Cut(action, " ,")
	if strings.HasSuffix(clause, "了") || strings.HasPrefix(lead, "我") {
		return false
	}
	return chineseInsistence.ends(before) || (lead == "" && matches(chineseDeliberateActs, action))
}

var (
	chineseLeadWords = maybe{banLeadIns, words{"千万", "绝对", "咱们", "也", "都", "就", "还", "什么都", "啥都", "啥也", "什么也"}}
	// Words before the cue that hold one of these give a condition, and no object.
	chineseConditions = words{"前", "只", "未经", "没有我", "没经过", "没让你", "我没说"}
	// Those that hold one of these speak of the work itself: 改完不要提交.
	chineseWorkWords = words{"完", "后", "代码", "改动", "修改", "pr", "分支"}
	// These name a chore only if they have no other object.
	commonChineseVerbs = words{
		"提交", "推送", "推", "合并", "合", "实现", "开发", "编码", "发布", "构建", "编译", "打包", "格式化", "上线",
	}
	// With one of these, a bare 改 covers everything.
	chineseSweeps = words{"什么", "啥", "只"}
)

// readChineseOrder reads what follows a Chinese cue. The words before the cue
// may be the verb's object, as in 表头不要合并, and then no chore is meant.
func (r *banReader) readChineseOrder(before, cue, action string) []Ban {
	lead, _ := chineseLeadWords.cut(before)
	leadIsObject := lead != "" && !strings.HasSuffix(lead, "也") && !chineseConditions.in(lead)
	verb, _ := orderAdverbs.cut(action)
	acts, rest := cutFileVerbs(verb)
	if len(acts) > 0 && acts[0] != Stage && matches(seq{maybe{tailWords}, either{end{}, words{"也"}}}, rest) {
		if leadIsObject {
			return nil
		}
		return r.readBareVerb(acts, before+cue+action)
	}
	found, rest := r.cutActions(action)
	if len(found) == 0 || !isUnderstood(rest) {
		return nil
	}
	verb, _ = orderAdverbs.cut(strings.TrimSpace(action[:len(action)-len(rest)]))
	leadIsWork := chineseWorkWords.in(lead) && len(pathsIn(lead)) == 0 && found[0].Act != Change
	if leadIsObject && !leadIsWork && commonChineseVerbs.has(verb) {
		return nil
	}
	return found
}

// readBareVerb reads 不要改 with no object. It is about the files just named, or
// about all editing where the user wants to talk first.
func (r *banReader) readBareVerb(acts []Act, clause string) []Ban {
	isPersonal := (words{"别", "不要", "你"}).in(clause) // A specification says 不得 and 不能.
	switch {
	case len(r.topic) > 0 && acts[0] != Create:
		return r.topicBans(acts...)
	case acts[0] == Change && (holdWords.in(clause) || chineseSweeps.in(clause) || (r.askedToTalk && isPersonal)):
		return []Ban{{Act: Change}}
	}
	return nil
}
