package anchor

// How a clause opens, and what makes it a question or a guess.
var (
	// leadIns may stand before an order without changing it.
	leadIns = cues{
		"it is important that you", "it is important that we", "it is important to", "it is critical that you",
		"it is crucial that you", "please", "kindly", "hmm", "well", "i already told you", "and", "but", "also", "so",
		"then", "now", "ok", "okay", "alright", "yes", "yeah", "oh", "hey", "just", "again", "actually", "btw", "plus",
		"first", "next", "finally", "however", "still", "obviously", "definitely", "absolutely", "seriously", "important",
		"note that", "this time", "for now", "remember to", "remember that", "remember", "keep in mind that", "keep in mind",
		"do not forget to", "try to", "lets", "let us", "help me to", "help me", "go ahead and", "can you", "could you",
		"would you", "will you", "can we", "could we", "i want you to", "i need you to", "i would like you to",
		"i would like to", "i want to", "i need to", "we want to", "we need to", "we have to", "we should", "we must",
		"you need to", "you have to", "you should", "you must", "you are to", "i told you to", "i told you",
		"i asked you to", "i said", "as i said", "like i said", "listen", "crucially", "importantly", "next time",
		"you should be", "we should be", "id like to", "i mean", "i meant", "i remind you that", "as a reminder",
		"to be clear",
	}
	politeOpenings   = cues{"can you", "could you", "would you", "will you", "can we", "could we", "please"}
	questionOpenings = cues{
		"why", "what", "how", "where", "which", "who", "is", "are", "was", "were", "does", "did", "should", "shall", "must i",
		"must we", "can i", "do i", "do we", "do you", "do not you", "do not we", "have you", "would it", "will it",
		"i wonder", "whether",
	}
	guesses = cues{
		"maybe", "perhaps", "probably", "i guess", "i suppose", "seems", "apparently", "might", "not sure why",
		"am not sure if", "for some reason", "used to", "is supposed to", "was supposed to", "were supposed to",
	}
	subjects = cues{
		"i", "we", "you", "it", "they", "he", "she", "this is", "that", "there", "those are", "these are", "because", "since",
		"as", "otherwise", "let me", "which",
	}
	subordinators = cues{
		"why", "if", "whether", "when", "because", "that", "which", "where", "think", "so", "how", "what",
	}
	// These point at something on offer, and mean nothing later.
	pointers = cues{
		"that", "this", "it", "those", "these", "them", "option", "the first", "the second", "the third", "the last",
		"the other", "the former", "the latter",
	}
	articles = cues{"a", "an", "the"}
)

// Bans and waivers: "don't touch it", "no mocks", "no need to restart".
var (
	bans = cues{
		"do not", "never", "avoid", "refrain from", "try not to", "stop", "quit", "no do not", "under no circumstances",
		"at no point", "be careful not to", "careful not to", "stay away from", "stay out of", "hands off", "hold off on",
		"you can not", "you are not allowed to", "you are not to", "you may not", "you shall not", "you will not",
		"you do not", "you never", "i did not ask you to", "i did not ask for", "i did not tell you to",
		"i never asked you to", "i never asked for", "i do not want you to", "i do not want to", "i do not want you",
		"i do not want", "i do not wish to", "i never want", "i want no", "i would rather not", "i would rather you did not",
		"i will not", "i am not going to", "i am not planning to", "we do not want to", "we do not want", "we do not",
		"we never", "we can not", "we will never", "we will not", "we are not going to", "we are not using",
		"you are not supposed to", "it is important not to",
	}
	stops        = cues{"stop", "quit"}
	beforeNot    = cues{"lets", "let us", "you", "we", "please", "to", "should", "must", "remember"}
	intensifiers = cues{
		"ever", "even", "actually", "try to", "attempt to", "go and", "should you", "you to", "to", "be", "need to",
	}
	shortfalls     = cues{"can not", "you do not"}
	refusals       = cues{"there is no need for", "no more", "no need for", "no", "zero"}
	refusalEndings = cues{"allowed", "permitted", "please"}
	excuses        = cues{
		"there is no need to", "no need to", "you do not need to", "you do not have to", "i do not need you to",
		"i do not need", "skip", "ignore", "forget about",
	}
	// After "don't", these excuse the model from something.
	waivers = cues{"worry about", "care about", "bother with", "bother", "need to", "need"}
)

