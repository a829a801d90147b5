package anchor

// How a clause opens.
var (
	politeOpenings = cues{"can you", "could you", "would you", "will you", "can we", "could we", "please"}
	// leadIns may stand before an order without changing it.
	leadIns = cues{
		"it is important that you", "it is important that we", "it is important to", "it is critical that you",
		"it is crucial that you", "please", "kindly", "hmm", "well", "wait no", "i already told you", "you should be",
		"we should be", "and", "but", "also", "so", "then", "now", "ok", "okay", "alright", "yes", "yeah", "oh", "hey",
		"just", "again", "actually", "btw", "plus", "first", "next", "finally", "however", "still", "obviously",
		"definitely", "absolutely", "seriously", "important", "note that", "this time", "for now", "remember to",
		"remember that", "remember", "keep in mind that", "keep in mind", "do not forget to", "try to", "lets", "let us",
		"help me to", "help me", "go ahead and", "can you", "could you", "would you", "will you", "can we", "could we",
		"i want you to", "i need you to", "i would like you to", "i would like to", "id like to", "i want to", "i need to",
		"we want to", "we need to", "we have to", "we should", "we must", "you need to", "you have to", "you should",
		"you must", "you are to", "i told you to", "i told you", "i asked you to", "i said", "as i said", "like i said",
	}
	questionOpenings = cues{
		"why", "what", "how", "where", "which", "who", "is", "are", "was", "were", "does", "did", "should", "shall", "must i",
		"must we", "can i", "do i", "do we", "do you", "do not you", "do not we", "have you", "would it", "will it",
		"i wonder", "whether",
	}
	bans = cues{
		"you can not", "we are not using", "we will never", "do not", "never", "avoid", "refrain from", "try not to", "stop",
		"quit", "no do not", "under no circumstances", "at no point", "be careful not to", "careful not to",
		"you are not allowed to", "you are not to", "you may not", "you shall not", "stay away from", "stay out of",
		"hands off", "hold off on", "i do not want you to", "i do not want to", "i do not wish to", "i never want",
		"i would rather not", "i would rather you did not", "we do not want to", "we do not want", "we do not", "we never",
		"we can not", "i do not want you", "i do not want",
	}
	beforeNot    = cues{"lets", "let us", "you", "we", "please", "to", "should", "must", "remember"}
	intensifiers = cues{
		"need to", "ever", "even", "actually", "try to", "attempt to", "go and", "should you", "you to", "to",
	}
	assurances   = cues{"make sure", "be sure", "ensure", "make certain", "take care", "be careful"}
	goalOpenings = cues{"that", "to", "you", "we"}
	refusals     = cues{"there is no need for", "no more", "no need for", "no", "zero"}
	excuses      = cues{"there is no need to", "no need to", "you do not need to", "you do not have to"}
	keepVerbs    = cues{"keep", "preserve", "maintain", "retain", "leave"}
	loyalVerbs   = cues{
		"stick to", "stick with", "stay within", "stay with", "stay on", "stay in", "adhere to", "conform to", "comply with",
		"prefer", "favor", "favour", "respect", "limit changes", "limit your", "limit yourself", "restrict changes",
		"restrict your", "be concise", "be brief", "be terse", "be consistent", "continue using", "continue to use",
	}
	habits = cues{
		"we will always", "we will only", "we use", "we only", "we always", "we rely on", "we follow", "we prefer",
		"we stick", "we will stick", "we are sticking", "we target", "i prefer", "i would prefer", "i always want",
		"i only want you to", "i will stick", "this project uses", "this repo uses", "our convention is",
		"the convention is", "the rule is", "i would rather", "my preference is", "my preference would be",
	}
	glances   = cues{"look", "read", "start", "run"}
	onlies    = cues{"only", "you can only", "you may only", "you are only allowed to"}
	stops     = cues{"stop", "quit"}
	occasions = cues{
		"whenever you", "whenever", "when you", "when", "before you", "before", "after you", "if you need to", "if you",
	}
	// After "don't", these excuse the model from something.
	waivers = cues{"worry about", "care about", "bother with", "bother", "need to", "need"}
	theRest = cues{"everything else", "the rest", "all else"}
	wishes  = cues{"i want", "i need", "i would like", "we want", "we need"}
	modals  = cues{
		"must", "should", "shall", "has to", "have to", "needs to", "need to", "needs", "is to", "are to", "can not",
	}
	contrasts = cues{"nothing else", "not", "never", "and not"}
	subjects  = cues{
		"i", "we", "you", "it", "they", "he", "she", "this is", "that", "there", "those are", "these are", "because", "since",
		"as", "otherwise", "let me", "which",
	}
)

