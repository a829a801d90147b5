package anchor

import "strings"

// englishForce judges an English clause, by the kind of construction that opens
// it. A standing rule limits how the work is done, so its verb or topic is one
// of the trade. An order about what the product shows is carried out once,
// unless it is said to last.
func englishForce(key, scope string, contrasted bool) force {
	order, scope := leadIns.skip(key), links.skip(scope)
	declared := lastingCues.open(order) || lastingCues.end(order) || lastingCues.open(scope)
	lasting := declared || isOccasion(scope)
	order = leadIns.skip(lastingCues.skip(order))
	if order == "" || guesses.in(key) {
		return none
	}
	if strings.HasPrefix(scope, "if ") && (stops.are(order) || consults(order+" "+scope)) {
		return certain // "if a test breaks, stop"
	}
	if action, ok := excuses.cut(order); ok {
		return waiverForce(action)
	}
	if action, ok := bans.cut(order); ok {
		return banForce(order, action, lasting)
	}
	if action, ok := strings.CutPrefix(order, "not "); ok { // "let's not", "you must not"
		return when(beforeNot.end(strings.TrimSuffix(key, " "+order)), banForce(order, action, lasting))
	}
	if goal, ok := assurances.cut(order); ok {
		return assuranceForce(goal, lasting)
	}
	if limitsWork(order) || lasting && isDirective(order) && (declared || !aboutProduct(order)) {
		return certain
	}
	return max(orderForce(order, contrasted), statementForce(links.skip(key)))
}

// isDirective reports whether s says what is to be, and not what is.
func isDirective(s string) bool {
	return isVerb(s) || modals.in(s) || !subjects.open(s) && !finiteVerbs.in(s) && !isScope(s)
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
	case aboutProduct(action) && index(action, "anything") < 0:
		return none
	case hasVerb(addVerbs, action) || isTopic(action):
		return certain
	}
	return when(isWorkVerb(action) || !strings.HasSuffix(verb, "ing"), doubtful)
}

// wishForce judges a ban that has a subject, as in "I don't want" and "we
// can't". These are as often about the product, or report a fault.
func wishForce(order, action string, firm bool) force {
	switch {
	case aboutProduct(action) && !isChangeVerb(action):
		return none
	case firm && isWorkVerb(action), strings.Contains(order, " you to "):
		return certain
	case shortfalls.in(order):
		return when(isChangeVerb(action) || hasVerb(addVerbs, action) || gates.in(action), doubtful)
	}
	return when(isWorkVerb(action) || isTopic(action), doubtful)
}

// waiverForce judges an action that the model is excused from.
func waiverForce(action string) force {
	return when((topics.in(action) || chores.open(action)) && !aboutProduct(action), doubtful)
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
	return when(!aboutProduct(goal) && (invariants.in(goal) || general || isWorkVerb(action)), doubtful)
}

// orderForce judges a clause that has no subject.
func orderForce(order string, contrasted bool) force {
	if action, ok := strings.CutPrefix(order, "always "); ok {
		return alwaysForce(leadIns.skip(action))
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
		return when(!pointers.open(choice) || isTopic(choice), certain)
	}
	if area, ok := focusVerbs.cut(order); ok {
		return when(isTopic(area) || concerns.in(area), doubtful)
	}
	if choice, ok := strings.CutPrefix(order, "using "); ok {
		return when(contrasted || onlies.open(choice), certain)
	}
	if isVerb(order) {
		return habitForce(order, contrasted)
	}
	return fragmentForce(order, contrasted)
}

func alwaysForce(action string) force {
	switch {
	case isInflected(firstWord(action)) || notOrders.open(action): // "always fails"
		return none
	case isWorkVerb(action) || isTopic(action):
		return certain
	}
	return when(!aboutProduct(action), doubtful)
}

// isRefusal reports whether "no thing" forbids the thing, and does not report its absence.
func isRefusal(thing string) bool {
	return refusalEndings.end(thing) || isTopic(thing) && !finiteVerbs.in(thing) && !absences.in(thing) && wordCount(thing) <= 8
}

func keepForce(order, thing string) force {
	switch {
	case strings.HasPrefix(thing, "going until"):
		return doubtful
	case thing == "" || strings.HasSuffix(firstWord(thing), "ing") && !keptGerunds.open(thing) || keepIdioms.open(thing):
		return none
	case strings.HasPrefix(order, "leave"):
		return when(invariants.in(thing) || leftAlone.in(thing), certain)
	case invariants.in(thing) || virtues.in(thing):
		return certain
	}
	return when(!aboutProduct(thing) && (isTopic(thing) || !pointers.open(thing)), doubtful)
}

// limitsWork reports whether s is like "without changing the API" or "while keeping it".
func limitsWork(s string) bool {
	if action, ok := strings.CutPrefix(s, "while "); ok {
		return hasVerb(keepVerbs, action) && !aboutProduct(action)
	}
	action, ok := strings.CutPrefix(s, "without ")
	return ok && (isChangeVerb(action) || hasVerb(addVerbs, action) && isTopic(action))
}
