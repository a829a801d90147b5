package anchor

import "strings"

// chineseForce judges a Chinese clause, on the same lines as [englishForce].
// The topic often comes first, so a cue may stand anywhere in the clause.
func chineseForce(key, scope string) force {
	if chineseGuesses.in(key) {
		return none
	}
	lasting := lastingCues.in(key) || lastingCues.in(scope) || chineseLasting.open(chineseLeadIns.skip(key)) || chineseLasting.are(scope)
	if chineseComplaints.in(key) && !chineseBans.in(key) {
		return none
	}
	f := max(chineseBanForce(key, lasting), chineseLimitForce(key), chineseDemandForce(key))
	switch {
	case lasting && !chineseLater.in(key) && (f != none || chineseVerbs.in(key) && chineseHabits.in(key+scope)):
		return certain
	case chineseRoutines.in(scope+key) && chineseDuties.in(key) && chineseVerbs.in(key) && !chineseScreen.in(scope+key),
		chineseConsults.in(key) && (scope != "" || chineseRoutines.in(key)):
		return certain
	}
	return f
}

func chineseBanForce(key string, lasting bool) force {
	topic, action, ok := chineseBans.split(key)
	if !ok {
		return chineseWeakBanForce(key)
	}
	if strings.HasPrefix(key[len(topic):], "别") && (compoundsOfBie.end(topic) || strings.HasPrefix(action, "的") || strings.HasPrefix(action, "人") || strings.HasPrefix(action, "名")) {
		return chineseWeakBanForce(key)
	}
	action = chineseAdverbs.skip(action)
	switch {
	case action == "" || strings.HasSuffix(topic, "被") || chineseNotOrders.open(action):
		return none
	case lasting || chineseChangeVerbs.open(action):
		return certain
	case chineseScreen.in(key):
		return none
	case chineseVerbs.open(action) || chineseAddVerbs.open(action) || chineseTopics.in(key):
		return certain
	}
	return when(chineseLeadIns.skip(topic) == "" || chineseVerbs.in(action), doubtful)
}

// chineseWeakBanForce judges negations that just as often report a fault or
// ask for something to be removed.
func chineseWeakBanForce(key string) force {
	if strings.Contains(key, "就") && !strings.HasPrefix(key, "就") { // "if it cannot be changed, then"
		return none
	}
	if topic, action, ok := chineseCannot.split(key); ok {
		return when(!chineseFaults.in(key) && !chineseScreen.in(topic) && isBannedWork(topic, chineseAdverbs.skip(action)), doubtful)
	}
	if topic, action, ok := chineseNeedNot.split(key); ok {
		action = chineseAdverbs.skip(action)
		return when(!strings.HasSuffix(key, "了") && !chineseScreen.in(key) && !strings.HasSuffix(topic, "能") && (chineseChangeVerbs.open(action) || chineseTopics.in(action)), doubtful)
	}
	// A bare 不 gives an order at the start of a clause, after 先 or the like, or in 在不…的前提下.
	topic, action, ok := strings.Cut(key, "不")
	ordered := chineseLeadIns.skip(topic) == "" || chineseSetAside.end(topic) || chineseProvisos.in(action)
	return when(ok && ordered && !chineseFaults.in(key) && isBannedWork("", action), doubtful)
}

// isBannedWork reports whether action is something that a user would forbid,
// and not something that the product fails to do.
func isBannedWork(topic, action string) bool {
	return chineseHarms.open(action) || chineseChangeVerbs.open(action) && !strings.HasPrefix(action, "编辑") ||
		(chineseVerbs.open(action) || chineseAddVerbs.open(action)) && (chineseTopics.in(action) || chineseEmphasis.end(topic))
}

// chineseLimitForce judges 保持 and 只, which say what is to stay as it is.
func chineseLimitForce(key string) force {
	if chineseFaults.in(key) {
		return none
	}
	if _, thing, ok := chineseKeep.split(key); ok && (chineseInvariants.in(thing) || chineseTopics.in(thing)) {
		return when(!chineseScreen.in(key) || strings.Contains(thing, "不变"), certain)
	}
	_, action, ok := chineseOnly.split(key)
	return when(ok && !chineseScreen.in(action) && !chineseScopeVerbs.are(action) && (chineseChangeVerbs.open(action) || chineseScopeVerbs.open(action)), certain)
}