// What must stay, and how far a change may go: "keep the API", "only edit src".
var (
	keepVerbs  = cues{"keep", "preserve", "maintain", "retain", "leave"}
	keepIdioms = cues{
		"one", "it up", "up", "on", "at it", "me", "in mind", "an eye", "that in mind", "this in mind", "track", "calm",
		"it going", "it coming", "them coming", "the change", "a",
	}
	keptGerunds = cues{"existing", "everything", "using", "logging", "naming", "formatting", "styling"}
	leftAlone   = cues{"alone", "in place", "to me"}
	virtues     = cues{
		"simple", "minimal", "small", "short", "concise", "brief", "clean", "stable", "separate", "green", "passing",
		"out of", "compact", "readable", "dry", "modular", "generic", "lightweight", "focused",
	}
	preserving = cues{
		"unchanged", "untouched", "intact", "as is", "as-is", "as it is", "as they are", "as before", "stay", "stays",
		"remain", "remains", "compatible", "compatibility", "keep working", "still work", "still works", "still pass",
		"continue to",
	}
	invariants = cues{
		"unchanged", "untouched", "intact", "as is", "as-is", "as it is", "as they are", "as before", "the same", "existing",
		"current", "original", "stay", "stays", "remain", "remains", "compatible", "compatibility", "consistent",
		"consistency", "in sync", "up to date", "still", "nothing", "not break", "not affect", "not change", "identical",
	}
	theRest      = cues{"everything else", "the rest", "all else"}
	assurances   = cues{"make sure", "be sure", "ensure", "make certain", "take care", "be careful"}
	goalOpenings = cues{"that", "to", "you", "we"}
	onlies       = cues{"only", "you can only", "you may only", "you are only allowed to", "exclusively", "solely"}
	limits       = cues{
		"smallest change", "minimum necessary", "minimal changes", "minimal change", "bare minimum", "nothing more",
		"nothing else", "where possible", "wherever possible", "whenever possible", "as little as possible",
		"as much as possible", "without comments", "sparingly", "source of truth", "small commits", "small steps",
	}
	ceilings   = cues{"max", "maximum", "at most", "no more than", "under", "less than", "fewer than"}
	focusVerbs = cues{"focus on", "concentrate on", "be careful with"}
)

// How long and how widely an order holds: "from now on", "for every fix", "until I say".
var (
	lastingCues = cues{
		"from now on", "from here on", "from this point on", "going forward", "moving forward", "in the future", "in future",
		"henceforth", "at all times", "as a rule", "for the rest of", "for this session", "throughout this",
		"for all future", "以后都", "今后", "从现在开始", "从现在起", "从今以后", "往后", "后续都", "之后都", "永远", "始终",
		"一律", "任何时候", "全程", "from here on out", "for the whole", "for this whole",
	}
	firmCues = cues{
		"at all", "always", "never", "ever", "under no circumstances", "under any circumstances", "no matter what", "anywhere",
	}
	universals = cues{
		"all", "every", "everywhere", "any", "each", "throughout", "anything", "everything", "whatever",
	}
	routines = cues{
		"you are not sure", "you are unsure", "is unclear", "at a time", "before committing", "before you commit",
		"before pushing", "before you push", "before any", "after each", "after every", "before each", "before every",
		"every time you", "each time you", "whenever you", "any time you", "whenever i say", "when i say", "whenever i ask",
		"when you finish", "when in doubt", "if in doubt", "if unsure", "before you do", "before doing", "before making",
		"before you make", "after you make", "after making", "as you go", "as we go", "as you work",
	}
	eachOf    = cues{"for each", "for every", "with each", "with every", "on each", "on every"}
	workUnits = cues{
		"change", "edit", "fix", "bug", "feature", "task", "step", "phase", "commit", "pr", "prompt", "function", "endpoint",
		"request",
	}
	occasions = cues{
		"whenever you", "whenever", "when you", "when", "before you", "before", "after you", "if you", "if you need to",
		"as you", "as we", "while you",
	}
	encounters = cues{
		"find", "hit", "notice", "encounter", "run into", "get stuck", "are stuck", "spot", "discover",
	}
	glances    = cues{"look", "read", "start", "run"}
	conditions = cues{"before", "first", "approval", "confirmation", "permission"}
	// The user keeps a say, or gives it up.
	gates = cues{
		"without asking", "without stopping", "without my", "without permission", "without approval", "until i", "unless i",
		"only after i", "only when i", "only if i", "before you say", "approved by me", "with me before", "with me first",
		"not approved", "not asked", "not told",
	}
)

