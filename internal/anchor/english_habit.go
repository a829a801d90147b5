package anchor

import "strings"

// habitForce judges a plain order. It is a rule if it says when, how, where or
// with what the work is done, and not what is to be done.
func habitForce(order string, contrasted bool) force {
	_, object, _ := strings.Cut(order, " ")
	switch {
	case speakVerbs.open(order) && manners.in(order), consults(order):
		return certain
	case aboutProduct(order):
		return none
	case recurs(order), gates.in(order), limits.in(order), isWorkVerb(order) && (onlies.open(object) || onlies.end(object)):
		return certain
	case followVerbs.open(order):
		return when(topics.in(order) || standards.in(order), certain)
	case contrasted && isWorkVerb(order), setsMethod(order), setsPlace(order), conformity.in(order):
		return doubtful
	}
	return when(strings.HasPrefix(order, "use "), choiceForce(object, contrasted))
}

// fragmentForce judges a clause that does not open with a verb: "tabs, not
// spaces", "minimal changes only", "when in doubt ask me".
func fragmentForce(s string, contrasted bool) force {
	if isScope(s) {
		return when((askVerbs.in(s) || consultVerbs.in(s)) && recurs(s), certain)
	}
	if wordCount(s) > 6 || finiteVerbs.in(s) || subjects.in(s) {
		return none
	}
	return when(strings.Contains(s, " at a time") || isTopic(s) && (contrasted || onlies.end(s) || manners.in(s) || ceilings.in(s)), doubtful)
}

// isOccasion reports whether scope names something that comes round again in
// the model's work, as in "after each step" or "if you find a bug".
func isOccasion(scope string) bool {
	work, ok := occasions.cut(scope)
	return recurs(scope) || ok && (isWorkVerb(work) || encounters.open(work)) && !glances.open(work)
}

// recurs reports whether s holds a phrase such as "as you go" or "for every fix".
func recurs(s string) bool {
	_, unit, _ := eachOf.split(s)
	return routines.in(s) || workUnits.open(strings.TrimPrefix(unit, "new "))
}

// consults reports whether an order says when to turn to the user. "Tell me
// when it's done" does not, so such verbs need a word like "first".
func consults(order string) bool {
	return askVerbs.open(order) && (conditions.in(order) || stateCues.in(order)) || consultVerbs.open(order) && conditions.in(order)
}

// setsMethod reports whether an order is like "test it before you push",
// "write it in Rust" or "write tests and not scripts".
func setsMethod(order string) bool {
	_, later, _ := strings.Cut(order, " before ")
	_, tool, _ := instruments.split(order)
	return isTopic(order) && (isWorkVerb(strings.TrimPrefix(later, "you ")) || tools.are(tool) || strings.Contains(order, " and not "))
}

// setsPlace reports whether an order says where all things of a kind belong.
func setsPlace(order string) bool {
	things, ok := placeVerbs.cut(order)
	return ok && universals.open(things) && places.in(things)
}

// choiceForce judges what follows "use".
func choiceForce(choice string, contrasted bool) force {
	name, concern, _ := purposes.split(choice)
	switch {
	case freeChoices.open(choice):
		return none
	case replacements.in(choice): // as often one edit
		return when(isTopic(choice), doubtful)
	case contrasted || contrasts.in(choice):
		return certain
	case tools.in(choice), wordCount(name) <= 2 && !pointers.open(name) && !articles.open(name) && concerns.in(concern):
		return doubtful // a bare name for a whole concern is a tool, known or not
	}
	// "Use a" brings in something new, which is a change and not a habit.
	return when(!strings.HasPrefix(choice, "a ") && (standards.in(choice) || universals.in(choice)), doubtful)
}