// chineseDemandForce judges 必须, 确保, and the choice of a language or a tool.
func chineseDemandForce(key string) force {
	if chineseScreen.in(key) {
		return none
	}
	if chineseLanguages.in(key) && chineseSpeech.in(key) && !strings.Contains(key, "是") {
		return certain
	}
	if _, demand, ok := chineseMust.split(key); ok {
		return when(!chineseFaults.in(key) && (chineseVerbs.in(demand) || chineseTopics.in(key)), doubtful)
	}
	if _, goal, ok := chineseAssurances.split(key); ok && (chineseInvariants.in(goal) || chineseTopics.in(goal) && chineseUniversals.in(goal)) {
		return doubtful
	}
	choice, uses := chineseUse.cut(chineseLeadIns.skip(key))
	return when(chineseLoyal.in(key) && !chineseFaults.in(key) || uses && (tools.in(choice) || chineseContrasts.in(choice)), doubtful)
}

// Negations.
var (
	chineseBans     = cues{"不要", "不许", "不准", "不得", "不允许", "禁止", "严禁", "切勿", "请勿", "勿", "切忌", "杜绝", "避免", "不希望你", "不想让你", "别", "別"}
	chineseCannot   = cues{"不能", "不可以", "不可", "不应该", "不应"}
	chineseNeedNot  = cues{"不需要", "不用", "无需", "不必", "没必要", "不考虑", "不想", "不希望"}
	chineseProvisos = cues{"前提", "情况下", "基础上"}
	chineseSetAside = cues{"先", "暂", "暂时", "尽量", "一律", "绝", "坚决", "保证", "确保", "其他", "其余", "其它"}
	// 别 is also the end of these words.
	compoundsOfBie = cues{"分", "区", "特", "级", "类", "识", "个", "性", "告", "差", "辨", "判", "鉴", "派", "离"}
	// After a ban, these make a remark, a removal or another word.
	chineseNotOrders = cues{"了", "的", "啦", "吧", "这个", "那个", "紧", "担心", "着急", "急", "客气", "介意", "慌", "怕", "忘", "误会", "不", "确", "已", "到", "说", "扭", "太在意", "停"}
	chineseAdverbs   = cues{"再", "去", "随意", "随便", "擅自", "私自", "轻易", "乱", "直接", "自己", "主动", "自动", "给我", "帮我", "你", "总是", "老是", "大幅", "过度", " "}
	chineseEmphasis  = cues{"绝对", "千万", "一定", "绝", "你", "也", "但", "但是", "注意"}
)

// Demands.
var (
	chineseLeadIns = cues{
		"请你", "请", "麻烦你", "麻烦", "你", "我们", "咱们", "但是", "但", "另外", "还有", "并且", "而且", "同时", "然后", "不过", "且", "也", "就", "都", "先", "千万", "一定", "绝对", "尽量", "最好",
		"注意", "记住", "记得", "切记", "要求", "好的", "那么", "那", "现在", "暂时", "在", "帮我", "帮忙", "给我", "我想要", "我想", "我要", "我需要", "我希望", "需要", "接下来", "下面", "开始", "来",
	}
	chineseMust       = cues{"必须", "必須", "务必", "一定要", "都要", "都得", "均需", "切记"}
	chineseAssurances = cues{"要求", "确保", "保证", "记得"}
	chineseUniversals = cues{"所有", "每个", "全部", "都", "使用"}
	chineseOnly       = cues{"只允许", "只需要", "只需", "只能", "只准", "只许", "只可以", "只要", "只", "仅限", "仅"}
	chineseKeep       = cues{"保持", "保留", "维持", "沿用"}
	chineseLoyal      = cues{"遵循", "遵守", "严格按", "统一用", "统一使用", "统一采用", "统一放", "都放在", "要简洁", "简洁一点", "简洁点", "尽量简", "优先用", "优先使用", "优先考虑", "尽量用", "尽量使用", "尽量复用", "尽量少", "都用", "都使用", "向后兼容", "向下兼容", "最小改动", "最简单的方", "最小化改动"}
	chineseUse        = cues{"用", "使用", "采用"}
	chineseContrasts  = cues{"而不是", "而非"}
	chineseLasting    = cues{"以后", "之后的", "后续的", "后面的", "后续所有", "之后所有", "后面所有", "接下来的"}
	chineseHabits     = cues{"都", "要", "请", "一律", "始终", "永远", "统一", "记得", "先", "用", "只", "全程"}
	chineseRoutines   = cues{"每次", "每完成", "每一步", "每步", "每改", "每做", "改完", "写完", "提交前", "提交之前", "改之前", "改前", "动手前", "动手之前", "不确定", "不清楚", "拿不准", "有疑问", "不明白"}
	chineseDuties     = cues{"都要", "都得", "都先", "都跑", "必须", "务必", "记得", "要先", "先跑", "要跑", "先确认", "就提交", "都提交"}
	chineseConsults   = cues{"先问", "问我", "询问我", "我确认", "我同意", "我的同意", "告诉我再"}
	chineseLanguages  = cues{"中文", "英文", "英语", "汉语"}
	chineseSpeech     = cues{"回答", "回复", "交流", "沟通", "对话", "注释", "说中文", "提交信息", "commit", "思考"}
)

