package grammar

// chineseRules are the ways to state a rule in Chinese, under the same names as
// in [englishRules]. The topic often comes first, so most cues may stand anywhere.
var chineseRules = []rulePattern{
	// Orders for the step in hand.
	{
		name:  "hold-off",
		lasts: Turn,
		form: either{
			seq{
				either{chineseBan, words{"不"}},
				either{chineseChangeVerbs, words{"写", "执行", "实现", "开始"}},
				maybe{words{"任何"}},
				maybe{words{"代码", "文件", "东西"}},
				end{},
			},
			seq{words{"只回答", "只分析", "只讨论"}},
		},
		examples:        []string{"先不要改代码", "不要执行", "先别动", "只回答我的问题"},
		counterExamples: []string{"点了不动"},
	},

	// Habits.
	{
		name:  "from-now-on",
		lasts: Standing,
		form: seq{
			lastingWords,
			not{words{"再", "可能", "会", "我"}},
			has{words{"都", "要", "请", "用", "只", "先", "统一", "记得"}, chineseBans},
			lacks{chineseScreenWords},
		},
		examples:        []string{"以后都用中文回复我", "今后提交信息要写清楚原因", "從現在開始不要自動提交"},
		counterExamples: []string{"保存以后数据没了", "以后再说", "以后可能要加缓存"},
	},
	{
		name:  "ask-first",
		lasts: Standing,
		form: either{
			later{words{"先问我", "先跟我确认", "先和我确认", "先向我确认"}},
			seq{later{words{"不确定", "不清楚", "拿不准", "有疑问", "遇到"}}, later{words{"问我", "停下"}}},
		},
		examples:        []string{"改之前先问我", "如果要删文件，先跟我确认", "遇到报错就停下来"},
		counterExamples: []string{"它总是问我要密码"},
	},
	{
		name:  "with-consent",
		lasts: Standing,
		form: either{
			seq{later{chineseConsents}, later{words{"再", "才", "不"}}, has{chineseChoreVerbs, chineseChangeVerbs}},
			seq{later{chineseBans}, later{words{"除非我"}}},
		},
		examples:        []string{"等我确认了再提交", "未经我同意不要删除分支", "不要新建文件，除非我同意"},
		counterExamples: []string{"等我看看再说", "我确认过了"},
	},
	{
		name:  "each-time",
		lasts: Standing,
		form: seq{
			either{words{"每次", "每个阶段", "每一步"}, has{words{"提交前"}}},
			lacks{chineseScreenWords, chineseFaults},
			has{chineseChangeVerbs, words{"提交", "完成", "结束"}},
			has{words{"都要", "必须", "记得", "先", "跑", "更新", "写"}},
		},
		examples:        []string{"每次修改完都要跑一遍测试", "每个阶段结束后写一份总结", "提交前先跑测试"},
		counterExamples: []string{"每次都要重新登录", "每个订单都要生成一个编号", "每次修改完都报错"},
	},
	{
		name:  "language",
		lasts: Standing,
		form: either{
			later{seq{words{"用", "使用", "说"}, chineseLanguages, either{words{"和我", "跟我"}, chineseSpeakVerbs}}},
			seq{chineseLanguages, chineseSpeakVerbs},
			seq{
				later{either{chineseSpeakVerbs, words{"注释", "提交信息", "变量名"}}},
				later{seq{chineseUse, chineseLanguages}},
				lacks{chineseScreenWords, chineseFaults},
			},
		},
		examples:        []string{"用中文回答", "所有注释必须用英文", "請用繁體中文回覆"},
		counterExamples: []string{"按钮文字用英文", "帮我用英文写注释", "把这段翻译成中文"},
	},

	// What must stay as it is.
	{
		name:  "nothing-else",
		lasts: Work,
		form: seq{
			not{words{"保持"}},
			has{chineseOthers},
			lacks{chineseFaults},
			later{
				seq{
					either{chineseBan, words{"不能受", "不能", "不用", "不"}},
					either{chineseChangeVerbs, words{"变"}},
				},
			},
		},
		examples: []string{
			"别的地方不要动",
			"把日志级别调高，⟦其余逻辑不变⟧",
			"不要影响现有功能",
			"现有功能不能受影响",
		},
		counterExamples: []string{"其他页面也不能编辑了"},
	},
	{
		name:  "hands-off",
		lasts: Standing,
		form: seq{
			not{chineseScreenWords},
			has{chineseProjectNouns, projectPart},
			later{seq{chineseBan, chineseChangeVerbs}},
		},
		examples:        []string{"不要改数据库", "别动 vendor/ 目录", "請勿刪除測試", "修复登录问题，⟦后端不要动⟧"},
		counterExamples: []string{"分别修改这两个接口", "要不要改数据库"},
	},
	{
		name:            "do-not-change",
		lasts:           Work,
		form:            seq{not{words{"用户"}}, later{seq{chineseBan, chineseChangeVerbs}}},
		examples:        []string{"不要改变布局", "标题别动"},
		counterExamples: []string{"这个按钮不要了", "别急，我看看", "用户不得修改配置文件"},
	},
	{
		name:     "without-changing",
		lasts:    Work,
		form:     seq{words{"在不"}, chineseChangeVerbs, has{words{"前提", "情况下"}}},
		examples: []string{"⟦在不改变接口的前提下⟧重构这个模块"},
	},
	{
		name:  "keep-as-is",
		lasts: Work,
		form: seq{
			lacks{chineseFaults},
			later{words{"保持", "维持"}},
			has{words{"不变", "不动", "原样", "原有", "现状"}},
		},
		examples:        []string{"保持原有逻辑不变", "布局维持原样"},
		counterExamples: []string{"保留两位小数", "点了没反应，状态不变"},
	},
	{
		name:  "only-change",
		lasts: Work,
		form: seq{
			words{"只", "仅", "只能", "只许", "只允许", "只需", "只需要", "只要"},
			either{chineseChangeVerbs, seq{words{"在"}, has{chineseChangeVerbs}}},
			lacks{words{"了"}},
		},
		examples:        []string{"只改前端", "只能在 src 目录下修改"},
		counterExamples: []string{"只显示了两条数据", "只改了一半"},
	},

	// What the model is not to do.
	{
		name:  "no-chore",
		lasts: Standing,
		form: seq{
			either{chineseBans, words{"不用", "不需要", "无需"}},
			maybe{chineseAdverbs, words{"你"}},
			either{chineseChoreVerbs, choreVerbs},
			lacks{chineseScreenWords, words{"了"}},
		},
		examples:        []string{"不用帮我提交", "不要自动 push", "别启动服务"},
		counterExamples: []string{"报错：不要重复提交", "不用重启了"},
	},
	{
		name:            "my-chore",
		lasts:           Standing,
		form:            seq{later{words{"我自己来", "我自己会", "我会自己"}}, either{chineseChoreVerbs, end{}}},
		examples:        []string{"测试我自己来跑"},
		counterExamples: []string{"我自己改了一下"},
	},
	{
		name:  "do-not-add",
		lasts: Standing,
		form: seq{
			lacks{chineseScreenWords},
			later{seq{chineseBan, chineseAddVerbs}},
			either{has{chineseCodeWords}, wordTest(isName), wordTest(isPath)},
		},
		examples:        []string{"给上传模块加重试，⟦不要引入新的依赖⟧", "别写注释", "不要用 npm", "别用 `eval`"},
		counterExamples: []string{"不要显示这个弹窗"},
	},
	{
		name:     "bad-habit",
		lasts:    Standing,
		form:     later{seq{chineseBan, words{"硬编码", "写死", "编造", "瞎编", "猜", "过度设计", "跳过测试"}}},
		examples: []string{"配置不要写死", "不要过度设计"},
	},

	// How the work is done.
	{
		name:  "use-tool",
		lasts: Standing,
		form: either{
			seq{chineseConcerns, maybe{words{"统一", "都", "请"}}, chineseUse, wordTest(isName), end{}},
			seq{maybe{words{"统一", "只", "都"}}, chineseUse, tools, either{end{}, words{"而不是", "不要", "管理"}}},
		},
		examples:        []string{"后端用 Gin", "统一用 pnpm"},
		counterExamples: []string{"用 python 算一下", "后端用的是什么"},
	},
	{
		name:  "where-things-go",
		lasts: Standing,
		form: seq{
			lacks{chineseScreenWords, words{"把", "将"}},
			later{words{"统一", "一律"}},
			words{"写在", "放在", "放到", "走"},
		},
		examples:        []string{"配置统一写在 config 里", "日志统一走 logger"},
		counterExamples: []string{"按钮统一放在右边"},
	},
	{
		name:  "follow-standard",
		lasts: Standing,
		form: seq{
			lacks{chineseFaults, words{"不"}},
			later{words{"要符合", "必须符合", "遵循", "遵守"}},
			has{words{"规范", "约定", "代码风格"}},
		},
		examples:        []string{"代码要符合 PEP8 规范", "遵循项目现有的代码风格"},
		counterExamples: []string{"这段代码不遵守规范"},
	},
}

// chineseBan matches a word that forbids, up to its verb.
var chineseBan = seq{chineseBans, maybe{chineseAdverbs}}