// Choices of tool, style and place: "stick to Go", "use X, not Y", "put all Z in lib".
var (
	loyalVerbs = cues{
		"stick to", "stick with", "stay within", "stay with", "stay on", "stay in", "adhere to", "conform to", "comply with",
		"prefer", "favor", "favour", "respect", "limit changes", "limit your", "limit yourself", "restrict changes",
		"restrict your", "be concise", "be brief", "be terse", "be consistent", "continue using", "continue to use",
	}
	contrasts    = cues{"nothing else", "not", "never", "and not"}
	replacements = cues{"instead of", "rather than"}
	freeChoices  = cues{"any", "anything", "everything", "whatever", "whichever"}
	purposes     = cues{"for", "as", "to manage", "to handle"}
	instruments  = cues{"in", "with", "using"}
	conformity   = cues{
		"consistent with", "in line with", "same way as", "same style as", "same pattern as", "as read-only",
		"the rest of the app", "the rest of the application", "the rest of the code", "the rest of the codebase",
		"the rest of the project",
	}
	placeVerbs = cues{"put", "place", "store", "save", "define"}
	places     = cues{"in", "into", "under", "inside"}
)

// Statements: "we use pnpm", "it must stay", "vendor is off limits".
var (
	habits = cues{
		"we will always", "we will only", "we use", "we only", "we always", "we rely on", "we follow", "we prefer",
		"we stick", "we will stick", "we are sticking", "we target", "i prefer", "i would prefer", "i always want",
		"i only want you to", "i will stick", "this project uses", "this repo uses", "our convention is",
		"the convention is", "the rule is", "i would rather", "my preference is", "my preference would be", "i only want",
		"i want all", "we want all",
	}
	wishes       = cues{"i want", "i need", "i would like", "we want", "we need"}
	plans        = cues{"i will", "we will", "i am going to"}
	reservations = cues{"myself", "manually", "on my own"}
	copulas      = cues{"is", "are"}
	rulings      = cues{
		"off limits", "off-limits", "forbidden", "prohibited", "banned", "read-only", "out of scope", "mandatory",
		"non-negotiable", "not allowed", "not accepted", "not acceptable", "not permitted", "not tolerated", "not an option",
	}
	// The present tense can state a rule: "all new code goes in v2".
	customs = cues{
		"goes in", "goes into", "go in", "go into", "belongs in", "belong in", "lives in", "live in", "is required",
		"are required", "is not needed", "is not required",
	}
	modals = cues{
		"must", "should", "shall", "has to", "have to", "needs to", "need to", "needs", "is to", "are to", "can not",
	}
	limiters = cues{
		"only", "no", "follow", "compatible", "work on", "run on", "limited to", "restricted to", "work with", "work in",
		"work offline", "support", "the only",
	}
	exclusions = cues{"no", "none", "nothing", "nobody", "only"}
	abilities  = cues{"be able to", "not be able to"}
	// After "must", these draw a conclusion.
	deductions = cues{
		"be the", "be a", "be an", "be some", "be something", "be because", "be due", "be related", "be wrong", "be broken",
		"be missing", "be coming", "be in the", "be why", "be it", "be caused", "be failing", "be stale", "be cached",
		"be me", "be my", "be nice", "be doing", "be getting", "be from", "be another", "not have", "not be getting", "have",
		"say", "admit", "go",
	}
)
