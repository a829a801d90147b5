package grammar

import "strings"

// The patterns that the frames in ban_frames.go are made of.

// ahead matches where one of its choices does, and consumes nothing.
type ahead []pattern

func (choices ahead) cut(s string) (string, bool) { return s, matches(either(choices), s) }

// inClause is like [later], but does not pass a comma.
type inClause []pattern

func (choices inClause) cut(s string) (string, bool) {
	rest, ok := later(choices).cut(s)
	if !ok || strings.Contains(s[:len(s)-len(rest)], ",") {
		return s, false
	}
	return rest, true
}

// chineseLabel matches the words that say what a path is, as in 公共组件 src/ui.
type chineseLabel struct{}

func (chineseLabel) cut(s string) (string, bool) {
	label, rest, _ := strings.Cut(s, " ")
	isNoun := hasHan(label) && matches(lacks{workVerbs, editingVerbs, exceptWords, chineseDescribers}, label)
	if !isNoun || pathsIn(firstWord(rest)) == nil {
		return s, false
	}
	return rest, true
}

var restOfClause = later{end{}}

// How files are said to be protected.
var (
	offLimits = either{
		seq{maybe{copulas, words{"strictly", "completely", "all"}}, words{"off limits", "off-limits"}},
		seq{copulas, maybe{words{"strictly", "completely", "all"}}, words{
			"read-only", "read only", "readonly", "frozen", "out of bounds", "hands-off", "hands off", "untouchable",
			"a no-go", "out of scope", "not yours to touch",
		}},
		seq{
			maybe{words{"must", "should", "has to", "have to", "needs to", "need to"}},
			// "It remains unchanged" reports that something did not work.
			either{words{"stay", "stays", "remain", "be left"}, seq{words{"remains"}, not{words{"unchanged", "unmodified"}}}},
			maybe{completely},
			leftAlone,
		},
		words{
			"is locked", "must not change", "should not change",
			"保持不变", "保持原样", "保持不动", "是只读的", "只读", "只能看不能改", "只能读不能改", "只能读不能写",
		},
	}
	completely = words{"completely", "exactly", "totally", "the hell", "well"}
	mustNotBe  = seq{
		words{"must not", "must never", "should not", "should never", "may not", "is not to", "are not to"},
		words{"be"},
		maybe{words{"manually", "directly"}},
	}
	changed   = words{"touched", "changed", "modified", "edited", "altered", "overwritten", "hand-edited"}
	mayChange = seq{words{"should", "may", "must", "is to"}, either{words{"change"}, seq{words{"be"}, changed}}}
	leftAlone = words{
		"alone", "untouched", "unchanged", "unmodified", "as is", "as-is", "as it is", "as they are", "be", "as read-only",
		"read-only", "不变", "不动", "原样",
	}
	stayOut = words{
		"stay out of", "keep out of", "stay away from", "keep away from", "hands off", "keep your hands off",
		"steer clear of",
	}
	nothingGets = seq{words{"nothing"}, words{"gets", "is to be", "should be", "may be", "should get"}}
	forbidden   = seq{
		maybe{words{"is", "are", "strictly", "absolutely", "是"}},
		words{
			"forbidden", "banned", "prohibited", "not allowed", "not permitted", "a no-no", "off the table", "off limits",
			"off-limits", "禁止的", "不允许的", "禁用",
		},
	}
	chineseEmphasis = maybe{
		words{
			",",
			"千万", "绝对", "一律", "都", "也", "就", "先", "暂时", "你", "请", "一个", "一行", "一个字", "坚决", "永远",
			"一定", "务必", "谁都", "这次", "以后", "可", "全都",
		},
	}
)

