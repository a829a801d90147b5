package grammar

import (
	"slices"
	"strings"
)

// A banReader reads the statements of one text in order, and remembers what
// later ones may refer back to.
type banReader struct {
	// named lists the paths that the text has named so far.
	named []string
	// topic holds the files that the last clause was about, for "don't edit them".
	topic []string
	// thing is the last script, server or the like that was named, for "don't run it".
	thing      string
	sinceThing int
	// program is the last one that was named, for "plan is fine, but never apply".
	program string
	// tool is the program that the last clause was about, for 千万别用.
	tool string
	// askedToTalk is set once a clause has asked for an explanation or a plan.
	askedToTalk bool
	// askedForNotes is set once one has asked for comments or logging.
	askedForNotes bool
	// allowing is set when the phrases are read as permits, which is done more freely.
	allowing bool
}

var (
	things = words{
		"server", "migration", "migrations", "tests", "test", "containers", "container", "database", "db", "pr", "main",
		"master", "hooks", "hook", "pre-commit", "build", "changes", "钩子",
		"服务", "服务器", "迁移", "测试", "容器", "数据库",
	}
	notes = words{
		"comments", "comment", "docstrings", "docstring", "jsdoc", "javadoc", "logging", "logs", "type hints", "注释",
		"日志",
	}
	thingPronouns = words{"it", "them", "another one", "another", "one", "a second one", "a new one", "your own", "它", "一个"}
)

// forget is called before each statement. What was named more than a few
// statements ago is no longer what "it" means.
func (r *banReader) forget() {
	const memory = 3
	r.sinceThing++
	if r.sinceThing > memory {
		r.thing = ""
	}
}

// remember notes what a clause names.
func (r *banReader) remember(clause string) {
	thing := r.thing
	for from := clause; from != ""; from = skipWord(from) {
		word, _ := cutWord(from)
		if (words{"vite", "dev", "next dev", "npm run dev", "pnpm dev"}).opens(from) {
			r.thing = "server"
		} else if rest, ok := things.cut(from); ok {
			r.thing = strings.TrimSpace(from[:len(from)-len(rest)])
		} else if isScript(word) {
			r.thing = firstWord(from)
		} else if programs.has(word) {
			r.program = word
		}
	}
	if r.thing != thing {
		r.sinceThing = 0
	}
	for _, name := range pathsIn(clause) {
		if !slices.Contains(r.named, name) {
			r.named = append(r.named, name)
		}
	}
	subject, _ := banLeadIns.cut(clause)
	asksToTalk := talkVerbs.opens(subject) || (hasHan(subject) && talkVerbs.in(subject)) || (words{"plan"}).in(subject)
	r.askedToTalk = r.askedToTalk || asksToTalk
	r.askedForNotes = r.askedForNotes || (asksForEdits(subject) && notes.in(subject))
	r.tool = ""
	if programs.opens(subject) {
		r.tool = firstWord(subject)
	}
	subject, _ = topicLeads.cut(subject)
	set, _, ok := r.cutFiles(subject)
	switch {
	case ok && !slices.Contains(set.paths, Code):
		r.topic = set.paths
	case !ownership.in(subject):
		r.topic = nil
	}
}

var (
	// whereabouts says that something lies in the files that follow.
	whereabouts = either{
		seq{words{"the"}, words{"bug", "problem", "issue", "fault"}, copulas, insideWords},
		seq{
			words{"there"}, copulas,
			inClause{words{"keys", "secrets", "credentials", "passwords", "tokens"}}, insideWords,
		},
	}
	// topicLeads may stand before the files that a clause is about.
	topicLeads = either{
		seq{maybe{allowingCues}, readingVerbs},
		seq{words{"make", "get"}, has{words{"pass", "green"}}},
		words{"treat"},
		seq{wordTest(isPlainWord), words{"own", "owns", "manage", "manages", "maintain", "maintains"}},
		seq{has{words{"我自己"}}, chineseLabel{}},
		whereabouts,
	}
	// A clause with one of these says whose the files are, and is still about them.
	ownership = words{"owns", "maintains", "在用", "共用", "维护", "负责"}
)

// namesPlace reports whether a clause says in which files something lies.
func namesPlace(clause string) bool { return matches(whereabouts, clause) }

// After a request to look or explain, these stand for any edit.
var fixingFindings = words{"fix it", "fix them", "change it", "fix anything", "fix any of them", "attempt a fix", "edit them"}

// thingVerbs may have one of the things as their object.
var thingVerbs = either{running, words{
	"start", "restart", "launch", "spin up", "kill", "stop", "apply", "merge", "reset", "drop", "wipe", "push to", "commit to",
	"bypass", "skip", "revert", "discard", "跳过", "起", "启动", "重启", "停", "合并", "清空",
}}

// cutActionOnThing takes a verb whose object was named before: "don't run it", 不要执行.
func (r *banReader) cutActionOnThing(s string) (found []Ban, rest string) {
	if rest, ok := (words{"use it", "用它"}).cut(s); ok && r.program != "" {
		return commandBans([]string{r.program}), rest
	}
	if rest, ok := (seq{words{"用"}, end{}}).cut(s); ok && r.tool != "" {
		return commandBans([]string{r.tool}), rest
	}
	if rest, ok := fixingFindings.cut(s); ok && r.askedToTalk && len(r.topic) == 0 {
		return []Ban{{Act: Change}}, rest
	}
	if rest, ok := (words{"push there", "push anything there"}).cut(s); ok && branchNames.has(r.thing) {
		return []Ban{{Act: Push, Objects: []string{r.thing}}}, rest
	}
	object, ok := thingVerbs.cut(s)
	if !ok || r.thing == "" {
		return nil, s
	}
	verb := strings.TrimSpace(strings.TrimSuffix(s, object))
	rest, isPronoun := thingPronouns.cut(object)
	isLeftOut := hasHan(verb) && matches(seq{maybe{tailWords}, end{}}, object) // Chinese needs no pronoun.
	if !isPronoun && !isLeftOut {
		return nil, s
	}
	rest, _ = maybe{seq{words{"against", "on"}, databases}}.cut(rest)
	whole := verb + " " + r.thing
	if found, left := cutChore(whole); len(found) > 0 && left == "" {
		return found, rest
	}
	if found, left := r.cutCommandAction(whole); len(found) > 0 && left == "" {
		return found, rest
	}
	return nil, s
}

// cutSharedObject takes verbs with one object, as in "start, stop or restart the
// server". Verbs that mean nothing here are passed over.
func (r *banReader) cutSharedObject(s string) (found []Ban, rest string) {
	const mostVerbs = 5
	var verbs []string
	object := s
	for joined := true; joined; {
		verb := firstWord(object)
		if verb == "" || verb[0] == '_' || len(verbs) == mostVerbs || determiners.has(verb) {
			return nil, s
		}
		verbs = append(verbs, verb)
		after := trimSpace(object[len(verb):])
		object, _ = maybe{words{",", "or", "nor"}}.cut(after)
		joined = object != after
	}
	rest = s
	if len(verbs) == 1 || !(words{"or", "nor"}).in(s[:len(s)-len(object)]) {
		return nil, s
	}
	for _, verb := range verbs {
		if reading, after := r.cutAction(verb + " " + object); len(reading) > 0 && len(after) < len(object) && isUnderstood(after) {
			found = appendNew(found, reading...)
			rest = after
		}
	}
	return found, rest
}
