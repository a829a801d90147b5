package anchor

import (
	"slices"
	"strings"
)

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
		"支持", "处理", "修改", "加", "修一下",
	}
	// The user says outright that the work is new.
	switchCues = cues{
		"new task", "next task", "another task", "different task", "new feature", "next feature", "next up", "moving on to",
		"move on to", "moving on", "switching gears", "switch gears", "new topic", "unrelated", "新任务", "下一个任务",
		"下个任务", "另一个任务", "换个任务", "换一个任务", "新需求", "新的需求", "换个话题",
	}
	nextCues = cues{"now", "next", "lets", "time to", "现在", "接下来", "下一步", "下面", "开始"}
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
)

// A request is a sentence that could be the task.
type request struct {
	text   string
	key    string   // normal, from its verb on
	topic  []string // the terms after the verb
	weight int      // 0 for a question or report, 1 for any order, then taskVerb and projectVerb
	next   bool     // it is said to come next
	adds   bool     // it leans on the work in hand
}

const taskVerb, projectVerb = 2, 3

// follow sets the task from the first real request, and moves it on to work
// that is clearly new. Each change costs an injection, so in doubt it stays.
func (a *Anchor) follow(said []sentence, command string) {
	if a.TaskSource == User || metaCommands.in(command) {
		return
	}
	var best request
	context, switched := "", false
	for _, s := range said {
		r := s.request()
		switched = switched || slices.ContainsFunc(s.clauses, func(c clause) bool { return switchCues.open(taskLeadIns(c.key)) || switchCues.end(c.key) })
		if r.text == "" || r.weight == 0 && command != "" {
			continue
		}
		if text := r.text; r.weight > 0 && len(r.topic) == 0 && context != "" {
			r.text, r.topic = clip(context, lineRunes*2/3)+" — "+text, terms(normal(context)) // "Login fails. Fix it."
		}
		if context = r.text; clip(r.text, lineRunes) == a.Task {
			return // the same request, sent again
		}
		if a.takes(r, switched) && (best.text == "" || min(r.weight, taskVerb) > min(best.weight, taskVerb)) {
			best = r
		}
	}
	if best.text != "" {
		a.setTask(clip(best.text, lineRunes), Inferred)
	}
}

// takes reports whether r should become the task.
func (a *Anchor) takes(r request, switched bool) bool {
	size := sizeOf(r.topic)
	switch {
	case a.Task == "":
		return size >= 3 || r.weight > 0 && (size >= 1 || strings.Count(r.key, " ") >= 2)
	case switched:
		return size >= 2 || r.weight > 0 && size >= 1
	case r.weight < taskVerb || r.adds || tweaks.in(r.key):
		return false
	}
	return r.departsFrom(a.Task, a.TaskAnswered)
}

// departsFrom reports whether enough of r's topic is missing from task. The
// more plainly r announces a piece of work, the less is enough.
func (r request) departsFrom(task string, answered bool) bool {
	size, fresh := sizeOf(r.topic), sizeOf(missing(r.topic, terms(normal(task))))
	switch {
	case r.next && r.weight == projectVerb:
		return fresh >= 1
	case r.next || r.weight == projectVerb:
		return size >= 2 && 2*fresh >= size
	case answered && strings.HasPrefix(r.key, "fix "):
		return fresh >= 2 && 4*fresh >= 3*size
	}
	return fresh >= 3 && 4*fresh >= 3*size
}

// sizeOf counts terms as words, taking two Chinese characters for one.
func sizeOf(terms []string) int {
	halves := 0
	for _, t := range terms {
		if halves++; !hasHan(t) {
			halves++
		}
	}
	return halves / 2
}

func taskLeadIns(key string) string {
	if switchCues.open(key) {
		return key
	}
	return chineseLeadIns.skip(leadIns.skip(key))
}

// request reads the clauses of s that are neither rules nor small talk.
func (s sentence) request() (r request) {
	var parts []string
	for i, c := range s.clauses {
		order := taskLeadIns(c.key)
		r.next = r.next || r.weight == 0 && nextCues.in(c.key[:len(c.key)-len(order)])
		if c.spent || len(parts) == 0 && (isSmallTalk(c.key) || switchCues.are(order)) {
			continue
		}
		if len(parts) > 0 && !s.clauses[i-1].spent {
			parts[len(parts)-1] += s.text[s.clauses[i-1].end:c.end]
		} else {
			parts = append(parts, s.span(i, i))
		}
		if weight, object := weigh(order); weight > r.weight && r.weight < taskVerb && !s.asks(i) {
			r.weight, r.key, r.topic = weight, c.key, terms(object)
			r.adds = followUps.in(c.key) || strings.HasSuffix(c.key, " that") || followUps.are(s.clauses[0].key)
		}
	}
	r.text = strings.TrimRight(trimOpening(strings.Join(parts, ", "), taskOpenings), ":： ")
	if s.under == taskList {
		r.weight = projectVerb
	}
	if r.key == "" {
		r.topic = terms(normal(r.text))
	}
	return r
}

func isSmallTalk(key string) bool {
	rest := smallTalk.skip(key)
	return rest != key && !isVerb(leadIns.skip(rest)) && sizeOf(terms(rest)) < 3
}

// weigh says how much work an order asks for, and returns what it asks for.
func weigh(order string) (weight int, object string) {
	if strings.Contains(order, "时候") { // 添加订单的时候 tells when, and asks for nothing
		return 0, ""
	}
	if object, ok := projectVerbs.cut(order); ok {
		return projectVerb, object
	}
	if object, ok := taskVerbs.cut(order); ok && !bans.open(order) && !assurances.open(order) {
		return taskVerb, object
	}
	if object, ok := switchCues.cut(order); ok {
		return 1, object
	}
	if !hasHan(order) {
		if _, object, _ = strings.Cut(order, " "); isVerb(order) && !bans.open(order) {
			return 1, object
		}
		return 0, ""
	}
	// Chinese may put the object first: 把 X 迁移到 Y, 给 X 加 Y.
	if frontedObjects.open(order) {
		if before, after, ok := projectVerbs.split(order); ok {
			return projectVerb, before + after
		}
		if before, after, ok := taskVerbs.split(order); ok {
			return taskVerb, before + after
		}
		return 1, order
	}
	return 0, ""
}

var frontedObjects = cues{"把", "将", "给", "为", "对", "用", "让"}
