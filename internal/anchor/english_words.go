package anchor

import "strings"

// isTopic reports whether s speaks of the trade's own matters or tools.
func isTopic(s string) bool { return topics.in(s) || tools.in(s) }

// onScreen reports whether s is about what the product shows.
func onScreen(s string) bool { return screenVerbs.in(s) || screenNouns.in(s) }

func isChangeVerb(s string) bool { return hasVerb(changeVerbs, s) || hasVerb(harmVerbs, s) }

func isWorkVerb(s string) bool {
	return isChangeVerb(s) || hasVerb(addVerbs, s) || hasVerb(workVerbs, s)
}

// isVerb reports whether s opens with a verb in the form that gives an order.
func isVerb(s string) bool {
	for _, verbs := range [...]cues{changeVerbs, harmVerbs, addVerbs, workVerbs, speakVerbs, consultVerbs, followVerbs, keepVerbs, screenVerbs, projectVerbs, taskVerbs, otherVerbs} {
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

// How a clause opens.
var (
	politeOpenings = cues{"can you", "could you", "would you", "will you", "can we", "could we", "please"}
	// leadIns may stand before an order without changing it.
	leadIns = cues{
		"it is important that you", "it is important that we", "it is important to", "it is critical that you", "it is crucial that you", "please", "kindly", "and", "but", "also", "so", "then", "now", "ok", "okay", "alright", "yes", "yeah", "oh", "hey", "just", "again", "actually", "btw", "plus",
		"first", "next", "finally", "however", "still", "obviously", "definitely", "absolutely", "seriously", "important", "note that", "this time", "for now",
		"remember to", "remember that", "remember", "keep in mind that", "keep in mind", "do not forget to", "try to", "lets", "let us", "help me to", "help me", "go ahead and",
		"can you", "could you", "would you", "will you", "can we", "could we", "i want you to", "i need you to", "i would like you to", "i would like to", "id like to",
		"i want to", "i need to", "we want to", "we need to", "we have to", "we should", "we must", "you need to", "you have to", "you should", "you must", "you are to",
		"i told you to", "i told you", "i asked you to", "i said", "as i said", "like i said",
	}
	questionOpenings = cues{
		"why", "what", "how", "where", "which", "who", "is", "are", "was", "were", "does", "did", "should", "shall", "must i", "must we", "can i", "do i", "do we",
		"do you", "do not you", "do not we", "have you", "would it", "will it", "i wonder", "whether",
	}
	bans = cues{
		"we will never", "do not", "never", "avoid", "refrain from", "try not to", "stop", "quit", "no do not", "under no circumstances", "at no point", "be careful not to", "careful not to",
		"you are not allowed to", "you are not to", "you may not", "you shall not", "stay away from", "stay out of", "hands off", "hold off on",
		"i do not want you to", "i do not want to", "i do not want", "i do not wish to", "i never want", "i would rather not", "i would rather you did not", "i will not accept",
		"we do not want to", "we do not want", "we do not", "we never", "we can not",
	}
	intensifiers = cues{"need to", "ever", "even", "actually", "try to", "attempt to", "go and", "should you", "you to", "to"}
	assurances   = cues{"make sure", "be sure", "ensure", "make certain", "take care", "be careful"}
	goalOpenings = cues{"that", "to", "you", "we"}
	refusals     = cues{"there is no need to", "there is no need for", "no more", "no need for", "no need to", "no", "zero"}
	keepVerbs    = cues{"keep", "preserve", "maintain", "retain", "leave"}
	loyalVerbs   = cues{
		"stick to", "stick with", "stay within", "stay with", "stay on", "stay in", "adhere to", "conform to", "comply with", "prefer", "favor", "favour", "respect",
		"limit changes", "limit your", "limit yourself", "restrict changes", "restrict your", "be concise", "be brief", "be terse", "be consistent",
	}
	habits = cues{
		"we will always", "we will only", "we use", "we only", "we always", "we rely on", "we follow", "we prefer", "we stick", "we will stick", "we are sticking", "we target", "i prefer", "i would prefer",
		"i always want", "i only want you to", "i will stick", "this project uses", "this repo uses", "our convention is", "the convention is", "the rule is",
	}
	glances   = cues{"look", "read", "start", "run"}
	stops     = cues{"stop", "quit"}
	occasions = cues{"whenever you", "whenever", "when you", "when", "before you", "before", "after you", "if you need to", "if you"}
	// After "don't", these excuse the model from something.
	waivers   = cues{"worry about", "care about", "bother with", "bother", "need to", "need"}
	theRest   = cues{"everything else", "the rest", "all else"}
	wishes    = cues{"i want", "i need", "i would like", "we want", "we need"}
	modals    = cues{"must", "should", "shall", "has to", "have to", "needs to", "need to", "needs", "is to", "are to", "can not"}
	contrasts = cues{"nothing else", "not", "never", "and not", "instead of", "rather than"}
	subjects  = cues{"i", "we", "you", "it", "they", "he", "she", "this is", "that", "there", "those are", "these are", "because", "since", "as", "otherwise", "let me", "which"}
)

// Verbs.
var (
	changeVerbs = cues{"touch", "change", "modify", "modified", "edit", "alter", "rewrite", "refactor", "restructure", "redesign", "mess with", "make changes", "make any changes"}
	harmVerbs   = cues{"break", "affect", "overwrite", "rename", "reformat", "revert", "disturb", "impact", "lose"}
	addVerbs    = cues{"add", "use", "introduce", "install", "create", "import", "bring in", "pull in", "include", "write", "generate", "rely on", "depend on"}
	workVerbs   = cues{
		"commit", "push", "merge", "rebase", "amend", "force", "deploy", "publish", "release", "run", "execute", "delete", "remove", "drop", "update", "upgrade", "downgrade",
		"bump", "migrate", "fix", "implement", "build", "test", "mock", "skip", "disable", "ignore", "suppress", "hardcode", "hard-code", "hard code", "guess", "assume", "invent",
		"make up", "fake", "duplicate", "repeat", "log", "print", "expose", "leak", "store", "call", "read", "work", "focus", "look at", "restart", "start", "kill", "reset",
		"replace", "move", "comment", "document", "format", "lint", "apologize", "apologise", "overengineer", "over-engineer", "overcomplicate", "support", "target",
	}
	speakVerbs   = cues{"answer", "reply", "respond", "speak", "talk", "write", "explain", "communicate", "comment", "think"}
	followVerbs  = cues{"follow", "match", "reuse", "mirror"}
	reliance     = cues{"rely on", "depend on", "require", "exceed"}
	consultVerbs = cues{"ask", "check with", "confirm", "tell me", "let me know", "wait", "stop and", "get my", "consult", "pause"}
	screenVerbs  = cues{"show", "shown", "display", "displayed", "render", "hide", "hidden", "visible", "appear", "click", "clicked", "scroll", "highlight", "select", "selected", "align", "center", "animate"}
	otherVerbs   = cues{
		"make", "put", "give", "take", "go", "get", "set", "try", "see", "check", "look", "find", "tell", "send", "open", "close", "apply", "treat", "return", "name",
		"prefix", "wrap", "save", "sort", "list", "verify", "validate", "continue", "proceed", "do", "be", "provide", "suggest", "propose", "handle", "pass", "place", "end", "sign",
	}
	pastVerbs   = cues{"saw", "seen", "heard", "got", "had", "did", "said", "knew", "thought", "been", "was", "came", "went", "ran", "made", "told", "meant", "found", "done", "gave", "took"}
	finiteVerbs = cues{"is", "are", "was", "were", "has", "have", "had", "does", "did", "will", "would", "can", "should", "seems", "looks", "works", "fails"}
	// After "don't" or "never", these make a remark and not an order.
	notOrders = cues{
		"just", "know", "think", "see", "understand", "worry", "like", "love", "have", "get it", "get why", "get me wrong", "get the", "get any", "care", "mind", "remember", "recall",
		"want", "seem", "believe", "forget", "hesitate", "you", "we", "i", "they", "really", "quite", "feel", "agree", "panic", "be afraid", "be shy", "sweat", "stress",
		"thank", "ask me why", "ask why", "again", "the same", "give up", "matter", "exist", "appear", "happen", "stop", "rush", "a", "good", "nice", "happy", "quote me",
	}
)

// What a clause is about.
var (
	topics = cues{
		"changes", "orm", "function", "logging", "logger", "typed", "types", "js", "sql", "print", "console.log", "dependency", "dependencies", "deps", "library", "libraries", "libs", "package", "packages", "framework", "frameworks", "third-party", "comment", "comments", "docstring",
		"docstrings", "emoji", "emojis", "mock", "mocks", "mocking", "stubs", "fallback", "fallbacks", "workaround", "workarounds", "hack", "hacks", "shortcuts", "placeholders",
		"test", "tests", "commit", "commits", "branch", "migration", "migrations", "schema", "api", "apis", "code", "codebase", "functions", "files", "secrets", "credentials",
		"hardcoded", "hardcoding", "hard-coded", "magic numbers", "globals", "global state", "inline styles", "breaking changes", "compatibility", "refactoring", "refactors",
		"abstractions", "semicolons", "todos", "tdd", "docs", "documentation", "explanations", "markdown", "dashes", "force", "cgo", "unsafe", "regex", "jquery", "sudo", "yapping",
	}
	tools = cues{
		"python", "node", "java", "javascript", "npm", "pnpm", "yarn", "bun", "uv", "pip", "poetry", "conda", "venv", "typescript", "tailwind", "pytest", "vitest", "jest", "powershell", "tabs", "spaces", "quotes",
		"camelcase", "snake_case", "kebab-case", "type hints", "english", "chinese", "spelling", "conventional commits", "standard library", "stdlib", "tdd", "utc",
	}
	standards = cues{"convention", "conventions", "existing", "guidelines", "style guide", "standards", "best practices", "principles", "approach", "pattern", "patterns", "pep8", "pep 8", "rules"}
	manners   = cues{"in english", "in chinese", "in german", "in french", "in spanish", "in japanese", "in korean", "in russian", "in portuguese", "in plain", "concisely", "briefly"}

	screenNouns = cues{
		"the user", "users", "cursor", "button", "buttons", "column", "columns", "col", "row", "rows", "cell", "cells", "icon", "icons", "label", "labels", "tooltip", "dropdown", "modal", "popup", "dialog",
		"sidebar", "navbar", "menu", "screen", "card", "cards", "chart", "plot", "border", "padding", "margin", "font", "spinner", "animation", "animations", "slider", "checkbox",
		"banner", "footer", "hover", "background", "title", "player", "pixels", "width", "height",
	}
	errorWords = cues{"error", "exception", "failed", "fails", "warning", "invalid", "returns", "throws", "getting", "403", "405"}
	absences   = cues{"found", "pass", "passed", "ran", "run", "failed", "shown", "show", "showing", "appear", "yet", "changed", "created", "generated", "here", "there", "so far", "worries", "problem"}
)

// How long and how firmly it holds.
var (
	lastingCues = cues{
		"from now on", "from here on out", "from here on", "from this point on", "going forward", "moving forward", "in the future", "in future", "henceforth", "at all times",
		"as a rule", "for the rest of", "for this session", "for this whole", "throughout this", "for all future",
		"以后都", "今后", "从现在开始", "从现在起", "从今以后", "往后", "后续都", "之后都", "永远", "始终", "一律", "任何时候", "全程",
	}
	firmCues = cues{"at all", "always", "never", "ever", "under no circumstances", "under any circumstances", "no matter what", "anywhere"}
	routines = cues{
		"you are not sure", "you are unsure", "is unclear", "at a time", "after each", "after every", "before each", "before every", "before committing", "before you commit", "before pushing", "before you push", "before any",
		"every time you", "each time you", "whenever you", "any time you", "when you finish", "when in doubt", "if in doubt", "if unsure",
		"as you go",
	}
	conditions = cues{"before", "if", "when", "whenever", "first", "approval", "confirmation", "permission"}
	universals = cues{"all", "every", "everything", "everywhere", "any", "each", "throughout"}
	preserving = cues{
		"unchanged", "untouched", "intact", "as is", "as-is", "as it is", "as they are", "as before", "stay", "stays", "remain", "remains", "compatible", "compatibility",
		"keep working", "still work", "still works", "still pass", "continue to",
	}
	invariants = cues{
		"unchanged", "untouched", "intact", "as is", "as-is", "as it is", "as they are", "as before", "alone", "the same", "existing", "current", "original", "stay", "stays",
		"remain", "remains", "compatible", "compatibility", "consistent", "consistency", "in sync", "up to date", "simple", "minimal", "small", "short", "concise", "brief", "clean",
		"stable", "separate", "green", "passing", "still", "nothing", "not break", "not affect", "not change",
	}
	limits       = cues{"nothing more", "nothing else", "where possible", "wherever possible", "whenever possible", "as little as possible", "as much as possible", "without comments", "sparingly"}
	limiters     = cues{"only", "no", "follow", "compatible", "work on", "run on"}
	reservations = cues{"myself", "manually", "on my own"}
	// These point at something on offer, and mean nothing later.
	pointers      = cues{"that", "this", "it", "those", "these", "them", "option", "the first", "the second", "the third", "the last", "the other", "the former", "the latter"}
	abilities     = cues{"be able to", "not be able to"}
	forbiddenCues = cues{"off limits", "off-limits", "not allowed", "forbidden", "prohibited", "banned", "allowed", "out of scope", "mandatory", "non-negotiable", "is frozen"}
	keepIdioms    = cues{"one", "it up", "up", "on", "at it", "me", "in mind", "an eye", "that in mind", "this in mind", "track", "calm", "it going", "it coming", "them coming", "the change"}
	keptGerunds   = cues{"existing", "everything", "using", "logging", "naming", "formatting", "styling"}

	guesses       = cues{"maybe", "perhaps", "probably", "i guess", "i suppose", "seems", "apparently", "might", "not sure why", "am not sure if", "for some reason", "supposed to", "used to"}
	subordinators = cues{"why", "if", "whether", "when", "because", "that", "which", "where", "think", "so", "how", "what"}
	// After "must", these draw a conclusion.
	deductions = cues{
		"be the", "be a", "be an", "be some", "be something", "be because", "be due", "be related", "be wrong", "be broken", "be missing", "be coming", "be in the", "be why", "be it",
		"be caused", "be failing", "be stale", "be cached", "be me", "be my", "be nice", "be doing", "be getting", "be from", "be another", "not have", "not be getting", "have been",
		"have missed", "have changed", "have broken", "have forgotten", "have made", "have done", "have gone", "have failed", "have", "say", "admit", "go",
	}
)
