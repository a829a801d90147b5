package grammar

// How an English clause opens.
var (
	// These may stand before an order without changing it.
	leadIns = words{
		"please", "and", "but", "also", "so", "then", "now", "ok", "okay", "yes", "oh", "hey", "just", "again", "actually", "btw",
		"however", "important", "note that", "remember to", "remember", "try to", "lets", "can you", "could you", "would you",
		"can we", "i want you to", "i need you to", "i would like you to", "i told you to", "i told you", "i said", "you", "we", "we will",
		"must", "should", "need to", "have to", "make sure to", "make sure you", "make sure we", "make sure that you", "be sure to", "for now",
	}
	bans = words{
		"do not", "never", "avoid", "stop", "must not", "should not", "may not", "lets not", "please not", "not to", "try not to",
		"you can not", "are not allowed to", "are not going to", "i do not want you to", "i do not want to", "do not want to",
		"i did not ask you to", "under no circumstances",
	}
	// These may stand between a ban and its verb.
	banAdverbs = words{"ever", "even", "try to", "go and", "be", "directly", "manually", "automatically", "should you"}
	subjects   = words{"i", "we", "you", "it", "its", "they", "this", "that", "there", "because", "since", "which"}
	copulas    = words{"is", "are", "was", "were"}
)

// English verbs. A verb that is common after "avoid" or "stop" is also listed in that form.
var (
	changeVerbs = words{
		"touch", "touching", "change", "changing", "modify", "modifying", "edit", "editing", "alter", "rewrite", "rewriting",
		"refactor", "refactoring", "rename", "reformat", "mess with", "make changes", "make any changes", "break", "breaking",
		"affect", "overwrite", "revert", "remove", "removing", "delete", "deleting", "move",
	}
	addVerbs = words{
		"add", "adding", "use", "using", "introduce", "introducing", "install", "installing", "create", "creating", "import",
		"include", "write", "writing", "generate", "rely on", "put", "leave",
	}
	// These are the steps of a programmer's day.
	choreVerbs = words{
		"commit", "committing", "push", "pushing", "force push", "force-push", "merge", "rebase", "amend", "deploy", "publish",
		"run", "running", "execute", "build", "test", "start", "restart", "kill", "upgrade", "git push", "git commit",
	}
	// Nobody asks for these, so a ban on one is about the way of working.
	badHabits = words{
		"hardcode", "hard-code", "hard code", "hardcoding", "guess", "guessing", "assume", "make assumptions", "invent", "make up",
		"mock", "fake", "skip", "suppress", "swallow", "apologize", "apologise", "overengineer", "over-engineer", "overcomplicate",
	}
	exposeVerbs = words{"log", "print", "expose", "leak", "store", "read", "share", "mention"}
	keepVerbs   = words{"keep", "keeping", "preserve", "maintain", "leave"}
	speakVerbs  = words{"answer", "reply", "respond", "speak", "talk", "write", "explain", "comment"}
	askVerbs    = words{"ask", "check with me", "confirm with me", "stop", "wait for my", "tell me", "let me know", "show me"}
	otherVerbs  = words{
		"fix", "update", "implement", "replace", "call", "format", "document", "open", "make", "give", "go", "set", "try", "check", "look", "find", "follow", "prefer", "review", "be", "list", "verify",
		"do", "return",
	}
	anyVerb = either{changeVerbs, addVerbs, choreVerbs, badHabits, exposeVerbs, keepVerbs, speakVerbs, askVerbs, otherVerbs}
)

// How long an order holds, in both languages.
var (
	lastingWords = words{
		"from now on", "from here on", "going forward", "in the future", "in future", "at all times", "for the rest of",
		"以后", "今后", "从现在开始", "从现在起", "往后", "后续都", "之后都", "永远", "始终", "一律", "任何时候", "全程",
	}
	forNowWords = words{
		"yet", "for now", "right now", "for the moment", "at this point", "this time", "this once",
		"先不", "先别", "先只", "暂时", "暂不", "现在不要", "现在别", "这次", "本次", "这一轮",
	}
	smallTalk = words{
		"thank you", "thanks", "thx", "ok", "okay", "great", "good", "nice", "cool", "perfect", "awesome", "hi", "hello", "hey",
		"hmm", "lgtm", "looks good", "sounds good", "got it", "makes sense", "done", "sorry", "how are you", "that works",
		"it works", "alright", "你好", "您好", "在吗", "谢谢", "多谢", "好的", "好", "嗯", "不错", "很好", "收到", "明白", "明白了", "没问题", "辛苦",
	}
)

// What an English statement is about.
var (
	projectNouns = words{
		"file", "files", "folder", "directory", "package", "test", "tests", "fixtures", "snapshots", "schema", "database",
		"migration", "migrations", "api", "config", "lockfile", "backend", "frontend", "vendor", "vendored", "generated", "ci",
	}
	codeWords = words{
		"dependency", "dependencies", "deps", "library", "libraries", "packages", "frameworks", "comments", "docstrings", "emoji",
		"emojis", "mocks", "fallbacks", "workarounds", "hacks", "placeholders", "globals", "semicolons", "tests", "files",
		"commits", "migrations", "documentation", "docs", "any type", "ts-ignore", "console.log", "secrets",
	}
	tools = words{
		"npm", "pnpm", "yarn", "bun", "uv", "pip", "poetry", "conda", "python", "typescript", "javascript", "rust", "java",
		"react", "vue", "redux", "jquery", "lodash", "tailwind", "django", "flask", "fastapi", "pytest", "jest", "vitest", "sqlite",
		"postgres", "mysql", "redis", "docker", "powershell", "sudo", "tabs", "spaces", "single quotes", "double quotes",
		"camelcase", "snake_case", "type hints", "conventional commits", "standard library", "stdlib",
	}
	chooseVerbs = words{"use", "only use", "prefer", "i prefer", "stick to", "stick with", "this project uses"}
	concerns    = words{"database", "backend", "frontend", "styling", "validation", "testing", "tests", "logging", "formatting", "linting"}
	standards   = words{"convention", "conventions", "guidelines", "style guide", "code style", "coding style", "pep8", "pep 8"}
	languages   = words{"english", "chinese", "german", "french", "spanish", "japanese", "korean", "russian", "portuguese"}
	secrets     = words{"password", "passwords", "secret", "secrets", "credentials", "tokens", "key", "keys", ".env"}
	workUnits   = words{"change", "edit", "fix", "bug", "feature", "task", "step", "phase", "commit", "push"}
	unchanged   = words{"unchanged", "untouched", "intact", "alone", "as is", "as-is", "as it is", "as they are", "in place"}
	// The model cannot go on by itself.
	doubts = words{"unsure", "not sure", "in doubt", "unclear", "ambiguous", "stuck", "blocker", "blocked"}
	// The user keeps a say.
	consents = words{
		"without asking", "without my", "without permission", "unless i ask", "unless i say", "unless i tell", "unless i explicitly",
		"until i say", "until i confirm", "until i approve", "until i tell", "when i say so", "only when i ask", "only after i",
	}

	// These show that an order is about how the product behaves as it runs.
	runTimeWords = words{"if", "when", "on click", "on hover", "on load"}
	// These show that an order is about what the product shows. Such an order is carried out once.
	screenWords = words{
		"show", "display", "visible", "click", "users", "button", "buttons", "column", "row", "icon", "label", "dropdown",
		"modal", "dialog", "sidebar", "toolbar", "menu", "screen", "page", "cell", "cells", "border", "card", "spinner", "footer", "header",
	}
)
