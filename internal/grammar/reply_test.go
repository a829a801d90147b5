package grammar

import "testing"

func TestSaysNothing(t *testing.T) {
	checkWordings(t, SaysNothing, true,
		"", "{You're welcome!|No problem.|My pleasure!|Glad it works.|Happy to help!|Anytime!|Good luck! 🎉}",
		"{Sure|Understood|Noted|Will do|Done}.",
		"Thanks! {Let me know if it breaks|Feel free to ask|If you need more, ask|If you have questions, "+
			"ask|Is there anything else|Anything else|How can I help}?",
		"{不客气|不用谢|很高兴能帮上忙|随时找我|如果还有问题请说|还有什么需要吗|有什么可以帮你|祝顺利|好的，有需要随时叫我|有问题随时说|明白了}！",
	)
	checkWordings(t, SaysNothing, false, "You're welcome! The lexer still fails.",
		"No problems were found in the lexer.", "好的，已修复登录问题。")
}

func TestOutcome(t *testing.T) {
	tells := func(s string) bool { return Outcome("Let me look. "+s+" Should I go on?") == s }
	checkWordings(t, tells, true,
		"I {added|fixed|implemented|updated|created|removed|renamed|changed|finished|completed|committed|pushed|could not "+
			"build|was unable to build} the lexer.",
		"The tests {pass|are passing|fail|are failing|failed|still hang}.", "It {passes|fails}.",
		"测试{已加上|完成|通过|失败|仍有问题|还没跑|无法运行}。",
	)
	if got := Outcome("A lexer cuts text into tokens."); got != "" {
		t.Errorf("an explanation has the outcome %q", got)
	}
}

func TestQuestion(t *testing.T) {
	for reply, want := range map[string]string{
		"Is it slow? It is. Should I add an index? It takes a minute.": "Should I add an index?",
		"It is slow. If you want, I can add an index.":                 "If you want, I can add an index.",
		"It is slow.": "",
	} {
		if got := Question(reply); got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func TestAssistantsVoice(t *testing.T) {
	checkWordings(t, IsOffer, true,
		"Let me know if you'd like changes.", "{Would you like|Do you want|Want} me to add it?", "If you{ want|'d like}, I can add it.",
		"{如果你希望|如果您希望|如果你愿意|如果你需要|如果您需要|如需|需要的话}导出，{我可以继续|请告诉我}。",
	)
	checkWordings(t, IsOffer, false, "let me know if it fails", "if you want, add a test")
	checkWordings(t, IsReport, true,
		"{|Done! |## }I've {updated|added|implemented|fixed|created|successfully built} the loader:",
		"{Here's what I did|Here is a summary|Summary of changes|You're absolutely right}:",
		"{已完成|已修复|已实现|已更新|已为你改好}：",
	)
	checkWordings(t, IsReport, false, "I've added a few constraints:",
		"I've updated it, {please look|can you look|don't revert it}", "已更新，{请看|帮我看|不要改}")
}

func TestIntroductions(t *testing.T) {
	checkWordings(t, IntroducesSpeech, true,
		"My colleague {wrote|replied}:", "{Translate|Summarize}:",
		"See this text:", "{他写道|原文|他回复说|翻译一下}：",
	)
	checkWordings(t, IntroducesSpeech, false, "like I said:", "My colleague wrote it", "Steps:")
	checkWordings(t, IntroducesOutput, true, "I get this error:", "报错如下：")
	checkWordings(t, IntroducesOutput, false, "fix the error", "Error handling:")
}

func TestTrimPlanHeading(t *testing.T) {
	trims := func(s string) bool { return TrimPlanHeading(s) == "Add a cache" }
	checkWordings(t, trims, true, "{|Plan: |Implementation Plan: |Summary: |Context: |Steps: |计划：|方案：|步骤：}Add a cache")
}