// Verbs and topics.
var (
	chineseChangeVerbs = cues{"修改", "改动", "改变", "更改", "变更", "变", "改", "动", "碰", "重构", "重写", "编辑", "调整"}
	chineseHarms       = cues{"影响", "破坏", "引入", "硬编码", "写死", "依赖", "丢失", "泄露", "超过"}
	chineseAddVerbs    = cues{"添加", "增加", "新增", "加", "引入", "安装", "使用", "用", "创建", "新建", "生成", "写"}
	chineseScopeVerbs  = cues{"用", "使用", "做", "写", "处理", "关注", "修", "分析", "回答", "提交", "给", "输出"}
	chineseVerbs       = cues{
		"改", "动", "用", "写", "加", "删", "跑", "问", "猜", "做", "引入", "安装", "创建", "新建", "新增", "生成", "提交", "推送", "合并", "部署", "发布", "运行", "执行", "启动", "重启", "编译", "构建",
		"测试", "升级", "迁移", "重构", "覆盖", "影响", "破坏", "硬编码", "编造", "假设", "推断", "跳过", "忽略", "省略", "重复", "兼容", "通过", "遵", "符合", "保持", "回答", "回复", "解释", "确认",
		"依赖", "调用", "打印", "输出", "命名", "支持", "push", "commit", "merge", "mock",
	}
	chineseTopics = cues{
		"依赖", "第三方", "库", "框架", "技术栈", "注释", "测试", "文档", "代码", "接口", "架构", "结构", "分支", "兼容", "规范", "命名", "函数", "配置", "密钥", "假数据", "模拟数据",
		"现有", "原有", "已有", "其他", "其它", "总结", "解释", "api", "any", "mock", "emoji",
	}
	chineseInvariants = cues{"不变", "不动", "原样", "原有", "现有", "原来", "现状", "一致", "统一", "简洁", "简单", "简短", "兼容", "同步", "之前"}
	chineseScreen     = cues{"标题", "颜色", "间距", "显示", "展示", "按钮", "弹窗", "弹出", "图标", "图片", "点击", "下拉", "输入框", "文本框", "滚动", "居中", "对齐", "边框", "背景", "字体", "动画", "跳转", "选中", "勾选", "卡片", "用户"}
)

// What is not an order.
var (
	chineseQuestions  = cues{"吗", "呢", "是不是", "要不要", "能不能", "可不可以", "用不用", "需不需要", "会不会", "有没有", "是否", "为什么", "为啥", "为何", "怎么", "如何", "能否", "难道"}
	chineseGuesses    = cues{"可能是", "应该是", "一定是", "肯定是", "好像", "似乎", "估计", "也许", "大概", "为了避免", "以避免", "从而", "可以避免", "来避免", "不得不", "怪不得"}
	chineseComplaints = cues{"报错", "失败", "无法", "不了", "没反应", "不生效", "崩溃", "卡住"}
	chineseFaults     = cues{"现在", "目前", "还是", "仍然", "依然", "发现", "居然", "竟然", "结果", "导致", "没有", "才能", "才会", "正常", "了"}
	chineseLater      = cues{"再说", "再做", "再加", "再考虑", "再改", "可能", "会"}
)
