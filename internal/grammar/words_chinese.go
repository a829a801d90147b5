package grammar

// How a Chinese clause opens.
var (
	// These may stand before an order without changing it.
	chineseLeadIns = words{
		"请", "你", "我们", "也", "就", "先", "千万", "一定", "绝对", "尽量", "注意", "记住", "记得", "切记", "暂时",
		"帮我",
	}
	chineseBans = words{"不要", "别", "不许", "不准", "不得", "不允许", "禁止", "严禁", "勿", "不希望你", "没让你"}
	// These may stand between a ban and its verb.
	chineseAdverbs = words{
		"再", "随意", "随便", "擅自", "私自", "乱", "直接", "自己", "主动", "自动", "给我", "帮我", "去",
	}
)

// Chinese verbs.
var (
	chineseChangeVerbs = words{"修改", "改动", "改变", "更改", "变更", "改", "动", "碰", "重构", "重写", "编辑", "调整", "删除", "删", "影响", "破坏"}
	chineseAddVerbs    = words{"添加", "增加", "新增", "加", "引入", "安装", "使用", "用", "创建", "新建", "生成", "写"}
	chineseChoreVerbs  = words{"提交", "推送", "合并", "部署", "发布", "运行", "跑", "启动", "重启", "编译", "打包"}
	chineseSpeakVerbs  = words{"回答", "回复", "交流", "沟通", "对话"}
	chineseUse         = words{"用", "使用", "采用"}
)

// What a Chinese statement is about.
var (
	chineseProjectNouns = words{"文件", "档案", "目录", "测试", "数据库", "资料库", "表结构", "接口", "配置", "前端", "后端"}
	chineseCodeWords    = words{
		"依赖", "第三方", "库", "框架", "注释", "测试", "文档", "文件", "假数据", "模拟数据", "组件", "套件",
	}
	chineseConcerns  = words{"前端", "后端", "数据库", "框架", "样式", "测试", "日志", "包管理"}
	chineseLanguages = words{"中文", "简体中文", "繁体中文", "英文", "英语"}
	chineseOthers    = words{"其他", "其它", "其余", "别的", "现有", "原有", "已有"}
	// The user keeps a say.
	chineseConsents = words{"我确认", "我同意", "我批准", "我允许", "我的同意", "我的允许"}

	// These show that an order is about what the product shows.
	chineseScreenWords = words{"显示", "展示", "按钮", "弹窗", "图标", "点击", "页面", "输入框", "颜色", "边框", "用户"}
	// These show that a statement reports a fault.
	chineseFaults = words{"报错", "失败", "无法", "不了", "没反应", "不生效", "崩溃", "还是", "仍然", "也不能"}
)
