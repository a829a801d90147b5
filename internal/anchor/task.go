package anchor

import (
	"slices"
	"strings"

	txt "kedge/internal/text"
)

// A request is a sentence that could be the task.
type request struct {
	text   string
	key    string   // normal, from its verb on
	topic  []string // the terms after the verb
	weight int      // 0 for a question or report, 1 for any order, then taskVerb and projectVerb
	next   bool     // it is said to come next
	adds   bool     // it leans on the work in hand
}

const taskVerb, projectVerb = 2, 3

// follow sets the task from the first real request, and moves it on to work
// that is clearly new. Each change costs an injection, so in doubt it stays.
func (a *Anchor) follow(said []sentence, command string) {
	if a.TaskSource == User || metaCommands.in(command) {
		return
	}
	var best request
	var all []request
	context, switched := "", false
	for _, s := range said {
		r := s.request()
		switched = switched || slices.ContainsFunc(s.clauses, func(c clause) bool { return switchCues.open(taskLeadIns(c.key)) || switchCues.end(c.key) })
		if r.text == "" || r.weight == 0 && command != "" {
			continue
		}
		if text := r.text; r.weight > 0 && len(r.topic) == 0 && context != "" {
			r.text, r.topic = txt.Clip(context, lineRunes*2/3)+" — "+text, terms(normal(context)) // "Login fails. Fix it."
		}
		if context = r.text; txt.Clip(r.text, lineRunes) == a.Task {
			return // the same request, sent again
		}
		if a.takes(r, switched) && (best.text == "" || min(r.weight, taskVerb) > min(best.weight, taskVerb)) {
			best = r
		}
		all = append(all, r)
	}
	if best.text == "" {
		best = a.drift(all)
	}
	if best.text != "" {
		a.setTask(txt.Clip(best.text, lineRunes), Inferred)
	}
}

// drift counts the prompts that ask for something other than the task, though
// not clearly for new work. It returns the request that shows that the user has
// moved on, if this prompt holds it.
func (a *Anchor) drift(requests []request) (stray request) {
	const movedOn = 3
	task := terms(normal(txt.Head(a.Task, 500)))
	for _, r := range requests {
		size, fresh := sizeOf(r.topic), sizeOf(missing(r.topic, task))
		if size-fresh >= max(2, fresh) { // back on the task
			a.TaskStrays = 0
			return request{}
		}
		if fresh >= 3 && r.weight > stray.weight && !tweaks.in(r.key) && !errands.open(taskLeadIns(r.key)) {
			stray = r
		}
	}
	if stray.text != "" && a.TaskAnswered {
		a.TaskStrays++
	}
	if a.TaskStrays < movedOn {
		return request{}
	}
	return stray
}

// takes reports whether r should become the task.
func (a *Anchor) takes(r request, switched bool) bool {
	size := sizeOf(r.topic)
	switch {
	case a.Task == "":
		return size >= 3 || r.weight > 0 && (size >= 1 || wordCount(r.key) >= 3)
	case switched:
		return size >= 2 || r.weight > 0 && size >= 1
	case r.weight < taskVerb || r.adds || tweaks.in(r.key):
		return false
	}
	return r.departsFrom(a.Task, a.TaskAnswered)
}

// departsFrom reports whether enough of r's topic is missing from task. The
// more plainly r announces a piece of work, the less is enough.
func (r request) departsFrom(task string, answered bool) bool {
	size, fresh := sizeOf(r.topic), sizeOf(missing(r.topic, terms(normal(task))))
	switch {
	case r.next && r.weight == projectVerb:
		return fresh >= 1
	case r.next || r.weight == projectVerb:
		return size >= 2 && 2*fresh >= size
	case answered && strings.HasPrefix(r.key, "fix "):
		return fresh >= 2 && 4*fresh >= 3*size
	}
	return fresh >= 3 && 4*fresh >= 3*size
}

// sizeOf counts terms as words, taking two Chinese characters for one.
func sizeOf(terms []string) int {
	halves := 0
	for _, t := range terms {
		if halves++; !hasHan(t) {
			halves++
		}
	}
	return halves / 2
}

func taskLeadIns(key string) string {
	if switchCues.open(key) {
		return key
	}
	return chineseLeadIns.skip(leadIns.skip(key))
}

// request reads the clauses of s that are neither rules nor small talk.
func (s sentence) request() (r request) {
	var parts []string
	for i, c := range s.clauses {
		order := taskLeadIns(c.key)
		r.next = r.next || r.weight == 0 && nextCues.in(c.key[:len(c.key)-len(order)])
		if c.spent || len(parts) == 0 && (isSmallTalk(c.key) || switchCues.are(order)) {
			continue
		}
		if len(parts) > 0 && !s.clauses[i-1].spent {
			parts[len(parts)-1] += s.text[s.clauses[i-1].end:c.end]
		} else {
			parts = append(parts, s.span(i, i))
		}
		weight, object := weigh(order)
		if weight == 0 && wishOpenings.open(links.skip(c.key)) && sizeOf(terms(order)) >= 3 {
			weight, object = 1, order // an order, though its verb is not a known one
		}
		if weight > r.weight && r.weight < taskVerb && !s.asks(i) {
			r.weight, r.key, r.topic = weight, c.key, terms(object)
			r.adds = followUps.in(c.key) || strings.HasSuffix(c.key, " that") || followUps.are(s.clauses[0].key)
		}
	}
	r.text = strings.TrimRight(trimOpening(strings.Join(parts, ", "), taskOpenings), ":： ")
	if s.under == taskList {
		r.weight = projectVerb
	}
	if r.key == "" {
		r.topic = terms(normal(r.text))
	}
	return r
}

func isSmallTalk(key string) bool {
	rest := smallTalk.skip(key)
	return rest != key && !isVerb(leadIns.skip(rest)) && sizeOf(terms(rest)) < 3
}

// weigh says how much work an order asks for, and returns what it asks for.
func weigh(order string) (weight int, object string) {
	if strings.Contains(order, "时候") { // 添加订单的时候 tells when, and asks for nothing
		return 0, ""
	}
	if object, ok := projectVerbs.cut(order); ok {
		return projectVerb, object
	}
	if object, ok := taskVerbs.cut(order); ok && !bans.open(order) && !assurances.open(order) {
		return taskVerb, object
	}
	if object, ok := switchCues.cut(order); ok {
		return 1, object
	}
	if !hasHan(order) {
		if _, object, _ = strings.Cut(order, " "); isVerb(order) && !bans.open(order) {
			return 1, object
		}
		return 0, ""
	}
	// Chinese may put the object first: 把 X 迁移到 Y, 给 X 加 Y.
	if frontedObjects.open(order) && !notFronted.open(order) {
		if before, after, ok := projectVerbs.split(order); ok {
			return projectVerb, before + after
		}
		if before, after, ok := taskVerbs.split(order); ok {
			return taskVerb, before + after
		}
		return 1, order
	}
	return 0, ""
}
