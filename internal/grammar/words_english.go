package grammar

// How an English clause opens.
var (
	// These may stand before an order without changing it.
	leadIns = words{
		"now", "yes", "just", "again", "actually", "however", "important", "note that", "remember to", "remember",
		"try to", "lets", "i want you to", "i need you to", "i would like you to", "i told you to", "i said", "you", "we",
		"we will", "must", "should", "need to", "have to", "make sure to", "make sure you", "make sure that you",
		"be sure to", "for now", "i told you", "make sure we",
	}
	bans = words{
		"do not", "never", "avoid", "stop", "must not", "should not", "may not", "lets not", "please not", "not to", "try not to",
		"you can not", "are not allowed to", "are not going to", "i do not want you to", "i do not want to", "do not want to",
		"i did not ask you to", "under no circumstances",
	}
	// These may stand between a ban and its verb.
	banAdverbs = words{"ever", "try to", "be", "directly", "manually", "automatically", "should you"}
	subjects   = words{"i", "we", "you", "it", "its", "they", "this", "that", "there", "because"}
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
		"hardcode", "hard-code", "hardcoding", "guess", "guessing", "assume", "make assumptions", "invent", "make up",
		"mock", "fake", "skip", "suppress", "swallow", "apologize", "overengineer", "over-engineer",
	}
	exposeVerbs = words{"log", "print", "expose", "leak", "store", "read"}
	keepVerbs   = words{"keep", "keeping", "preserve", "maintain", "leave"}
	speakVerbs  = words{"answer", "reply", "respond", "speak", "talk", "write", "explain"}
	askVerbs    = words{"ask", "check with me", "confirm with me", "stop", "wait for my", "tell me", "let me know"}
	otherVerbs  = words{
		"fix", "update", "implement", "replace", "open", "make", "give", "go", "set", "try", "check", "look", "find",
		"follow", "review", "be", "do",
	}
	anyVerb = either{changeVerbs, addVerbs, choreVerbs, badHabits, exposeVerbs, keepVerbs, speakVerbs, askVerbs, otherVerbs}
)

// How long an order holds, in both languages.
var (
	lastingWords = words{
		"from now on", "going forward", "in the future", "at all times", "for the rest of", "in future", "from here on",
		"以后", "今后", "从现在开始", "从现在起", "后续都", "之后都", "永远", "始终", "一律", "全程",
	}
	forNowWords = words{
		"yet", "for now", "right now", "this time", "this once", "at this point",
		"先不", "先别", "先只", "暂时", "暂不", "现在不要", "现在别", "这次", "本次",
	}
	smallTalk = words{
		"thank you", "thanks", "ok", "okay", "great", "good", "nice", "cool", "perfect", "hi", "hello", "hey", "hmm",
		"lgtm", "looks good", "got it", "done", "sorry", "how are you", "that works", "it works", "alright", "thx",
		"你好", "谢谢", "好的", "好", "嗯", "不错", "收到", "明白了", "没问题", "辛苦", "很好",
	}
)

// What an English statement is about.
var (
	projectNouns = words{
		"file", "files", "folder", "directory", "package", "test", "tests", "fixtures", "schema", "database", "migrations",
		"api", "config", "lockfile", "backend", "frontend", "vendor", "generated", "migration",
	}
	codeWords = words{
		"dependency", "dependencies", "deps", "library", "libraries", "packages", "frameworks", "comments", "docstrings",
		"emoji", "emojis", "mocks", "fallbacks", "workarounds", "globals", "tests", "files", "commits", "migrations",
		"documentation", "docs", "console.log", "secrets", "semicolons", "any type",
	}
	tools = words{
		"npm", "pnpm", "yarn", "bun", "uv", "pip", "poetry", "conda", "python", "typescript", "javascript", "rust",
		"react", "redux", "jquery", "lodash", "tailwind", "django", "fastapi", "pytest", "jest", "vitest", "sqlite",
		"postgres", "docker", "tabs", "spaces", "single quotes", "double quotes", "camelcase", "snake_case", "type hints",
		"conventional commits", "standard library", "java", "vue", "flask", "redis", "powershell",
	}
	chooseVerbs = words{"use", "only use", "prefer", "i prefer", "stick to", "stick with", "this project uses"}
	concerns    = words{
		"database", "backend", "frontend", "styling", "validation", "testing", "tests", "logging", "formatting",
		"linting",
	}
	standards = words{"convention", "conventions", "guidelines", "style guide", "code style", "pep8"}
	languages = words{"english", "chinese", "german", "french", "spanish", "japanese"}
	secrets   = words{"password", "passwords", "secret", "secrets", "credentials", "tokens", "key", "keys", ".env"}
	workUnits = words{"change", "edit", "fix", "bug", "feature", "task", "step", "phase", "commit", "push"}
	unchanged = words{"unchanged", "untouched", "intact", "alone", "as is", "as-is", "as it is", "as they are", "in place"}
	// The model cannot go on by itself.
	doubts = words{"unsure", "not sure", "in doubt", "unclear", "ambiguous", "stuck", "blocker", "blocked"}
	// The user keeps a say.
	consents = words{
		"without asking", "without my", "without permission", "unless i ask", "unless i say", "unless i tell",
		"until i say", "until i confirm", "until i approve", "when i say so", "only when i ask", "only after i",
		"unless i explicitly", "until i tell",
	}

	// These show that an order is about how the product behaves as it runs.
	runTimeWords = words{"if", "when", "on click"}
	// These show that an order is about what the product shows. Such an order is carried out once.
	screenWords = words{
		"show", "display", "click", "users", "button", "buttons", "column", "row", "icon", "label", "modal", "sidebar",
		"menu", "screen", "page", "cell", "border", "spinner", "footer", "header",
	}
)
