package grammar

// How a Chinese clause opens.
var (
	// These may stand before an order without changing it.
	chineseLeadIns = words{
		"请", "麻烦", "你", "我们", "但是", "但", "另外", "还有", "并且", "而且", "同时", "然后", "不过", "也", "就", "先", "千万", "一定",
		"绝对", "尽量", "注意", "记住", "记得", "切记", "好的", "那么", "暂时", "帮我", "我希望",
	}
	chineseBans = words{"不要", "别", "不许", "不准", "不得", "不允许", "禁止", "严禁", "勿", "不希望你", "没让你"}
	// These may stand between a ban and its verb.
	chineseAdverbs = words{"再", "去", "随意", "随便", "擅自", "私自", "轻易", "乱", "直接", "自己", "主动", "自动", "给我", "帮我", "替我"}
)

// Chinese verbs.
var (
	chineseChangeVerbs = words{"修改", "改动", "改变", "更改", "改", "动", "碰", "重构", "重写", "编辑", "调整", "删除", "删", "影响", "破坏", "覆盖"}
	chineseAddVerbs    = words{"添加", "增加", "新增", "加", "引入", "安装", "使用", "用", "创建", "新建", "生成", "写"}
)
