package anchor

import "strings"

// englishForce judges an English clause. A standing rule limits how the work is
// done, so its verb or topic is one of the trade. An order about what the
// product shows is carried out once, unless it is said to last.
func englishForce(key, scope string, contrasted bool) force {
	order := leadIns.skip(key)
	lasting := lastingCues.in(key) || lastingCues.in(scope) || routines.in(scope)
	order = leadIns.skip(lastingCues.skip(order))
	if order == "" || guesses.in(key) {
		return none
	}
	if limitsWork(order) {
		return certain
	}
	if action, ok := bans.cut(order); ok {
		return banForce(order, action, lasting)
	}
	if action, ok := strings.CutPrefix(order, "not "); ok && order != links.skip(key) { // "let's not", "you must not"
		action = strings.TrimPrefix(action, "to ")
		return when(isVerb(action), banForce(order, action, lasting))
	}
	if goal, ok := assurances.cut(order); ok {
		return assuranceForce(goal, lasting)
	}
	if lasting && (isVerb(order) || modals.in(order) || order != key && !subjects.open(order) && !finiteVerbs.in(order)) {
		return when(!onScreen(order) || lastingCues.in(key+" "+scope), certain)
	}
	return max(orderForce(order, contrasted), statementForce(links.skip(key)))
}

// banForce judges "don't", "never" and the like, followed by action.
func banForce(order, action string, lasting bool) force {
	action = intensifiers.skip(action)
	verb, _, _ := strings.Cut(action, " ")
	firm := lasting || firmCues.in(order)
	switch {
	case verb == "" || notOrders.open(action) || isInflected(verb) && strings.HasPrefix(order, "never"):
		return none
	case strings.HasPrefix(order, "stop") || strings.HasPrefix(order, "quit"):
		return when(strings.HasSuffix(verb, "ing") && !onScreen(action), doubtful)
	case strings.HasPrefix(order, "i ") || strings.HasPrefix(order, "we "): // a wish, which is often about the product
		return when(isChangeVerb(action) || (isWorkVerb(action) || topics.in(action)) && !onScreen(action), doubtful)
	case firm || isChangeVerb(action):
		return certain
	case onScreen(action):
		return none
	case isWorkVerb(action) || topics.in(action):
		return certain
	}
	return doubtful
}

// assuranceForce judges "make sure", followed by goal. Most goals are checked once.
func assuranceForce(goal string, lasting bool) force {
	goal = goalOpenings.skip(goal)
	if action, ok := bans.cut(goal); ok {
		return banForce(goal, action, lasting)
	}
	if lasting || firmCues.in(goal) || strings.HasPrefix(goal, "not ") {
		return certain
	}
	return max(orderForce(goal, false), when(!onScreen(goal) && (invariants.in(goal) || topics.in(goal) && universals.in(goal)), doubtful))
}

// orderForce judges a clause that opens with its verb.
func orderForce(order string, contrasted bool) force {
	if action, ok := strings.CutPrefix(order, "always "); ok {
		return when(!notOrders.open(action) && !isInflected(firstWord(action)) && !screenVerbs.open(action), certain)
	}
	if action, ok := strings.CutPrefix(order, "only "); ok {
		return when(isChangeVerb(action) || isWorkVerb(action) && !onScreen(action), when(!isInflected(firstWord(action)), certain))
	}
	if thing, ok := refusals.cut(order); ok {
		return when(isRefusal(thing), certain)
	}
	if thing, ok := keepVerbs.cut(order); ok {
		return keepForce(order, thing)
	}
	if loyalVerbs.open(order) {
		return certain
	}
	return when(isVerb(order), habitForce(order, contrasted))
}

// isRefusal reports whether "no thing" forbids the thing, and does not report its absence.
func isRefusal(thing string) bool {
	if forbiddenCues.end(thing) {
		return true
	}
	return (topics.in(thing) || allWork.end("no "+thing) && thing != "changes") && !finiteVerbs.in(thing) && !absences.in(thing) && strings.Count(thing, " ") < 8
}

func keepForce(order, thing string) force {
	switch {
	case thing == "" || strings.HasSuffix(firstWord(thing), "ing") && !keptGerunds.open(thing) || keepIdioms.open(thing):
		return none
	case invariants.in(thing):
		return certain
	case strings.HasPrefix(order, "leave") || onScreen(thing):
		return none
	}
	return doubtful
}

