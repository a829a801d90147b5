package anchor

import "strings"

// isTopic reports whether s speaks of the trade's own matters or tools.
func isTopic(s string) bool { return topics.in(s) || tools.in(s) }

// aboutProduct reports whether s is about what the product shows, or what it
// does as it runs.
func aboutProduct(s string) bool {
	return screenVerbs.in(s) && !strings.Contains(s, "show me") || screenNouns.in(s) ||
		(runtimeVerbs.open(s) || runtimeCues.in(s) && !addressCues.in(s)) && !isTopic(s) && !recurs(s)
}

func isChangeVerb(s string) bool { return hasVerb(changeVerbs, s) || hasVerb(harmVerbs, s) }

func isWorkVerb(s string) bool {
	return isChangeVerb(s) || hasVerb(addVerbs, s) || hasVerb(workVerbs, s)
}

// isVerb reports whether s opens with a verb in the form that gives an order.
func isVerb(s string) bool {
	for _, verbs := range [...]cues{changeVerbs, harmVerbs, addVerbs, workVerbs, speakVerbs, askVerbs, consultVerbs, followVerbs, keepVerbs, screenVerbs, projectVerbs, taskVerbs, otherVerbs} {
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

func wordCount(s string) int { return strings.Count(s, " ") + 1 }

func firstWord(s string) string {
	word, _, _ := strings.Cut(s, " ")
	return word
}

// Verbs.
var (
	changeVerbs = cues{
		"touch", "change", "modify", "modified", "edit", "alter", "rewrite", "refactor", "restructure", "redesign",
		"mess with", "make changes", "make any changes",
	}
	harmVerbs = cues{
		"break", "affect", "overwrite", "rename", "reformat", "revert", "disturb", "impact", "lose",
	}
	removeVerbs = cues{"remove", "delete"}
	// What a model does unasked, and a user may prefer to do alone.
	chores = cues{
		"run", "test", "build", "compile", "start", "restart", "commit", "push", "deploy", "ask", "explain",
	}
	addVerbs = cues{
		"add", "use", "introduce", "install", "create", "import", "bring in", "pull in", "include", "write", "generate",
		"rely on", "depend on",
	}
	workVerbs = cues{
		"commit", "push", "merge", "rebase", "amend", "force", "deploy", "publish", "release", "run", "execute", "delete",
		"remove", "drop", "update", "upgrade", "downgrade", "bump", "migrate", "fix", "implement", "build", "test", "mock",
		"skip", "disable", "ignore", "suppress", "hardcode", "hard-code", "hard code", "guess", "assume", "invent",
		"make up", "fake", "duplicate", "repeat", "log", "print", "expose", "leak", "store", "call", "read", "work", "focus",
		"look at", "restart", "start", "kill", "reset", "replace", "move", "comment", "document", "format", "lint",
		"apologize", "apologise", "overengineer", "over-engineer", "overcomplicate", "support", "target", "simplify",
		"apply",
	}
	speakVerbs = cues{
		"answer", "reply", "respond", "speak", "talk", "write", "explain", "communicate", "comment", "think",
	}
	followVerbs  = cues{"follow", "match", "reuse", "mirror"}
	reliance     = cues{"rely on", "depend on", "require", "exceed"}
	consultVerbs = cues{"show me", "confirm", "tell me", "let me know", "wait", "get my", "pause"}
	askVerbs     = cues{"ask", "check with", "stop and", "consult"}
	screenVerbs  = cues{
		"show", "shown", "display", "displayed", "render", "hide", "hidden", "visible", "appear", "click", "clicked", "scroll",
		"highlight", "select", "selected", "align", "center", "animate",
	}
	runtimeVerbs = cues{
		"send", "allow", "let", "count", "reload", "refresh", "close", "sort", "filter", "redirect", "default", "retry",
		"throw", "trigger", "navigate", "round", "truncate", "open", "wrap", "clear", "submit", "load", "resize", "collapse",
		"expand",
	}
	otherVerbs = cues{
		"make", "put", "give", "take", "go", "get", "set", "try", "see", "check", "look", "find", "tell", "send", "open",
		"close", "treat", "return", "name", "prefix", "wrap", "save", "sort", "list", "verify", "validate", "continue",
		"proceed", "do", "be", "provide", "suggest", "propose", "handle", "pass", "place", "end", "sign",
	}
	pastVerbs = cues{
		"saw", "seen", "heard", "got", "had", "did", "said", "knew", "thought", "been", "was", "came", "went", "ran", "made",
		"told", "meant", "found", "done", "gave", "took",
	}
	finiteVerbs = cues{
		"is", "are", "was", "were", "has", "have", "had", "does", "did", "will", "would", "can", "should", "seems", "looks",
		"works", "fails",
	}
	// After "don't" or "never", these make a remark and not an order.
	notOrders = cues{
		"just", "know", "think", "see", "understand", "worry", "like", "love", "have", "get it", "get why", "get me wrong",
		"get the", "get any", "care", "mind", "remember", "recall", "want", "seem", "believe", "forget", "hesitate", "you",
		"we", "i", "they", "really", "quite", "feel", "agree", "panic", "be afraid", "be shy", "sweat", "stress", "thank",
		"ask me why", "ask why", "again", "the same", "give up", "matter", "exist", "appear", "happen", "rush", "a", "good",
		"nice", "happy", "quote me", "only", "sure", "able",
	}
)

// What a clause is about.
var (
	topics = cues{
		"push", "deploy", "git", "production", "changes", "orm", "function", "logging", "logger", "typed", "types", "sql",
		"print", "console.log", "dependency", "dependencies", "deps", "library", "libraries", "libs", "package", "packages",
		"framework", "frameworks", "third-party", "comment", "comments", "docstring", "docstrings", "emoji", "emojis",
		"mock", "mocks", "mocking", "stubs", "fallback", "fallbacks", "workaround", "workarounds", "hack", "hacks",
		"shortcuts", "placeholders", "test", "tests", "commit", "commits", "branch", "migration", "migrations", "schema",
		"api", "apis", "code", "codebase", "functions", "files", "secrets", "credentials", "hardcoded", "hardcoding",
		"hard-coded", "magic numbers", "globals", "global state", "inline styles", "compatibility", "refactoring",
		"refactors", "abstractions", "semicolons", "todos", "docs", "documentation", "explanations", "markdown", "unsafe",
		"regex", "sudo", "logic", "legacy", "services", "per file", "edits", "directory", "repo", "repository",
		"architecture", "you write",
	}
	tools = cues{
		"python", "node", "java", "javascript", "npm", "pnpm", "yarn", "bun", "uv", "pip", "poetry", "conda", "venv",
		"typescript", "tailwind", "pytest", "vitest", "jest", "powershell", "tabs", "spaces", "quotes", "camelcase",
		"snake_case", "kebab-case", "type hints", "english", "chinese", "spelling", "conventional commits",
		"standard library", "stdlib", "tdd", "utc", "rust", "ruby", "kotlin", "swift", "php", "react", "vue", "svelte",
		"angular", "djanflask", "fastapi", "spring", "sqlite", "postgres", "postgresql", "mysql", "redis", "docker", "vite",
		"js", "jquery", "cgo", "tailwindcss", "python3",
	}
	concerns = cues{
		"database", "db", "storage", "backend", "frontend", "styling", "validation", "testing", "tests", "logging", "auth",
		"state", "routing", "dependencies", "formatting", "linting", "everything",
	}
	platforms = cues{"windows", "linux", "macos", "mac", "android", "ios", "offline", "browsers"}
	standards = cues{
		"convention", "conventions", "existing", "guidelines", "style guide", "standards", "best practices", "principles",
		"approach", "pattern", "patterns", "pep8", "pep 8", "rules", "solid", "dry", "kiss", "yagni", "exactly", "strictly",
	}
	manners = cues{
		"in english", "in chinese", "in german", "in french", "in spanish", "in japanese", "in korean", "in russian",
		"in portuguese", "in plain", "concisely", "briefly",
	}

	screenNouns = cues{
		"the user", "users", "cursor", "button", "buttons", "column", "columns", "row", "rows", "cell", "cells", "icon",
		"icons", "label", "labels", "tooltip", "dropdown", "modal", "popup", "dialog", "sidebar", "navbar", "menu", "screen",
		"card", "cards", "chart", "plot", "border", "padding", "margin", "font", "spinner", "animation", "animations",
		"slider", "checkbox", "banner", "footer", "hover", "background", "title", "pixels", "width", "height", "col",
	}
	runtimeCues = cues{
		"if", "when", "after", "twice", "on submit", "on load", "on refresh", "on save", "on the left", "on the right",
		"at the top", "at the bottom",
	}
	errorWords = cues{
		"error", "exception", "failed", "fails", "warning", "invalid", "returns", "throws", "getting",
	}
	absences = cues{
		"found", "pass", "passed", "ran", "run", "failed", "shown", "show", "showing", "appear", "yet", "changed", "created",
		"generated", "here", "there", "so far", "worries", "problem",
	}
)
