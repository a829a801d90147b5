package anchor

import "strings"

var (
	forNowCues = cues{
		"yet", "for now", "right now", "for the moment", "at the moment", "at this point", "at this stage", "for this turn",
		"this once", "先不", "先别", "先只", "暂时", "暂不", "暂且", "现在不要", "现在别", "这一轮", "本轮",
	}
	allWork = cues{
		"change anything", "do anything", "do anything else", "fix anything", "edit anything", "modify anything",
		"touch anything", "implement anything", "changing anything", "write code", "write any code", "change any code",
		"change code", "change the code", "edit code", "modify code", "modify any code", "not code", "not implement",
		"edit files", "edit any files", "modify files", "modify any files", "change any files", "make changes",
		"make any changes", "any code change", "any code changes", "no code", "no code changes", "no changes", "no edits",
		"start coding", "写代码", "改代码", "动代码", "生成代码", "改任何代码", "改任何文件", "改任何东西", "任何修改",
		"任何改动", "动手", "不要代码",
	}
	// With no object, a ban on one of these means the step that the model is about to take.
	nextSteps = cues{
		"stop", "revert", "start", "proceed", "continue", "改", "修改", "执行", "实现", "开始", "开发", "delete", "remove",
	}
	talkVerbs = cues{"回答", "分析", "讨论", "告诉", "阅读", "给"}
)

// lastsOneTurn reports whether an order ends at the user's next prompt: it says
// so, or it stops all work, which nobody means for good, or it speaks only of
// the step in hand.
func lastsOneTurn(key string) bool {
	if lastingCues.in(key) || chineseLasting.open(key) {
		return false
	}
	if forNowCues.in(key) || strings.HasPrefix(strings.TrimPrefix(key, "你"), "先") && !chineseConsults.in(key) {
		return true
	}
	if firmCues.in(key) {
		return false
	}
	order, _, _ := strings.Cut(strings.ReplaceAll(key, " and ", ","), ",")
	if topic, action, ok := splitChineseBan(order); ok {
		return allWork.end(order) || unaddressed(topic) && (nextSteps.are(action) || strings.HasSuffix(action, "了") && !chineseTopics.in(action))
	}
	if _, action, ok := chineseOnly.split(order); ok && talkVerbs.open(action) {
		return true
	}
	action, _ := bans.cut(leadIns.skip(order))
	return allWork.end(order) || allWork.end(key) || nextSteps.are(action)
}
