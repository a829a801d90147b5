package anchor

import "strings"

// englishForce judges an English clause. A standing rule limits how the work is
// done, so its verb or topic is one of the trade. An order about what the
// product shows is carried out once, unless it is said to last.
func englishForce(key, scope string, contrasted bool) force {
	order := leadIns.skip(key)
	declared := lastingCues.open(order) || lastingCues.end(order) || lastingCues.are(links.skip(scope)) || strings.HasPrefix(scope, "for the rest of")
	lasting := declared || isRoutine(scope)
	order = leadIns.skip(lastingCues.skip(order))
	if order == "" || guesses.in(key) {
		return none
	}
	if action, ok := bans.cut(order); ok {
		return banForce(order, action, lasting)
	}
	if action, ok := strings.CutPrefix(order, "not "); ok { // "let's not", "you must not be using"
		action = strings.TrimPrefix(intensifiers.skip(action), "be ")
		lead := strings.TrimSpace(strings.TrimSuffix(key, order))
		return when(beforeNot.end(lead) && !strings.HasPrefix(action, "sure"), banForce(order, action, lasting))
	}
	if action, ok := excuses.cut(order); ok {
		return waiverForce(action)
	}
	if goal, ok := assurances.cut(order); ok {
		return assuranceForce(goal, lasting)
	}
	if limitsWork(order) || declared && isDirective(order) || lasting && isVerb(order) && !aboutProduct(order) {
		return certain
	}
	return max(orderForce(order, contrasted), statementForce(links.skip(key)))
}

// isDirective reports whether s says what is to be, and not what is.
func isDirective(s string) bool {
	return isVerb(s) || modals.in(s) || !subjects.open(s) && !finiteVerbs.in(s) && !isScope(s)
}

// isRoutine reports whether scope names an occasion that comes round again, as
// in "after each step" or "when writing tests".
func isRoutine(scope string) bool {
	work, ok := occasions.cut(links.skip(scope))
	return routines.in(scope) || ok && isWorkVerb(work) && !glances.open(work)
}

// banForce judges an order that opens with "don't", "never" or the like, and
// goes on with action.
func banForce(order, action string, lasting bool) force {
	action = intensifiers.skip(action)
	verb := firstWord(action)
	firm := lasting || firmCues.in(order)
	switch {
	case waivers.open(action):
		return waiverForce(waivers.skip(action))
	case verb == "" || notOrders.open(action) || isInflected(verb) && strings.Contains(order, "never "+verb):
		return none
	case stops.open(order):
		return when(strings.HasSuffix(verb, "ing") && !aboutProduct(action), doubtful)
	case subjects.open(order):
		return wishForce(order, action, firm)
	case firm || isChangeVerb(action) || removeVerbs.open(action) || addVerbs.open(action) && isTopic(action):
		return certain
	case aboutProduct(action):
		return none
	case hasVerb(addVerbs, action) || topics.in(action):
		return certain
	}
	return when(isWorkVerb(action) || !strings.HasSuffix(verb, "ing"), doubtful)
}

// waiverForce judges an action that the model is excused from.
func waiverForce(action string) force {
	return when((topics.in(action) || chores.open(action)) && !aboutProduct(action), doubtful)
}

// wishForce judges "I don't want" and "we don't", which are often about the product.
func wishForce(order, action string, firm bool) force {
	switch {
	case firm && isWorkVerb(action):
		return certain
	case strings.Contains(order, " can not "):
		return when(isChangeVerb(action) || hasVerb(addVerbs, action), doubtful)
	}
	return when(isChangeVerb(action) || (isWorkVerb(action) || strings.HasSuffix(order, "using "+action) || topics.in(action)) && !aboutProduct(action), doubtful)
}

// assuranceForce judges "make sure", followed by goal. Most goals are checked once.
func assuranceForce(goal string, lasting bool) force {
	goal = goalOpenings.skip(goal)
	if action, ok := bans.cut(goal); ok {
		return banForce(goal, action, lasting)
	}
	if lasting || firmCues.in(goal) || strings.HasPrefix(goal, "not ") || orderForce(goal, false) != none {
		return certain
	}
	general := universals.in(goal) && (topics.in(goal) || addVerbs.open(goal))
	_, action, _ := onlies.split(goal)
	return when(!aboutProduct(goal) && (invariants.in(goal) || general || isChangeVerb(action) || strings.HasPrefix(action, "fix")), doubtful)
}

// orderForce judges a clause that opens with its verb.
func orderForce(order string, contrasted bool) force {
	if action, ok := strings.CutPrefix(order, "always "); ok {
		return alwaysForce(action)
	}
	if action, ok := onlies.cut(order); ok {
		return when(isVerb(action), max(when(isChangeVerb(action), certain), when(isWorkVerb(action) && !aboutProduct(action), doubtful)))
	}
	if thing, ok := refusals.cut(order); ok {
		return when(isRefusal(thing), certain)
	}
	if thing, ok := keepVerbs.cut(order); ok {
		return keepForce(order, thing)
	}
	if choice, ok := loyalVerbs.cut(order); ok {
		return when(!pointers.open(choice), certain)
	}
	if isVerb(order) {
		return habitForce(order, contrasted)
	}
	if choice, ok := strings.CutPrefix(order, "using "); ok && contrasted { // after "you should be"
		return choiceForce(choice, contrasted)
	}
	return fragmentForce(order, contrasted)
}

