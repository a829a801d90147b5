package anchor

import "strings"

// isChineseRoutine reports whether key sets a duty for an occasion that comes
// round again, or holds work back until the user agrees.
func isChineseRoutine(key, scope string) bool {
	both := scope + key
	_, afterConsent, _ := chineseConsent.split(key)
	switch {
	case chineseScreen.in(both):
		return false
	case chineseOnlyThen.in(afterConsent): // 等我确认了再提交
		return !strings.HasSuffix(key, "再说")
	case chineseConsults.in(key): // 遇到报错就停下来
		return scope != "" || chineseRoutines.in(key)
	}
	duty := chineseDuties.in(key) && chineseRoutines.in(both) || chineseEachStep.in(both) && !chineseFaults.in(key)
	return duty && chineseVerbs.in(key) && !chineseComplaints.in(key)
}

// isChineseDemand reports whether key demands something of all the work, with
// 必须, 确保, 遵守, 要 or 尽量.
func isChineseDemand(key string) bool {
	if topic, demand, ok := chineseMust.split(key); ok {
		return topic != "我" && (chineseTopics.in(key) || unaddressed(topic) && !chineseDegrees.open(demand))
	}
	if _, goal, _ := chineseAssurances.split(key); chineseInvariants.in(goal) || chineseTopics.in(goal) && chineseUniversals.in(goal) {
		return true
	}
	if topic, standard, _ := chineseConform.split(key); chineseStandards.in(standard) {
		return !chineseDegrees.end(topic)
	}
	if topic, demand, ok := strings.Cut(key, "要"); ok && !compoundsOfYao.end(topic) && !strings.HasPrefix(demand, "求") {
		if chineseTopics.end(topic) && !chineseHarms.open(demand) || chineseQualities.in(demand) { // 代码要有注释, 要兼容旧版
			return true
		}
	}
	return chineseLoyal.in(key) || chineseMeasures.in(key) && (chineseVerbs.in(key) || chineseTopics.in(key))
}

// isChineseMethod reports whether an order says where things belong, what to
// build on, what to attend to, or what the user will do alone.
func isChineseMethod(order string) bool {
	_, uniformly, _ := chineseUniformly.split(order)
	_, base, _ := chineseBuildOn.split(order)
	_, chore, _ := chineseMyself.split(order)
	return chinesePlaceVerbs.open(uniformly) || chineseExisting.open(base) || chineseExisting.open(order) && chineseProvisos.in(order) ||
		chineseFocus.open(order) || chineseVerbs.open(chore)
}

// chineseChoiceForce judges the choice of a language or a tool.
func chineseChoiceForce(key string) force {
	topic, choice, _ := chineseUse.split(key)
	switch {
	case strings.Contains(key, "是") && !chineseContrasts.in(key), strings.Contains(key, "一下"): // what is, or one try
		return none
	case chineseLanguages.in(key) && chineseSpeech.in(key), chineseLanguages.open(choice) && (unaddressed(topic) || chineseTopics.in(topic)):
		return certain
	case unaddressed(topic): // 用 Go 实现
		return when(tools.in(choice) || chineseContrasts.in(choice) || isName(choice) && (!hasHan(choice) || chineseConcerns.in(choice) || projectVerbs.end(choice)), doubtful)
	}
	return when(tools.are(choice) || isName(choice) && chineseConcerns.end(topic), doubtful) // 后端用 Gin
}

// isName reports whether s opens in Latin letters, as the name of a tool does among Chinese.
func isName(s string) bool { return s != "" && isLetter(s[0]) }
