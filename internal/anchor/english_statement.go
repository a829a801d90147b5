package anchor

import "strings"

// statementForce judges a clause that opens with its subject.
func statementForce(key string) force {
	if habit, ok := habits.cut(key); ok {
		return customForce(key[:len(key)-len(habit)], habit)
	}
	if forbiddenCues.end(key) && !errorWords.in(key) || theRest.open(key) && preserving.in(key) {
		return certain
	}
	if wish, ok := wishes.cut(key); ok {
		return when(preserving.in(wish) && !aboutProduct(wish), doubtful)
	}
	if work, ok := strings.CutPrefix(key, "i will "); ok {
		return when(isVerb(work) && reservations.in(work), doubtful)
	}
	if order, ok := strings.CutPrefix(key, "we will "); ok && keepVerbs.open(order) {
		return orderForce(order, false)
	}
	subject, demand, ok := modals.split(key)
	if !ok || errorWords.in(subject) || subordinators.in(subject) || abilities.open(demand) {
		return none
	}
	if strings.Contains(key, "can not "+demand) { // mostly a fault
		return when(hasVerb(harmVerbs, demand) || reliance.open(demand) || changeVerbs.are(demand) && isTopic(subject), doubtful)
	}
	return demandForce(key, subject, demand)
}

// customForce judges an opening such as "we use" or "I prefer", followed by habit.
func customForce(opening, habit string) force {
	if firmCues.in(opening) && isWorkVerb(habit) {
		return certain
	}
	remark := habit == "" || aboutProduct(habit) || notOrders.open(habit) || pointers.open(habit) || pastVerbs.open(habit)
	return when(!remark && (isTopic(habit) || strings.Count(habit, " ") < 5), doubtful)
}

// demandForce judges a subject that must or should do what demand says.
func demandForce(key, subject, demand string) force {
	must := strings.HasPrefix(strings.TrimSpace(key[len(subject):]), "must")
	action, negated := strings.CutPrefix(demand, "not ")
	action = intensifiers.skip(strings.TrimPrefix(action, "be "))
	general := universals.in(subject) || negated || limiters.open(action)
	switch {
	case must && deductions.open(demand):
		return none
	case preserving.in(demand), (negated || strings.HasPrefix(subject, "no")) && isChangeVerb(action):
		return when(must || !aboutProduct(key), certain)
	case aboutProduct(key), strings.HasSuffix(key, " now"):
		return none
	case firmCues.open(demand), firmCues.end(subject):
		return when(isTopic(key) || isWorkVerb(action) || namesDeed(subject, demand), certain)
	case must:
		return when(general || subject == "" && !strings.HasPrefix(demand, "be ") || isTopic(key) || isWorkVerb(action), doubtful)
	}
	return when(general && (isTopic(key) || manners.in(demand)), doubtful)
}

// namesDeed reports whether "subject should always demand" tells of something
// done, and not of a state that the product is in.
func namesDeed(subject, demand string) bool {
	deed := firmCues.skip(demand)
	return isVerb(deed) && !strings.Contains(demand, " be ") && subject != "it"
}