// How the work is confined to some files.
var (
	onlyVerbs = either{
		editingVerbs,
		seq{words{"add or", "create or", "write or"}, editingVerbs},
		seq{words{"add", "write", "写", "加", "补"}, has{words{"tests", "测试"}}},
		words{"负责", "处理", "work in", "work on", "work inside", "work within", "work under"},
	}
	onlyCues = either{
		seq{
			maybe{words{"you", "can", "may", "should", "must", "are", "allowed to", "i want you to"}},
			words{"only"},
			maybe{words{"allowed to", "ever", "be"}},
			onlyVerbs,
		},
		seq{
			maybe{words{"you", "can", "may", "should"}},
			onlyVerbs,
			either{words{"only", "nothing but", "nothing except"}, seq{words{"nothing"}, outsideWords}},
			maybe{insideWords},
		},
		words{"just touch"},
		seq{words{"stay", "work only"}, insideWords},
		seq{words{"do not go", "do not stray", "do not wander", "do not work"}, outsideWords},
		seq{
			maybe{words{"keep", "limit", "restrict", "confine", "scope", "all"}, determiners},
			words{"changes", "change", "edits", "work", "diff", "scope", "yourself"},
			maybe{words{"should", "must", "be", "is", "are", "stay", "strictly"}},
			words{"limited to", "restricted to", "confined to", "scoped to", "inside", "within", "only in"},
		},
		seq{
			words{"keep", "limit", "restrict", "confine", "scope"},
			maybe{determiners},
			words{"changes", "change", "edits", "work", "diff", "fix", "yourself"},
			words{"to", "in", "under"},
		},
		seq{
			words{"the only file", "the only files", "the only folder"},
			words{"you"},
			words{"may", "can", "should", "are allowed to"},
			editingVerbs,
			copulas,
		},
		seq{words{"只", "仅", "只能", "只许", "只准", "只允许", "只可以", "仅限", "仅允许"}, maybe{words{"你"}}, onlyVerbs},
		seq{
			maybe{words{"改动", "修改", "范围", "所有", "的", "把", "都", "只", "要", "请"}},
			words{"限制在", "限定在", "仅限于", "仅限", "限于", "控制在"},
		},
	}
)

// talkOnly asks for words and no work.
var talkOnly = either{
	seq{
		words{
			"plan", "planning", "analysis", "discussion", "investigation", "research", "review", "diagnose", "diagnosis",
			"investigate", "analyze",
		},
		words{"only"},
		either{end{}, holdWords},
	},
	seq{
		maybe{words{"a", "stay", "stay in", "you are in", "work"}}, words{"read-only", "read only"},
		maybe{words{"mode", "task", "review", "investigation", "session", "please"}}, either{end{}, holdWords},
	},
	seq{
		words{"just", "only"}, maybe{words{"give me", "make", "write", "propose", "a", "the"}},
		words{"plan", "discuss", "analyze", "analyse", "investigate", "diagnose", "brainstorm"}, has{holdWords},
	},
	seq{
		words{"只", "仅", "只要", "只需", "只需要"}, maybe{words{"负责", "做", "给", "给我", "出", "给出"}},
		words{"分析", "讨论", "方案", "排查", "调研", "计划", "读不写", "看不改", "读不改"},
		maybe{tailWords, words{"原因", "问题"}},
		end{},
	},
	words{"只读模式"},
}

// How a ban is put with "no".
var (
	noCues = seq{
		maybe{words{"with", "make"}},
		words{"no", "no more", "zero", "i do not want", "i do not want any", "i do not want to see", "i do not need"},
	}
	// A lost comma makes "no, push it" look like a ban. A verb is a noun only in these forms.
	verbAsNoun = either{
		wordTest(isGerund), wordTest(isPlural), programs, words{"force"},
		seq{either{gitVerbs, subcommands}, either{end{}, listJoiners, holdWords, words{"at the end", "please", "needed"}}},
	}
	orderAfterNo = seq{not{verbAsNoun}, either{anyVerb, editingVerbs}}

	standardLibrary     = words{"stdlib", "standard library", "标准库"}
	standardLibraryOnly = seq{maybe{words{"use"}}, either{
		seq{
			words{"only", "only use", "stick to", "stick with", "只用", "只能用", "只使用"},
			maybe{words{"the", "python", "go"}},
			standardLibrary,
		},
		seq{maybe{words{"the"}}, standardLibrary, words{"only"}},
	}}
)

