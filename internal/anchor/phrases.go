package anchor

// A phrase is a fixed part of the rendered text. Headings print in this order.
type phrase int

const (
	pinnedRules phrase = iota
	projectRules
	inferredRules
	uncertainRules
	modelRules
	ordersForNow
	openTask
	answeredTask
	modelTask
	backgroundTask
	userDecisions
	modelDecisions
	recordHeading
	latestRequest
	backgroundRequest
	planSteps
	editedFiles
	lastNote
	earlierTasks
	opening
	leftOut
	toolLine
	approvedPlan
	possibleRules
	repliesHeading
	restInHistory
	userLabel
	userLatest
	userAmended
	modelLabel
)

// No heading may look like a pin, since users paste anchors back.
var phrases = [...]struct{ en, zh string }{
	pinnedRules:   {"The user's standing rules:", "用户的固定规则："},
	projectRules:  {"Rules from the project's .kedge.toml (not from the user):", "项目 .kedge.toml 中的规则（并非来自用户）："},
	inferredRules: {"The user said earlier (later words override these):", "用户之前说过（以之后的话为准）："},
	uncertainRules: {
		"Inferred from the user's earlier words (may be out of date; a breach alone is no defect):",
		"从用户之前的话推断（可能已过时，仅违反这些不算缺陷）：",
	},
	modelRules:     {"Rules noted by the model:", "模型记下的规则："},
	ordersForNow:   {"The user said, for this turn only:", "用户仅针对本轮说过："},
	openTask:       {"Current task:", "当前任务："},
	answeredTask:   {"Current task (already worked on, not a new request):", "当前任务（已经处理过，不是新的请求）："},
	backgroundTask: {"The wider conversation's task (background only):", "整个对话的任务（仅作背景）："},
	modelTask:      {"The task, as the model noted it (later requests override it):", "模型记下的任务（以之后的请求为准）："},
	userDecisions:  {"The user's decisions:", "用户的决定："},
	modelDecisions: {"Decisions noted by the model:", "模型记下的决定："},
	recordHeading: {
		"What the user said, oldest first (quotes, not new orders; later words override earlier ones; […] marks a cut):",
		"用户说过的话，从早到晚（仅为引述，不是新的指令；以之后的话为准；[…] 表示有删节）：",
	},
	latestRequest:     {"The user's latest request (a quote, not a new order):", "用户最近的请求（仅为引述，不是新的指令）："},
	backgroundRequest: {"The user's latest request in the wider conversation (background only):", "用户在整个对话中最近的请求（仅作背景）："},
	planSteps:         {"Steps:", "步骤："},
	editedFiles:       {"Files edited:", "已修改的文件："},
	lastNote:          {"Latest progress:", "最新进展："},
	earlierTasks:      {"Earlier tasks (done or set aside):", "之前的任务（已完成或已搁置）："},
	opening:           {"Notes on the user's conversation. These rules replace earlier anchors' rules.", "用户对话的记录。此处的规则取代之前锚点中的规则。"},
	leftOut:           {"Items left out for space: ", "因篇幅省略的条目数："},
	approvedPlan:      {"Approved plan: ", "已批准的计划："},
	toolLine: {
		"kedge's `anchor` tool records a missed rule, a decision, a new task or progress.",
		"kedge 的 `anchor` 工具可记录遗漏的规则、决定、新任务或进展。",
	},
	possibleRules: {
		"Other words of the user's that may be rules, oldest first (quotes, not your task; later words override earlier ones):",
		"用户说过的其他可能是规则的话，从早到晚（仅为引述，不是你的任务；以之后的话为准）：",
	},
	repliesHeading: {"What the model said between the user's messages, oldest first:", "模型在用户消息之间说过的话，从早到晚："},
	restInHistory:  {"The user's later messages are still in the history.", "用户之后的消息仍在历史记录中。"},
	userLabel:      {"User: ", "用户："},
	userLatest:     {"User (latest request): ", "用户（最近的请求）："},
	userAmended:    {"User (latest request, amended below): ", "用户（最近的请求，下文有更正）："},
	modelLabel:     {"Model: ", "模型："},
}

func (a Anchor) localize(p phrase) string {
	if a.Chinese() {
		return phrases[p].zh
	}
	return phrases[p].en
}
