package anchor

import "strings"

// chineseForce judges a Chinese clause, on the same lines as [englishForce].
// The topic often comes first, so a cue may stand anywhere in the clause.
func chineseForce(key, scope string) force {
	if chineseGuesses.in(key) {
		return none
	}
	if isChineseRoutine(key, scope) {
		return certain
	}
	lasting := lastingCues.in(scope+key) || chineseLasting.open(chineseLeadIns.skip(key)) || chineseLasting.open(scope)
	if topic, action, ok := splitChineseBan(key); ok {
		return max(chineseBanForce(topic, action, lasting), chineseLimitForce(key))
	}
	f := max(chineseWeakBanForce(key), chineseLimitForce(key))
	if chineseComplaints.in(key) {
		return f
	}
	// What is left has no strong cue, so any sign of a report or of the screen rules it out.
	if plain := chineseLeadIns.skip(key); !chineseScreen.in(plain) && !chineseFaults.in(withoutLookalikes(plain)) && !strings.HasPrefix(plain, "可以") {
		f = max(f, chineseChoiceForce(key), when(isChineseDemand(key) || isChineseMethod(plain), doubtful))
	}
	if lasting && !chineseLater.in(key) && (f != none || chineseVerbs.in(key) && chineseHabits.in(key+scope)) {
		return certain
	}
	return f
}

// withoutLookalikes blanks the words that would be misread as holding a cue.
func withoutLookalikes(key string) string {
	for _, word := range lookalikes {
		key = strings.ReplaceAll(key, word, "_")
	}
	return key
}

// isChineseReport reports whether s tells how things are. 目前暂时 only sets a time.
func isChineseReport(s string) bool {
	return chineseComplaints.in(s) || chineseFaults.in(s) && !strings.Contains(s, "暂")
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
	case lasting || chineseChangeVerbs.open(action) || chineseHarms.open(action) || chineseExcess.in(action):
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
		return when(!isChineseReport(topic) && !chineseScreen.in(topic) && (chineseEmphasis.end(topic) || isBannedWork(topic, action)), doubtful)
	}
	if topic, action, ok := chineseNeedNot.split(key); ok {
		return when(isWaivedWork(key, action) && (unaddressed(topic) || chineseTopics.in(topic) || strings.HasSuffix(key, "管")), doubtful)
	}
	// A bare 不 gives an order at the start of a clause, after 先 or the like,
	// in 在不…的前提下, or of what is already there.
	topic, action, _ := strings.Cut(key, "不")
	ordered := unaddressed(topic) || chineseSetAside.end(topic) || chineseProvisos.in(action) || chineseExisting.in(topic)
	return when(ordered && !isChineseReport(key) && isBannedWork("", action), doubtful)
}

// isWaivedWork reports whether key excuses the model from action, and does not
// ask for a part of the product to go.
func isWaivedWork(key, action string) bool {
	action = chineseAdverbs.skip(action)
	tool := strings.Contains(key, "用") && isName(chineseUse.skip(action)) // in 不用 redis, 用 is the verb
	return (tool || chineseChangeVerbs.open(action) || chineseHarms.open(action) || chineseChores.open(action) || chineseTopics.in(action)) && !chineseScreen.in(key)
}

// isBannedWork reports whether action is something that a user would forbid,
// and not something that the product fails to do, as in 不能删除 and 不能编辑.
func isBannedWork(topic, action string) bool {
	if action = chineseAdverbs.skip(action); chineseControls.open(action) {
		return chineseExisting.in(topic + action)
	}
	return chineseHarms.open(action) || chineseChangeVerbs.open(action) || nextSteps.are(action) ||
		(chineseVerbs.open(action) || chineseAddVerbs.open(action)) && chineseTopics.in(action)
}

// chineseLimitForce judges 保持 and 只, which say what is to stay as it is.
func chineseLimitForce(key string) force {
	if topic, thing, ok := chineseKeep.split(key); ok && (chineseInvariants.in(thing) || chineseTopics.in(thing) || chineseExisting.in(topic)) {
		return when(!isChineseReport(topic+thing) && (!chineseScreen.in(key) || strings.Contains(thing, "不变")), certain)
	}
	topic, action, ok := chineseOnly.split(key)
	if place, inside := strings.CutPrefix(action, "在"); inside { // 只在 src 下改
		_, action, _ = chinesePlaces.split(place)
		return when(unaddressed(topic) && (chineseChangeVerbs.open(action) || projectVerbs.open(action)), certain)
	}
	work := chineseChangeVerbs.open(action) || chineseScopeVerbs.open(action) && !chineseScopeVerbs.are(action) ||
		strings.HasPrefix(action, "你") || topic == "你" && ok // 我只要你…, 你只需要…
	return when(work && !isChineseReport(topic) && !chineseFaults.in(action) && !chineseScreen.in(key), certain)
}
