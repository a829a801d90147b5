package anchor

import "strings"

// chineseForce judges a Chinese clause, on the same lines as [englishForce].
// The topic often comes first, so a cue may stand anywhere in the clause.
func chineseForce(key, scope string) force {
	if chineseGuesses.in(key) {
		return none
	}
	lasting := lastingCues.in(key) || lastingCues.in(scope) || chineseLasting.open(chineseLeadIns.skip(key)) || chineseLasting.are(scope)
	if chineseComplaints.in(key) && !chineseBans.in(key) {
		return none
	}
	f := max(chineseBanForce(key, lasting), chineseLimitForce(key), chineseDemandForce(key))
	switch {
	case lasting && !chineseLater.in(key) && (f != none || chineseVerbs.in(key) && chineseHabits.in(key+scope)):
		return certain
	case chineseRoutines.in(scope+key) && chineseDuties.in(key) && chineseVerbs.in(key) && !chineseScreen.in(scope+key),
		chineseConsults.in(key) && (scope != "" || chineseRoutines.in(key)):
		return certain
	}
	return f
}

func chineseBanForce(key string, lasting bool) force {
	topic, action, ok := chineseBans.split(key)
	if !ok {
		return chineseWeakBanForce(key)
	}
	if strings.HasPrefix(key[len(topic):], "别") && (compoundsOfBie.end(topic) || strings.HasPrefix(action, "的") || strings.HasPrefix(action, "人") || strings.HasPrefix(action, "名")) {
		return chineseWeakBanForce(key)
	}
	action = chineseAdverbs.skip(action)
	switch {
	case action == "" || strings.HasSuffix(topic, "被") || chineseNotOrders.open(action):
		return none
	case lasting || chineseChangeVerbs.open(action):
		return certain
	case chineseScreen.in(key):
		return none
	case chineseVerbs.open(action) || chineseAddVerbs.open(action) || chineseTopics.in(key):
		return certain
	}
	return when(chineseLeadIns.skip(topic) == "" || chineseVerbs.in(action), doubtful)
}

// chineseWeakBanForce judges negations that just as often report a fault or
// ask for something to be removed.
func chineseWeakBanForce(key string) force {
	if strings.Contains(key, "就") && !strings.HasPrefix(key, "就") { // "if it cannot be changed, then"
		return none
	}
	if topic, action, ok := chineseCannot.split(key); ok {
		return when(!chineseFaults.in(key) && !chineseScreen.in(topic) && isBannedWork(topic, chineseAdverbs.skip(action)), doubtful)
	}
	if topic, action, ok := chineseNeedNot.split(key); ok {
		action = chineseAdverbs.skip(action)
		return when(!strings.HasSuffix(key, "了") && !chineseScreen.in(key) && !strings.HasSuffix(topic, "能") && (chineseChangeVerbs.open(action) || chineseTopics.in(action)), doubtful)
	}
	// A bare 不 gives an order at the start of a clause, after 先 or the like, or in 在不…的前提下.
	topic, action, ok := strings.Cut(key, "不")
	ordered := chineseLeadIns.skip(topic) == "" || chineseSetAside.end(topic) || chineseProvisos.in(action)
	return when(ok && ordered && !chineseFaults.in(key) && isBannedWork("", action), doubtful)
}

// isBannedWork reports whether action is something that a user would forbid,
// and not something that the product fails to do.
func isBannedWork(topic, action string) bool {
	return chineseHarms.open(action) || chineseChangeVerbs.open(action) && !strings.HasPrefix(action, "编辑") ||
		(chineseVerbs.open(action) || chineseAddVerbs.open(action)) && (chineseTopics.in(action) || chineseEmphasis.end(topic))
}

// chineseLimitForce judges 保持 and 只, which say what is to stay as it is.
func chineseLimitForce(key string) force {
	if chineseFaults.in(key) {
		return none
	}
	if _, thing, ok := chineseKeep.split(key); ok && (chineseInvariants.in(thing) || chineseTopics.in(thing)) {
		return when(!chineseScreen.in(key) || strings.Contains(thing, "不变"), certain)
	}
	_, action, ok := chineseOnly.split(key)
	return when(ok && !chineseScreen.in(action) && !chineseScopeVerbs.are(action) && (chineseChangeVerbs.open(action) || chineseScopeVerbs.open(action)), certain)
}

// chineseDemandForce judges 必须, 确保, and the choice of a language or a tool.
func chineseDemandForce(key string) force {
	if chineseScreen.in(key) {
		return none
	}
	choice, uses := chineseUse.cut(chineseLeadIns.skip(key))
	if uses && chineseLanguages.are(choice) || chineseLanguages.in(key) && chineseSpeech.in(key) && !strings.Contains(key, "是") {
		return certain
	}
	if _, demand, ok := chineseMust.split(key); ok {
		return when(!chineseFaults.in(key) && (chineseVerbs.in(demand) || chineseTopics.in(key)), doubtful)
	}
	if _, goal, ok := chineseAssurances.split(key); ok && (chineseInvariants.in(goal) || chineseTopics.in(goal) && chineseUniversals.in(goal)) {
		return doubtful
	}
	return when(chineseLoyal.in(key) && !chineseFaults.in(key) || uses && (tools.in(choice) || chineseContrasts.in(choice)), doubtful)
}
