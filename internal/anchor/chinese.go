package anchor

import "strings"

// chineseForce judges a Chinese clause, on the same lines as [englishForce].
// The topic often comes first, so a cue may stand anywhere in the clause.
func chineseForce(key, scope string) force {
	if chineseGuesses.in(key) {
		return none
	}
	lasting := lastingCues.in(key) || lastingCues.in(scope) || chineseLasting.open(chineseLeadIns.skip(key)) || chineseLasting.are(scope)
	if topic, action, ok := splitChineseBan(key); ok {
		return max(chineseBanForce(topic, action, lasting), chineseLimitForce(key))
	}
	f := max(chineseWeakBanForce(key), chineseLimitForce(key))
	if chineseComplaints.in(key) {
		return f
	}
	f = max(f, chineseDemandForce(key), chineseChoiceForce(key))
	if lasting && !chineseLater.in(key) && (f != none || chineseVerbs.in(key) && chineseHabits.in(key+scope)) || isChineseRoutine(key, scope) {
		return certain
	}
	return f
}

// isChineseQuestion reports whether key asks. The 能不能 in 功能不能 does not.
func isChineseQuestion(key string) bool {
	return chineseQuestions.in(strings.ReplaceAll(strings.ReplaceAll(key, "功能", ""), "性能", ""))
}

// isChineseRoutine reports whether key sets a duty for an occasion that comes round again.
func isChineseRoutine(key, scope string) bool {
	if chineseConsults.in(key) {
		return scope != "" || chineseRoutines.in(key)
	}
	duty := chineseDuties.in(key) || chineseEachStep.in(scope+key) && !chineseFaults.in(key)
	return duty && chineseRoutines.in(scope+key) && chineseVerbs.in(key) && !chineseScreen.in(scope+key)
}

// unaddressed reports whether the words before a cue name no topic, so that
// the cue is aimed at the model.
func unaddressed(topic string) bool { return chineseLeadIns.skip(topic) == "" || topic == "我" }

// splitChineseBan returns what stands before and after a word that forbids.
func splitChineseBan(key string) (topic, action string, ok bool) {
	if topic, action, ok = chineseBans.split(key); !ok {
		topic, action, ok = strings.Cut(key, "别")
		ok = ok && !compoundsOfBie.end(topic) && !wordsFromBie.open(action)
	}
	return topic, chineseAdverbs.skip(action), ok
}

func chineseBanForce(topic, action string, lasting bool) force {
	switch {
	case action == "" || strings.HasSuffix(topic, "被") || chineseNotOrders.open(action):
		return none
	case lasting || chineseChangeVerbs.open(action) || chineseHarms.open(action) || chineseAddVerbs.open(action) && chineseTopics.in(action):
		return certain
	case chineseScreen.in(topic + action):
		return none
	case chineseVerbs.open(action) || chineseAddVerbs.open(action) || chineseTopics.in(topic+action):
		return certain
	}
	return when(unaddressed(topic) || chineseVerbs.in(action), doubtful)
}

// chineseWeakBanForce judges negations that just as often report a fault, give
// a purpose or ask for something to be removed.
func chineseWeakBanForce(key string) force {
	if strings.Contains(key, "就") && !strings.HasPrefix(key, "就") || strings.HasSuffix(key, "了") { // a condition, or news
		return none
	}
	if topic, action, ok := chineseCannot.split(key); ok {
		return when(!isChineseReport(topic) && !chineseScreen.in(topic) && isBannedWork(topic, action), doubtful)
	}
	if topic, action, ok := chineseNeedNot.split(key); ok {
		return when(isWaivedWork(key, action) && (unaddressed(topic) || chineseTopics.in(topic)), doubtful)
	}
	// A bare 不 gives an order at the start of a clause, after 先 or the like,
	// in 在不…的前提下, or of what is already there.
	topic, action, ok := strings.Cut(key, "不")
	ordered := unaddressed(topic) || chineseSetAside.end(topic) || chineseProvisos.in(action) || chineseExisting.in(topic) && chineseChangeVerbs.are(action)
	return when(ok && ordered && !isChineseReport(key) && isBannedWork("", action), doubtful)
}

