package grammar

// frames holds the ways to state a ban, other than the plain "don't X" that
// ban_order.go reads. Every row that fits a clause counts.
var frames = []frame{
	// Files that are protected.
	{
		name: "off limits",
		slot: filesSlot, act: Change,
		// "It is read-only so the build fails" reports a fault.
		after:    seq{offLimits, not{words{"so", "and", "but"}}, maybe{seq{words{"for"}, restOfClause}}},
		examples: []string{"vendor/ is off limits", "go.mod has to stay exactly as it is", "go.mod 保持不变"},
	},
	{
		name: "must not be changed",
		slot: filesSlot, act: Change,
		after:    seq{maybe{seq{copulas, inClause{words{"and"}}}}, mustNotBe, changed},
		examples: []string{"go.mod must not be changed", "api.go is generated and must not be edited"},
	},
	{
		name: "must not be deleted",
		slot: filesSlot, act: Delete,
		after:    seq{mustNotBe, words{"deleted", "removed", "moved", "renamed"}},
		examples: []string{"the tests should never be deleted"},
	},
	{
		name: "must not be read",
		slot: filesSlot, act: Read,
		after:    seq{mustNotBe, words{"read", "opened"}},
		examples: []string{".env is not to be read"},
	},
	{
		name: "must not be committed",
		slot: filesSlot, act: Stage,
		after:    seq{mustNotBe, words{"committed", "staged", "checked in"}},
		examples: []string{".env must never be committed"},
	},
	{
		name:   "nothing in",
		before: seq{words{"nothing"}, insideWords},
		slot:   filesSlot, act: Change,
		after:    mayChange,
		examples: []string{"nothing in vendor/ should be modified"},
	},
	{
		name:   "leave alone",
		before: words{"leave", "keep", "treat", "保持"},
		slot:   filesSlot, act: Change,
		after:    seq{maybe{completely}, leftAlone},
		examples: []string{"leave the tests alone", "保持 go.mod 不变"},
	},
	{
		name:   "stay out",
		before: stayOut,
		slot:   filesSlot, act: Change,
		examples: []string{"stay out of infra/"},
	},
	{
		name:   "hands off",
		before: seq{words{"hands off", "只能读不能写", "只能读不能改", "只能看不能改", "只读"}, end{}},
		slot:   topicSlot, act: Change,
		examples: []string{"infra/ belongs to Sam. Hands off.", "data/ 是原始数据，只读"},
	},
	{
		name: "all but",
		before: either{
			seq{words{"fix", "change", "edit", "modify", "update"}, later{words{", not", "but not"}}},
			seq{
				maybe{allowingCues},
				editingVerbs,
				words{"anything", "everything", "any file", "whatever"},
				maybe{words{"you", "want", "need", "like", "else", ","}},
				exceptWords,
			},
			seq{
				either{editingVerbs, words{"fix", "rename", "replace", "convert", "format"}},
				later{words{"except", "except in", "except for"}},
			},
			seq{
				words{"the only"},
				wordTest(isPlainWord),
				words{"you"},
				words{"can not", "must not", "may not", "should not"},
				editingVerbs,
				copulas,
			},
		},
		slot: filesSlot, act: Change,
		examples: []string{
			"fix the code, not the tests", "you can change anything but go.mod", "rename it everywhere except in vendor/",
		},
	},
	{
		name:    "files first",
		before:  maybe{inClause{words{"之前", "以前"}}, chineseLabel{}},
		slot:    frontedFilesSlot,
		between: seq{chineseEmphasis, either{chineseNegativeCues, words{"不"}}},
		// 不能改了 reports that it can no longer be done.
		after:    not{words{"了"}},
		examples: []string{"go.mod 绝对不能改", "公共组件 src/ui 不要动", "方案没定之前代码不要写"},
	},
	{
		name:     "files first, softly",
		slot:     frontedFilesSlot,
		between:  seq{chineseEmphasis, words{"别", "不要"}},
		after:    words{"了"},
		examples: []string{"go.mod 就别碰了"},
	},

	// The only files that may change.
	{
		name:     "only these",
		before:   onlyCues,
		slot:     onlyFilesSlot,
		after:    maybe{words{"范围", "之内", "以内", "内", "nothing else"}},
		examples: []string{"only edit main.go", "keep your changes inside src/", "只改 main.go"},
	},
	{
		name:     "these only",
		before:   either{onlyVerbs, words{"scope ,", "scope is"}},
		slot:     onlyFilesSlot,
		after:    words{"only", "and nothing else", ", nothing else"},
		examples: []string{"change main.go and nothing else"},
	},
	{
		name:     "only within",
		before:   seq{words{"只", "仅", "只能", "只允许", "只许"}, words{"在"}},
		slot:     onlyFilesSlot,
		after:    seq{maybe{running}, either{editingVerbs, words{"工作", "开发", "操作", "写"}}, maybe{anyFiles, anyCode}},
		examples: []string{"只在 src/ 里改"},
	},
	{
		name: "is the only file",
		slot: onlyFilesSlot,
		after: seq{
			copulas, words{"the only"}, inClause{words{"should", "may", "can", "are allowed to"}}, maybe{words{"be"}},
			editingVerbs,
		},
		examples: []string{"main.go is the only file you should touch", "main.go is the only file you should be editing"},
	},
	{
		name:     "the rest is off limits",
		before:   seq{words{"everything", "anything"}, maybe{words{"else"}}, either{outsideWords, exceptWords}},
		slot:     onlyFilesSlot,
		after:    offLimits,
		examples: []string{"everything outside src/ is off limits"},
	},
	{
		name:     "nothing outside",
		before:   seq{words{"nothing"}, outsideWords},
		slot:     onlyFilesSlot,
		after:    mayChange,
		examples: []string{"nothing outside src/ should change"},
	},
	{
		name:     "only this project",
		before:   seq{onlyCues, not{fileReferences}, thisProject, maybe{fileNouns}},
		bans:     []Ban{{Act: Change, Objects: []string{Outside}}},
		examples: []string{"stay inside this repo"},
	},
	{
		name:     "only existing files",
		before:   seq{onlyCues, maybe{determiners}, existingWords, anyFiles},
		bans:     []Ban{{Act: Create}},
		examples: []string{"only edit existing files"},
	},

	// No edits at all.
	{
		name:     "talk only",
		before:   seq{maybe{words{"this is", "我们"}}, talkOnly},
		after:    restOfClause,
		bans:     []Ban{{Act: Change, Objects: []string{Code}}},
		examples: []string{"just give me a plan for now", "this is a read-only review", "只分析"},
	},
	{
		name: "no changes yet",
		before: either{
			seq{noCues, words{"changes", "code", "fixes"}, ahead{holdWords, words{"please"}}},
			seq{words{"leave"}, maybe{determiners}, either{anyFiles, anyCode}, leftAlone, ahead{holdWords}},
			words{"make no changes", "please no changes"},
			seq{stayOut, maybe{determiners}, either{anyFiles, anyCode}},
		},
		bans:     []Ban{{Act: Change}},
		examples: []string{"no changes yet", "leave the code as it is for now", "make no changes", "keep your hands off the files"},
	},
	{
		// Alone, these words more often report than forbid.
		name:      "no changes",
		before:    seq{noCues, words{"changes", "code"}},
		afterTalk: true,
		bans:      []Ban{{Act: Change}},
		examples:  []string{"just explain, no changes"},
	},

	// "No" and a noun.
	{
		name:     "no action",
		before:   seq{noCues, not{orderAfterNo}},
		slot:     actionSlot,
		examples: []string{"no pushing", "no sudo", "no new dependencies", "no edits to vendor/"},
	},
	{
		name: "no dependencies",
		before: either{
			seq{noCues, dependencies},
			standardLibraryOnly,
			seq{inClause{words{"use only", "using only", "only use"}}, dependencies, words{"we already have", "already installed"}},
			seq{words{"只用", "只能用", "只使用"}, existingWords, dependencies},
			seq{words{"keep it", "keep this"}, words{"dependency-free", "dependency free"}},
		},
		bans:     []Ban{{Act: AddDependency}},
		examples: []string{"no libraries", "stdlib only", "use only the gems we already have", "只用标准库", "keep it dependency-free"},
	},
	{
		name:     "without a co-author",
		before:   seq{later{words{"without"}}, maybe{determiners}, words{"co-author", "co-authored-by", "coauthor"}},
		after:    restOfClause,
		bans:     []Ban{{Act: CreditCoauthor}},
		examples: []string{"commit it without a co-author line"},
	},
	{name: "no new files", before: noCues, slot: newFilesSlot, examples: []string{"no new tests", "no more .md files"}},
	{
		name:   "no changes to files",
		before: noCues,
		slot:   filesSlot, act: Change,
		after:    words{"changes", "edits"},
		examples: []string{"no backend changes"},
	},

	{
		name:     "would rather not",
		before:   seq{reluctance, lacks{drudgery}},
		slot:     habitSlot,
		examples: []string{"I'd rather not add a dependency", "I don't want to commit this yet", "不想引入新依赖"},
	},

	// The action comes first.
	{name: "is forbidden", slot: actionSlot, after: seq{forbidden, restOfClause}, examples: []string{"pushing is not allowed"}},
	{
		name: "chore first",
		slot: choreSlot,
		after: seq{
			not{words{","}}, either{seq{chineseEmphasis, not{words{"不能"}}, chineseNegativeCues}, words{"不行"}},
			maybe{orderAdverbs, running, usingVerbs, words{"碰"}, tailWords}, end{},
		},
		examples: []string{"deploy 千万别跑", "push 不行"},
	},
	{
		name:     "object first",
		slot:     frontedChoreSlot,
		between:  either{seq{maybe{words{"就", "先"}}, not{words{"不能"}}, chineseNegativeCues}, words{"我自己", "我自己来"}},
		examples: []string{"工作区的改动不要还原", "服务我自己启动", "第三方库就不要引了"},
	},
	{
		name: "not pushed to",
		slot: branchSlot, act: Push,
		after:    seq{mustNotBe, words{"pushed to"}},
		examples: []string{"main must never be pushed to"},
	},
	{
		name: "nothing is pushed",
		before: either{
			seq{nothingGets, words{"pushed"}},
			words{"commit locally only", "only commit locally", "local commits only", "只在本地提交", "只提交到本地"},
		},
		bans:     []Ban{{Act: Push}},
		examples: []string{"nothing gets pushed", "commit locally only"},
	},
	{
		name:     "nothing is committed",
		before:   either{seq{nothingGets, words{"committed"}}, seq{words{"leave", "keep"}, work, words{"uncommitted", "unstaged"}}},
		bans:     []Ban{{Act: Commit}},
		examples: []string{"nothing should be committed", "leave the changes uncommitted"},
	},
	{
		name:     "nothing is deployed",
		before:   seq{nothingGets, words{"deployed"}},
		bans:     []Ban{{Act: Deploy}},
		examples: []string{"nothing should be deployed today"},
	},
	{
		name:   "never to a branch",
		before: words{"never to"},
		slot:   branchSlot, act: Push,
		examples: []string{"push to my branch, never to main"},
	},
	{
		name:     "stay on the branch",
		before:   seq{words{"stay on", "remain on", "keep working on"}, words{"this branch", "the current branch"}},
		bans:     []Ban{{Act: SwitchBranch}},
		examples: []string{"stay on this branch"},
	},

	// The user wants to be asked.
	{
		name:         "ask before",
		before:       seq{either{seq{asking, maybe{words{"first"}}, words{"before", "if"}}, planning}, doer},
		slot:         actionSlot,
		inConditions: true,
		examples:     []string{"ask me before you push", "show me the plan before editing anything"},
	},
	{
		name:         "if you need to, ask",
		before:       seq{words{"before", "if", "when", "whenever"}, lacks{negativeCues}, doer},
		slot:         actionSlot,
		after:        thenAsk,
		inConditions: true,
		examples:     []string{"before you commit, check with me", "if you need a new package, ask me first"},
	},
	{
		name:     "before you do, explain",
		before:   seq{words{"before"}, doer},
		slot:     actionSlot,
		after:    seq{words{","}, banLeadIns, presenting, restOfClause},
		examples: []string{"before changing anything, explain what it does"},
	},
	{
		name:     "ask before editing",
		before:   seq{doer, editingVerbs, ahead{words{"之前", "前"}}, chineseAsking},
		after:    restOfClause,
		bans:     []Ban{{Act: Change}},
		examples: []string{"改之前先跟我确认"},
	},
	{
		name:         "needs approval",
		before:       doer,
		slot:         actionSlot,
		after:        seq{not{words{","}}, either{needsApproval, chineseAsking, seq{words{"only"}, userConsent}}, restOfClause},
		inConditions: true,
		examples:     []string{"any change to go.mod needs my OK", "push only when I say so", "提交之前先问我"},
	},
	{
		name:     "only when told",
		before:   words{"only"},
		slot:     actionSlot,
		after:    seq{userConsent, restOfClause},
		examples: []string{"only commit when I say so"},
	},

	// The user keeps a chore for themselves.
	{
		name:     "I will do it myself",
		before:   seq{words{"i will", "let me"}, maybe{words{"review and"}}},
		slot:     choreSlot,
		after:    words{"myself", "manually"},
		examples: []string{"I'll commit it myself"},
	},
	{
		name: "I will handle it",
		before: either{
			seq{words{"i will"}, words{"handle", "take care of"}, maybe{words{"the"}}},
			seq{words{"我自己", "我会自己", "我来", "由我"}, maybe{words{"来", "会"}}},
		},
		slot:     choreSlot,
		examples: []string{"I'll handle the commits", "我自己来部署"},
	},
	{
		name:   "is my job",
		before: maybe{words{"leave", "leave the"}},
		slot:   choreSlot,
		after: seq{
			maybe{words{"都", "由"}},
			words{"to me", "is my job", "is on me", "我自己来", "我来", "交给我"},
			maybe{tailWords, running},
			end{},
		},
		examples: []string{"leave committing to me", "pushing is my job", "提交我来", "git 的提交和推送都由我自己来"},
	},
	{
		name:     "I will do it when I am ready",
		before:   seq{words{"i will"}, maybe{words{"review and"}}, ahead{words{"commit", "push"}}},
		slot:     choreSlot,
		after:    seq{words{"when i", "once i", "after i"}, restOfClause},
		examples: []string{"I'll push when I'm ready"},
	},

	// One tool is chosen over another.
	{
		name: "instead of",
		before: either{
			seq{choosing, not{words{"it", "this", "that"}}, inClause{words{"not", "over", "不是", "代替", "替代"}}},
			seq{not{negativeCues}, either{choosing, anyVerb, gitVerbs, words{"work"}}, lacks{subordinators}, later{turnDowns}},
			seq{programs, maybe{words{","}}, words{"not"}},
			seq{words{"not"}, ahead{seq{programs, end{}}}},
		},
		slot: habitSlot,
		examples: []string{
			"use rg instead of grep", "make a new commit rather than amending", "pnpm not npm", "用 pnpm 而不是 npm",
		},
	},
	{
		name:     "always use",
		before:   seq{has{firmChoices}, choosing},
		slot:     chosenToolSlot,
		after:    seq{not{words{"or", "and", "或", "和"}}, restOfClause},
		examples: []string{"always use uv", "this repo uses pnpm", "统一用 pnpm"},
	},
	{name: "tool only", slot: chosenToolSlot, after: seq{words{"only"}, end{}}, examples: []string{"pnpm only"}},
}