// habitForce judges a plain order, which is a rule if it picks a tool or a
// language, or sets a routine.
func habitForce(order string, contrasted bool) force {
	switch {
	case speakVerbs.open(order) && manners.in(order), consultVerbs.open(order) && conditions.in(order):
		return certain
	case onScreen(order):
		return none
	case routines.in(order):
		return certain
	case isWorkVerb(order) && (strings.HasSuffix(order, " only") || strings.HasPrefix(order[len(firstWord(order)):], " only ")):
		return certain
	case strings.HasPrefix(order, "follow "):
		return when(topics.in(order) || standards.in(order), certain)
	case !strings.HasPrefix(order, "use "):
		return none
	case contrasted || strings.Contains(order, " not ") || strings.Contains(order, " never "):
		return certain
	}
	return when(tools.in(order) || standards.in(order) || universals.in(order), doubtful)
}

// statementForce judges a clause that opens with its subject.
func statementForce(key string) force {
	if habit, ok := habits.cut(key); ok {
		return when(habit != "" && !onScreen(habit) && !notOrders.open(habit), doubtful)
	}
	if forbiddenCues.end(key) && !strings.HasSuffix(key, "only") && !errorWords.in(key) {
		return certain
	}
	if wish, ok := wishes.cut(key); ok {
		return when(preserving.in(wish) && !onScreen(wish), doubtful)
	}
	subject, demand, ok := modals.split(key)
	if !ok {
		return runOnForce(key)
	}
	must := strings.HasPrefix(strings.TrimSpace(key[len(subject):]), "must")
	action := strings.TrimPrefix(strings.TrimPrefix(demand, "not "), "be ")
	switch {
	case must && deductions.open(demand), errorWords.in(subject), subordinators.in(subject):
		return none
	case preserving.in(demand), strings.HasPrefix(demand, "not ") && isChangeVerb(action):
		return when(must || !onScreen(key), certain)
	case onScreen(key):
		return none
	case firmCues.open(demand):
		return certain
	case must:
		return doubtful
	}
	return when(topics.in(key) && (universals.in(subject) || strings.HasPrefix(demand, "not ") || strings.HasPrefix(demand, "only ")), doubtful)
}

// runOnForce finds a ban that follows an order with no pause between them.
func runOnForce(key string) force {
	before, action, ok := bans.split(key)
	return when(ok && isVerb(leadIns.skip(before)) && !subordinators.in(before) && !subjects.end(before) &&
		isChangeVerb(action) && strings.Contains(action, " ") && !strings.HasSuffix(firstWord(action), "ing"), doubtful)
}

// limitsWork reports whether s is like "without changing the API".
func limitsWork(s string) bool {
	action, ok := strings.CutPrefix(s, "without ")
	return ok && (isChangeVerb(action) || hasVerb(addVerbs, action) && topics.in(action) || strings.HasPrefix(action, "using "))
}

// onScreen reports whether s is about what the product shows.
func onScreen(s string) bool { return screenVerbs.in(s) || screenNouns.in(s) }

func isChangeVerb(s string) bool { return hasVerb(changeVerbs, s) || hasVerb(harmVerbs, s) }

func isWorkVerb(s string) bool {
	return isChangeVerb(s) || hasVerb(addVerbs, s) || hasVerb(workVerbs, s)
}

// isVerb reports whether s opens with a verb in the form that gives an order.
func isVerb(s string) bool {
	for _, verbs := range [...]cues{changeVerbs, harmVerbs, addVerbs, workVerbs, speakVerbs, consultVerbs, keepVerbs, screenVerbs, projectVerbs, taskVerbs, otherVerbs} {
		if verbs.open(s) {
			return true
		}
	}
	return false
}

// hasVerb reports whether s opens with one of the verbs, plain or in -ing or -ed.
func hasVerb(verbs cues, s string) bool {
	if verbs.open(s) {
		return true
	}
	word := firstWord(s)
	root := strings.TrimSuffix(strings.TrimSuffix(word, "ing"), "ed")
	return root != word && root != "" && (verbs.are(root) || verbs.are(root+"e") || verbs.are(root[:len(root)-1]))
}

// isInflected reports whether verb tells of something, as in "never loads".
func isInflected(verb string) bool {
	if isVerb(verb) {
		return false
	}
	return strings.HasSuffix(verb, "ed") || strings.HasSuffix(verb, "ing") || strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") || pastVerbs.are(verb)
}

func firstWord(s string) string {
	word, _, _ := strings.Cut(s, " ")
	return word
}