// How long and how firmly it holds.
var (
	lastingCues = cues{
		"from now on", "from here on out", "from here on", "from this point on", "going forward", "moving forward",
		"in the future", "in future", "henceforth", "at all times", "as a rule", "for the rest of", "for this session",
		"for this whole", "throughout this", "for all future", "以后都", "今后", "从现在开始", "从现在起", "从今以后", "往后",
		"后续都", "之后都", "永远", "始终", "一律", "任何时候", "全程",
	}
	firmCues = cues{
		"at all", "always", "never", "ever", "under no circumstances", "under any circumstances", "no matter what", "anywhere",
	}
	routines = cues{
		"you are not sure", "you are unsure", "is unclear", "at a time", "after each", "after every", "before each",
		"before every", "before committing", "before you commit", "before pushing", "before you push", "before any",
		"every time you", "each time you", "whenever you", "any time you", "when you finish", "when in doubt", "if in doubt",
		"if unsure", "as you go", "with every change", "with each change", "for every change", "for each change",
		"as you work",
	}
	conditions = cues{"before", "first", "approval", "confirmation", "permission"}
	universals = cues{"all", "every", "everywhere", "any", "each", "throughout"}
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
	virtues = cues{
		"simple", "minimal", "small", "short", "concise", "brief", "clean", "stable", "separate", "green", "passing",
		"out of", "compact", "readable",
	}
	leftAlone = cues{"alone", "in place", "to me"}
	limits    = cues{
		"smallest change", "minimum necessary", "minimal changes", "minimal change", "bare minimum", "nothing more",
		"nothing else", "where possible", "wherever possible", "whenever possible", "as little as possible",
		"as much as possible", "without comments", "sparingly", "source of truth",
	}
	limiters     = cues{"only", "no", "follow", "compatible", "work on", "run on", "limited to", "restricted to"}
	reservations = cues{"myself", "manually", "on my own"}
	// These point at something on offer, and mean nothing later.
	pointers = cues{
		"that", "this", "it", "those", "these", "them", "option", "the first", "the second", "the third", "the last",
		"the other", "the former", "the latter",
	}
	abilities     = cues{"be able to", "not be able to"}
	forbiddenCues = cues{
		"off limits", "off-limits", "not allowed", "forbidden", "prohibited", "banned", "allowed", "out of scope", "mandatory",
		"non-negotiable", "is frozen",
	}
	keepIdioms = cues{
		"one", "it up", "up", "on", "at it", "me", "in mind", "an eye", "that in mind", "this in mind", "track", "calm",
		"it going", "it coming", "them coming", "the change", "a",
	}
	keptGerunds = cues{"existing", "everything", "using", "logging", "naming", "formatting", "styling"}

	guesses = cues{
		"maybe", "perhaps", "probably", "i guess", "i suppose", "seems", "apparently", "might", "not sure why",
		"am not sure if", "for some reason", "supposed to", "used to",
	}
	subordinators = cues{
		"why", "if", "whether", "when", "because", "that", "which", "where", "think", "so", "how", "what",
	}
	// After "must", these draw a conclusion.
	deductions = cues{
		"be the", "be a", "be an", "be some", "be something", "be because", "be due", "be related", "be wrong", "be broken",
		"be missing", "be coming", "be in the", "be why", "be it", "be caused", "be failing", "be stale", "be cached", "be me",
		"be my", "be nice", "be doing", "be getting", "be from", "be another", "not have", "not be getting", "have been",
		"have missed", "have changed", "have broken", "have forgotten", "have made", "have done", "have gone", "have failed",
		"have", "say", "admit", "go",
	}
)
