package grammar

import "strings"

// "Guests must not delete files" and "on error, don't restart the server" sound
// like bans, but they say how the product should behave. This file tells such
// requirements from orders to the model.

var (
	// These are people or programs that a requirement speaks of.
	roles = words{
		"users", "guests", "admins", "members", "visitors", "customers", "viewers", "editors",
		"用户", "游客", "访客", "管理员", "成员", "客户", "员工", "学生", "角色",
	}
	// roleRule gives a role some right, or denies it: 游客不允许新建文件. Unlike
	// English, Chinese goes on with "不能…" and does not name the role again.
	roleRule = has{seq{roles, words{"只能", "只可以", "不可以", "不允许", "不得", "禁止"}}}

	// Before a colon, these announce how something should behave.
	features = words{
		"mode", "option", "flag", "feature", "setting", "policy", "hook", "system prompt", "requirement",
		"模式", "功能", "选项", "开关", "权限控制", "权限", "校验", "策略", "提示词", "一句",
	}
	featureRequest = has{creatingVerbs, words{"implement", "build", "做个", "做一个", "实现"}}

	// These say when or where the product does something, at the start of a clause.
	productOccasion = either{
		seq{words{"on", "upon"}, words{"error", "errors", "failure", "timeout", "startup", "exit", "cancel"}, end{}},
		seq{words{"with"}, wordTest(isEncodedFlag), end{}},
		seq{words{"for"}, maybe{wordTest(isRoleAdjective)}, roles, end{}},
		seq{words{"in", "inside"}, maybe{determiners}, words{"script", "installer"}, end{}},
		seq{words{"脚本", "安装脚本", "镜像"}, words{"里", "中", "里面"}},
		seq{not{words{"你"}}, inClause{seq{productEvents, words{"时", "的时候"}}}},
	}
	productEvents = words{"启动失败", "请求失败", "超时", "异常", "重名", "为空", "取消", "退出", "点击", "不存在"}
)

func isEncodedFlag(word string) bool {
	name, _, _ := cutName(word)
	return isFlagName(name)
}

func isRoleAdjective(word string) bool { return isPlainWord(word) && !roles.has(word) }

// productStart returns the index of the first statement of a sentence that says
// how the product should behave. Those after it go on in the same vein.
func productStart(sentence string, statements []statement) int {
	for i, st := range statements {
		if speaksOfProduct(st.key) {
			return i
		}
		if announcesFeature(sentence, st) {
			return i + 1
		}
	}
	return len(statements)
}

func speaksOfProduct(key string) bool {
	for clause := range strings.SplitSeq(key, " , ") {
		lead, _ := banLeadIns.cut(clause)
		if matches(either{roleRule, productOccasion}, lead) || setsContainerRule(lead) {
			return true
		}
	}
	return false
}

// setsContainerRule reports whether a clause is about the commands in a
// Dockerfile, which the model writes and does not run.
func setsContainerRule(key string) bool {
	place, isEnglish := seq{words{"in", "inside"}, maybe{determiners}}.cut(key)
	name, rest, ok := cutName(place)
	if !ok || Fold(name) != "dockerfile" {
		return false
	}
	return isEnglish || (words{"里", "中"}).opens(rest)
}

// announcesFeature reports whether what follows a statement describes a
// feature: "add a dry-run mode: no deploys".
func announcesFeature(sentence string, st statement) bool {
	if (words{"to say", "that says", "saying"}).ends(st.key) { // What follows is to be written down.
		return true
	}
	beforeColon := strings.Contains(sentence, st.text+":") || strings.Contains(sentence, st.text+"：")
	return beforeColon && features.ends(st.key) && matches(featureRequest, st.key)
}
