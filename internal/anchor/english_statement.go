package anchor

import "strings"

// statementForce judges a clause that opens with its subject.
func statementForce(key string) force {
	if habit, ok := habits.cut(key); ok { // "we use", "I prefer"
		return max(when(firmCues.in(key) && isWorkVerb(habit), certain), when(isCustom(habit), doubtful))
	}
	if wish, ok := wishes.cut(key); ok {
		return when(preserving.in(wish) && !aboutProduct(wish), doubtful)
	}
	if work, ok := plans.cut(key); ok { // "I'll deploy it myself", "we will keep the schema"
		return max(when(isVerb(work) && reservations.in(work), doubtful), when(keepVerbs.open(work), orderForce(work, false)))
	}
	if isVerdict(key) {
		return certain
	}
	if subject, _, ok := customs.split(key); ok {
		return when(isTopic(subject) && (universals.in(key) || contrasts.in(key)) && !errorWords.in(key), doubtful)
	}
	subject, demand, ok := modals.split(key)
	switch {
	case !ok || errorWords.in(subject) || subordinators.in(subject) || index(subject, "i") >= 0 || abilities.open(demand):
		return none
	case strings.Contains(key, "can not "+demand): // mostly a fault
		return when(hasVerb(harmVerbs, demand) || reliance.open(demand), doubtful)
	}
	return demandForce(key, subject, demand)
}

// isCustom reports whether what follows "we use" is a way of working, and not a remark.
func isCustom(habit string) bool {
	remark := habit == "" || aboutProduct(habit) || notOrders.open(habit) || pointers.open(habit) || pastVerbs.open(habit)
	return !remark && (isTopic(habit) || wordCount(habit) <= 5)
}

// isVerdict reports whether key rules on a thing, as in "singletons are not
// acceptable here" or "the rest stays".
func isVerdict(key string) bool {
	thing, ruling, _ := copulas.split(key)
	ruled := rulings.open(ruling) || rulings.end(ruling) || onlies.open(thing) && refusalEndings.open(ruling) ||
		theRest.open(key) && preserving.in(key)
	return ruled && !pointers.are(thing) && !errorWords.in(key) && !aboutProduct(thing)
}

// isBound reports whether what must be is a limit: "only", "under 40 lines", "simple".
func isBound(s string) bool { return limiters.open(s) || ceilings.open(s) || virtues.open(s) }

// demandForce judges a subject that must or should do what demand says.
func demandForce(key, subject, demand string) force {
	must := index(key, "must") >= 0
	action, negated := strings.CutPrefix(demand, "not ")
	action = intensifiers.skip(action)
	general := universals.in(subject) || negated || isBound(action)
	switch {
	case must && deductions.open(demand):
		return none
	case preserving.in(demand), (negated || exclusions.open(subject)) && isChangeVerb(action):
		return when(must || !aboutProduct(key), certain)
	case aboutProduct(key), strings.HasSuffix(key, " now"): // "the tests should pass now"
		return none
	case firmCues.open(demand): // "should never be empty" is a state of the product
		return when(isTopic(key) || isVerb(firmCues.skip(demand)) && !strings.Contains(demand, " be "), certain)
	case must:
		return when(general || isTopic(key) || isWorkVerb(action), doubtful)
	}
	return when(manners.in(demand) || conformity.in(demand) || general && (isTopic(key) || platforms.in(demand)), doubtful)
}