// How the user says what they would rather not have done.
var (
	reluctance = words{
		"i do not want to", "we do not want to", "i would rather not", "i would prefer not to", "不想", "我不想", "我们不想",
	}
	// With one of these, the user is tired of doing it, and wants it done for them.
	drudgery = words{"manually", "by hand", "myself", "every", "each", "again", "keep", "手动", "每次", "自己", "再"}
)

// How the user asks to be asked.
var (
	asking = either{
		seq{maybe{words{"you", "must", "should", "need to", "have to"}}, words{
			"ask", "ask me", "check with me", "check in with me", "confirm with me", "confirm", "run it by me",
			"talk to me", "ask for permission", "ask permission", "ask for confirmation", "ask for approval",
		}},
		seq{
			words{"wait for", "get", "ask for", "you need"},
			maybe{words{"my", "explicit"}},
			words{"ok", "okay", "approval", "permission", "confirmation", "go-ahead", "go ahead", "sign-off", "review", "go"},
		},
		seq{
			words{"let me", "wait for me to"},
			words{"review", "approve", "confirm", "check", "see"},
			maybe{words{"it", "the diff", "the plan", "the changes"}},
		},
	}
	presenting = either{
		words{
			"show me", "give me", "propose", "tell me", "explain", "walk me through", "discuss", "lets discuss", "outline",
			"present",
		},
		seq{words{"i want", "i need", "i would like"}, words{"to see", "to review", "to approve", "to understand", "a plan"}},
	}
	planning      = seq{presenting, later{words{"before"}}}
	needsApproval = seq{
		words{"needs", "need", "requires", "require"},
		maybe{words{"my", "explicit"}},
		words{"approval", "permission", "ok", "confirmation", "sign-off"},
	}
	thenAsk = seq{later{asking, words{"wait for me", "wait for my"}}, restOfClause}
	// doer stands before the action that needs asking: "before you", "if you need to".
	doer = maybe{
		words{
			"you", "any", "all", "every", "need to", "want to", "have to", "need", "ever",
			"要", "需要", "想", "如果", "如需", "在", "每次", "任何", "所有", "凡是",
		},
	}
	chineseAsking = seq{
		maybe{
			words{
				",",
				"之前", "前", "的话", "时", "的时候", "都", "要", "得", "必须", "需要", "需", "一定", "务必", "请", "先",
				"记得", "你",
			},
		},
		either{
			words{"问我", "问问我", "问一下我", "问下我", "询问我", "问过我"},
			seq{
				words{"跟我", "和我", "找我", "向我", "与我", "让我", "给我", "经过我", "经我", "征得我", "征求我", "等我", "我"},
				maybe{words{"的"}},
				words{"确认", "说一声", "商量", "同意", "批准", "允许", "审核", "意见", "review"},
			},
		},
	}
	chineseConsentFirst = seq{
		maybe{words{"方案", "计划", "等", "必须", "要", "只有", "经过", "经", "得到", "待"}},
		words{"我"},
		maybe{words{"的", "明确"}},
		words{"确认", "同意", "批准", "允许", "说", "让你", "点头", "选好", "选定", "审核", "看过", "看完", "review"},
		later{words{"再", "才", "才能", "才可以"}},
	}
)

// How one tool is chosen over another.
var (
	choosing = seq{
		maybe{
			banLeadIns,
			words{
				"we", "only", "this project", "this repo", "the project", "the repo", "i",
				"这个项目", "本项目", "项目", "我们", "装包", "装依赖", "安装依赖", "包管理", "包管理器", "依赖", "一律",
				"统一", "只", "只能", "必须", "都", "要",
			},
		},
		words{"use", "uses", "stick to", "stick with", "prefer", "this is a", "it is a", "we are on", "用", "使用", "用的是"},
	}
	firmChoices = words{
		"always", "only", "exclusively", "we use", "uses", "project", "repo", "from now on", "stick", "for everything",
		"for all",
		"一律", "统一", "只", "必须", "都", "项目", "以后",
	}
	turnDowns = words{"instead of", "rather than", ", not", ", never", "而不是", ", 不是", "而非"}
)