// isWaivedWork reports whether key excuses the model from action, and does not
// ask for a part of the product to go.
func isWaivedWork(key, action string) bool {
	action = chineseAdverbs.skip(action)
	tool := strings.HasPrefix(key, "不用") && action != "" && isLetter(action[0]) // here 用 is the verb
	return (tool || chineseChangeVerbs.open(action) || chineseChores.open(action) || chineseTopics.in(action)) && !chineseScreen.in(key)
}

// isChineseReport reports whether s tells how things are. 目前暂时 only sets a time.
func isChineseReport(s string) bool {
	return chineseComplaints.in(s) || chineseFaults.in(s) && !strings.Contains(s, "暂")
}

// isBannedWork reports whether action is something that a user would forbid,
// and not something that the product fails to do.
func isBannedWork(topic, action string) bool {
	action = chineseAdverbs.skip(action)
	return chineseHarms.open(action) && (!strings.HasPrefix(action, "删除") || chineseExisting.in(topic+action)) ||
		chineseChangeVerbs.open(action) && !strings.HasPrefix(action, "编辑") ||
		(chineseVerbs.open(action) || chineseAddVerbs.open(action)) && (chineseTopics.in(action) || chineseEmphasis.end(topic))
}

// chineseLimitForce judges 保持 and 只, which say what is to stay as it is.
func chineseLimitForce(key string) force {
	if _, thing, ok := chineseKeep.split(key); ok && (chineseInvariants.in(thing) || chineseTopics.in(thing)) {
		return when(!isChineseReport(key) && (!chineseScreen.in(key) || strings.Contains(thing, "不变")), certain)
	}
	topic, action, ok := chineseOnly.split(key)
	if place, inside := strings.CutPrefix(action, "在"); inside {
		_, action, _ = chinesePlaces.split(place)
		return when(unaddressed(topic) && (chineseChangeVerbs.open(action) || projectVerbs.open(action)), certain)
	}
	work := chineseChangeVerbs.open(action) || chineseScopeVerbs.open(action) && !chineseScopeVerbs.are(action)
	return when(ok && work && !isChineseReport(topic) && !chineseFaults.in(action) && !chineseScreen.in(key), certain)
}

// chineseDemandForce judges 必须, 确保, 尽量, and calls to meet a standard.
func chineseDemandForce(key string) force {
	if chineseScreen.in(key) || chineseFaults.in(key) {
		return none
	}
	if topic, demand, ok := chineseMust.split(key); ok {
		return when(chineseTopics.in(key) || strings.HasSuffix(topic, "你") || unaddressed(topic) && chineseVerbs.in(demand), doubtful)
	}
	if _, goal, ok := chineseAssurances.split(key); ok && (chineseInvariants.in(goal) || chineseTopics.in(goal) && chineseUniversals.in(goal)) {
		return doubtful
	}
	if topic, standard, ok := chineseConform.split(key); ok && chineseStandards.in(standard) {
		return when(!chineseDegrees.end(topic), doubtful)
	}
	brevity := chineseBrevity.in(key) && (chineseTopics.in(key) || chineseSpeech.in(key))
	effort := strings.Contains(key, "尽量") && (chineseVerbs.in(key) || chineseTopics.in(key))
	return when(brevity || effort || chineseLoyal.in(key) && !strings.HasPrefix(key, "可以"), doubtful)
}

// chineseChoiceForce judges the choice of a language or a tool.
func chineseChoiceForce(key string) force {
	topic, choice, uses := chineseUse.split(key)
	switch {
	case chineseScreen.in(key) || chineseFaults.in(key) || strings.Contains(key, "是") && !chineseContrasts.in(key):
		return none
	case chineseLanguages.in(key) && chineseSpeech.in(key), uses && (chineseLanguages.open(choice) && unaddressed(topic) || chineseLanguages.are(choice) && chineseTopics.in(topic)):
		return certain
	}
	return when(uses && (tools.are(choice) || unaddressed(topic) && (tools.in(choice) && !strings.HasPrefix(key, "帮") || chineseContrasts.in(choice))), doubtful)
}