// fragmentForce judges a clause that does not open with a verb: "tabs, not
// spaces", "minimal changes only", "when in doubt ask me".
func fragmentForce(s string, contrasted bool) force {
	if isScope(s) {
		return when((askVerbs.in(s) || consultVerbs.in(s)) && routines.in(s), certain)
	}
	terse := strings.Count(s, " ") < 6 && !finiteVerbs.in(s) && !subjects.in(s)
	return when(terse && (strings.Contains(s, " at a time") && !strings.HasPrefix(s, "one at") || contrasted && tools.in(s) || strings.HasSuffix(s, " only") && isTopic(s)), doubtful)
}

func alwaysForce(action string) force {
	switch {
	case isInflected(firstWord(action)) || screenVerbs.open(action):
		return none
	case isWorkVerb(action) || speakVerbs.open(action) || askVerbs.open(action) || consultVerbs.open(action) || keepVerbs.open(action) || followVerbs.open(action) || topics.in(action):
		return certain
	}
	return when(!notOrders.open(action) && !aboutProduct(action), doubtful)
}

// isRefusal reports whether "no thing" forbids the thing, and does not report its absence.
func isRefusal(thing string) bool {
	if forbiddenCues.end(thing) || strings.HasSuffix(thing, " please") {
		return true
	}
	return (isTopic(thing) || allWork.end("no "+thing)) && thing != "changes" && !finiteVerbs.in(thing) && !absences.in(thing) && strings.Count(thing, " ") < 8
}

func keepForce(order, thing string) force {
	switch {
	case thing == "" || strings.HasSuffix(firstWord(thing), "ing") && !keptGerunds.open(thing) || keepIdioms.open(thing):
		return none
	case strings.HasPrefix(order, "leave"):
		return when(invariants.in(thing) || leftAlone.in(thing), certain)
	case invariants.in(thing) || virtues.in(thing):
		return certain
	case aboutProduct(thing):
		return none
	}
	return when(isTopic(thing) || strings.Count(thing, " ") < 5 && !pointers.open(thing), doubtful)
}

// habitForce judges a plain order, which is a rule if it picks a tool or a
// language, or sets a routine.
func habitForce(order string, contrasted bool) force {
	switch {
	case speakVerbs.open(order) && manners.in(order), consultVerbs.open(order) && conditions.in(order),
		askVerbs.open(order) && (conditions.in(order) || occasions.in(order) || stateCues.in(order)):
		return certain
	case aboutProduct(order):
		return none
	case routines.in(order), limits.in(order), contrasted && (isChangeVerb(order) || strings.HasPrefix(order, "fix ")):
		return certain
	case isWorkVerb(order) && (strings.HasSuffix(order, " only") || strings.HasPrefix(order[len(firstWord(order)):], " only ")):
		return certain
	case followVerbs.open(order):
		return when(topics.in(order) || standards.in(order), certain)
	case isTopic(order) && setsMethod(order):
		return doubtful
	}
	choice, ok := strings.CutPrefix(order, "use ")
	return when(ok, choiceForce(choice, contrasted))
}

// setsMethod reports whether an order says which way, or in which sequence,
// work is done: "in Go and not in Bash", "before changing anything".
func setsMethod(order string) bool {
	_, later, _ := strings.Cut(order, " before ")
	return isWorkVerb(later) || (addVerbs.open(order) || strings.HasPrefix(order, "make ")) && strings.Contains(order, " and not ")
}

// choiceForce judges what follows "use".
func choiceForce(choice string, contrasted bool) force {
	switch {
	case strings.Contains(choice, " instead of ") || strings.Contains(choice, " rather than "):
		return when(isTopic(choice), doubtful)
	case contrasted || contrasts.in(choice):
		return certain
	}
	// "Use a" brings in something new, which is a change and not a habit.
	return when(tools.in(choice) || !strings.HasPrefix(choice, "a ") && (standards.in(choice) || universals.in(strings.TrimPrefix(choice, "all"))), doubtful)
}

// limitsWork reports whether s is like "without changing the API" or "while keeping it".
func limitsWork(s string) bool {
	if action, ok := strings.CutPrefix(s, "while "); ok {
		return hasVerb(keepVerbs, action) && !aboutProduct(action)
	}
	action, ok := strings.CutPrefix(s, "without ")
	return ok && (isChangeVerb(action) || hasVerb(addVerbs, action) && topics.in(action) || strings.HasPrefix(action, "using "))
}
