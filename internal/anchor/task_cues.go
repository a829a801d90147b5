package anchor

var (
	// Verbs that start a piece of work, and verbs that as often adjust one.
	projectVerbs = cues{
		"implement", "build", "create", "write", "rewrite", "refactor", "migrate", "port", "design", "develop", "integrate",
		"set up", "investigate", "debug", "audit", "work on", "tackle", "实现", "开发", "搭建", "创建", "编写", "重写", "重构",
		"迁移", "设计", "集成", "接入", "排查", "调研", "写一个", "写个", "做一个", "做个", "写一份",
	}
	taskVerbs = cues{
		"add", "fix", "update", "upgrade", "review", "optimize", "optimise", "improve", "convert", "replace", "remove",
		"document", "deploy", "analyze", "analyse", "generate", "speed up", "clean up", "look into", "figure out", "find",
		"translate", "extract", "split", "support", "finish", "resolve", "prepare", "plan", "configure", "添加", "增加",
		"新增", "修复", "解决", "更新", "升级", "审查", "优化", "改进", "替换", "部署", "分析", "生成", "完善", "整理",
		"支持", "处理", "修改", "加", "修一下", "新建", "完成", "制作", "改成", "改为",
	}
	// The user says outright that the work is new.
	switchCues = cues{
		"new task", "next task", "another task", "different task", "new feature", "next feature", "next up", "moving on to",
		"move on to", "moving on", "switching gears", "switch gears", "new topic", "unrelated", "新任务", "下一个任务",
		"下个任务", "另一个任务", "换个任务", "换一个任务", "新需求", "新的需求", "换个话题",
	}
	nextCues     = cues{"now", "next", "lets", "time to", "现在", "接下来", "下一步", "下面", "开始"}
	wishOpenings = cues{
		"please", "i want", "i need", "i would like", "we need", "请", "帮我", "帮忙", "我想", "我希望", "我需要", "希望",
	}
	// The request leans on the work in hand, or is too small to be a task.
	followUps = cues{
		"also", "too", "as well", "again", "still", "it", "this", "them", "those", "these", "there", "here", "failing",
		"remaining", "the rest", "add the", "same", "instead", "back", "above", "sure", "your", "也", "还是", "再", "顺便",
		"这个", "这里", "那个", "那里", "它", "刚才", "上面", "同样", "方案", "计划",
	}
	tweaks = cues{
		"typo", "typos", "comment", "comments", "docstring", "line", "lines", "name", "variable", "import", "imports", "color",
		"colour", "padding", "margin", "spacing", "indentation", "whitespace", "wording", "bit", "little", "small", "quick",
		"lint", "warning", "warnings", "formatting", "commit", "summary", "a test", "test case", "message", "helper", "note",
		"check", "注释", "错别字", "颜色", "间距", "变量", "一点", "一行", "文案", "格式", "总结", "提交",
	}
	// Orders that are part of any task.
	errands = cues{
		"run", "show", "tell", "explain", "commit", "push", "check", "look", "read", "try", "test", "continue", "proceed",
		"go", "do", "be", "keep", "give me", "let me",
	}
	smallTalk = cues{
		"thank you", "thanks", "thx", "ok", "okay", "yes", "yep", "yeah", "no", "nope", "sure", "great", "good morning",
		"good job", "good", "nice", "cool", "perfect", "awesome", "hi", "hello", "hey", "hmm", "lgtm", "looks good",
		"sounds good", "go on", "go ahead", "continue", "proceed", "carry on", "keep going", "please", "got it", "makes sense",
		"done", "sorry", "wait", "how are you", "are you there", "that works", "that is", "it works", "well done", "alright",
		"right", "你好", "您好", "在吗", "谢谢", "多谢", "好的", "好", "嗯", "继续", "可以", "行", "对", "是的", "不错",
		"很好", "收到", "明白", "没问题", "辛苦",
	}
	// What a task's line can do without.
	taskOpenings = cues{
		"ok", "okay", "alright", "great", "thanks", "just", "and", "but", "so", "now", "then", "next up", "next task",
		"new task", "next", "好的", "那么", "现在", "接下来", "新任务",
	}
	// The arguments of these commands are about the conversation and not the work.
	metaCommands = cues{"anchor", "compact", "clear", "model", "resume", "rename", "status", "config", "btw"}
	// Chinese words that bring the object forward, and words that only start like them.
	frontedObjects = cues{"把", "将", "给", "为", "对", "用", "让"}
	notFronted     = cues{"将来", "为什么", "为了", "对了", "对于", "用户"}
)
