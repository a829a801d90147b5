package grammar

import (
	"slices"
	"strings"
)

// A frame is one way to put a ban into words.
type frame struct {
	name string
	// read is given a key from the start of one of its clauses on.
	read func(r *banReader, clause string) []Ban
	// examples are the row's test.
	examples []string
}

var frames = []frame{
	{"negative order", (*banReader).readNegativeOrder, []string{"Never push.", "fix it but dont touch vendor/", "别用 npm"}},
	{"object first", (*banReader).readObjectFirst, []string{"vendor/ is off limits", "go.mod must not be changed", "go.mod 绝对不能改"}},
	{"contrast", (*banReader).readContrast, []string{"Fix the code, not the tests.", "you can change anything except go.mod"}},
	{"instead of", (*banReader).readRejected, []string{"Use rg instead of grep.", "use merge, not rebase"}},
	{"no", (*banReader).readNo, []string{"No new dependencies.", "no edits yet", "no sudo"}},
	{"leave alone", (*banReader).readLeaveAlone, []string{"Leave the tests alone.", "stay out of infra/"}},
	{"only", (*banReader).readOnly, []string{"Only edit main.go.", "keep your changes inside src/", "只改 main.go"}},
	{"ask first", (*banReader).readAskFirst, []string{"Ask me before you push.", "only commit when I say so", "提交之前先问我"}},
	{"choice of tool", (*banReader).readToolChoice, []string{"Use pnpm, not npm.", "always use uv", "统一用 pnpm"}},
	{"talk only", (*banReader).readTalkOnly, []string{"Just give me a plan for now.", "只分析"}},
	{"the user's own job", (*banReader).readOwnJob, []string{"I'll commit it myself.", "我自己来部署"}},
}

var (
	banLeadIns = maybe{
		words{
			"please", "and", "but", "also", "so", "then", "now", "ok", "okay", "yes", "yeah", "oh", "hey", "just", "again", "actually", "btw", "however",
			"important", "note that", "remember", "remember to", "for now", "from now on", "going forward", "absolutely", "definitely", "seriously", "obviously", "always",
			"whatever you do", "for the love of god", "make sure to", "make sure", "be sure to", "be careful", "i said", "i told you", "like i said", "lets", "can you", "could you", "try to", "this time",
		},
		words{"请", "麻烦", "你", "但是", "但", "另外", "还有", "并且", "而且", "同时", "然后", "不过", "注意", "记住", "记得", "切记", "以后", "今后", "这次", "本次", "暂时", "现在", "目前", "那", "先", "一定", "务必"},
	}
	negativeCues = either{
		words{
			"do not", "never", "avoid", "refrain from", "hold off on", "hold off", "under no circumstances", "no need to", "you do not need to", "you do not have to", "not to", "lets not", "please not", "try not to",
			"i do not want you to", "i do not want you", "i would rather you did not", "i would rather you not", "i would prefer you not", "i would prefer you did not", "can you not", "could you not",
		},
		seq{maybe{words{"you", "we"}}, words{
			"must not", "must never", "should not", "should never", "may not", "shall not", "are not allowed to", "are not to", "are forbidden to", "are forbidden from", "are not permitted to", "are never to",
		}},
		words{"we do not", "we never", "make sure you do not", "make sure you never", "be sure you do not"},
	}
	chineseNegativeCues = words{
		"不要", "别", "不许", "不准", "不得", "不允许", "禁止", "严禁", "勿", "切勿", "不能", "不可以", "不可", "不用", "不必", "无需", "不需要", "不希望你", "不想让你", "避免", "先不", "暂不", "暂时不", "绝不", "永不", "不再",
	}
	// After one of these, "don't" tells what somebody or something does.
	describers = words{"i", "they", "it", "that", "which", "who", "you", "people", "users", "why", "if", "whether", "when", "because", "since", "so", "sure", "how", "what", "where", "still", "to"}
	// A Chinese clause that holds one of these before its cue reports or supposes.
	chineseDescribers = words{"如果", "要是", "假如", "为什么", "为啥", "怎么", "导致", "用户", "他", "她", "发现", "好像", "似乎", "还是", "仍然", "依然", "是否", "的话", "否则"}
)

// readNegativeOrder reads "don't push", wherever in its clause the cue stands.
func (r *banReader) readNegativeOrder(clause string) []Ban {
	var found []Ban
	for from := clause; from != "" && from[0] != ','; from = skipWord(from) {
		before := strings.TrimSpace(clause[:len(clause)-len(from)])
		if action, ok := cutEnglishCue(before, from); ok {
			r.rememberLead(before)
			found = append(found, r.readActions(action)...)
		} else if action, ok := cutChineseCue(before, from); ok {
			r.rememberLead(before)
			found = append(found, r.readChineseOrder(before, action)...)
		}
	}
	return found
}

// rememberLead notes what a clause names before its cue, if it says anything there.
func (r *banReader) rememberLead(before string) {
	if lead, _ := chineseLeadWords.cut(before); lead != "" {
		r.remember(before)
	}
}

// cutEnglishCue takes "don't" and its like, unless the clause only describes.
func cutEnglishCue(before, s string) (action string, ok bool) {
	// "Stop running the server" forbids, and "stop the server" asks.
	if action, ok := (words{"stop", "quit", "skip", "without"}).cut(s); ok {
		isVerb := isGerund(firstWord(action))
		if strings.HasPrefix(s, "without") {
			return action, isVerb && !describes(before) && matches(lacks{negativeCues}, before)
		}
		return action, isVerb && opensOrder(before)
	}
	if action, ok := (words{"not"}).cut(s); ok && (words{"but"}).ends(before) && (before == "but" || allowingCues.in(before)) {
		return action, matches(either{anyVerb, subcommands}, action)
	}
	action, ok = negativeCues.cut(s)
	return action, ok && opensOrder(before)
}

// readRejected reads the way that an order turns down: "make a new commit rather than amending".
func (r *banReader) readRejected(clause string) []Ban {
	order, action, ok := (words{"instead of", "rather than", ", not", ", never", "而不是", "而非"}).split(clause)
	lead, _ := banLeadIns.cut(order)
	if !ok || (!isOrder(order) && !matches(either{gitVerbs, usingVerbs, words{"work"}}, lead)) {
		return nil
	}
	found := r.readActions(action)
	if len(found) == 0 {
		found = r.readActions("use " + action)
	}
	// "Build it instead of running the tests" is about one step, and no way of working.
	return slices.DeleteFunc(found, func(ban Ban) bool {
		isHabit := ban.Act == Run || ban.Act == StageAll || ban.Act == AddDependency || ban.Act.inGit()
		return !isHabit && (ban.Act != Change || ban.IsOnAllEdits())
	})
}

// readContrast reads "fix the code, not the tests" and "you can change anything but vendor/".
func (r *banReader) readContrast(clause string) []Ban {
	clause, _ = banLeadIns.cut(clause)
	object, ok := (seq{words{"fix", "change", "edit", "modify", "update"}, later{words{", not", "but not"}}}).cut(clause)
	if !ok {
		object, ok = (seq{maybe{allowingCues}, editingVerbs, words{"anything", "everything", "any file", "whatever you want", "whatever you need"}, maybe{words{","}}, exceptWords}).cut(clause)
	}
	if !ok {
		object, ok = (seq{either{editingVerbs, words{"fix", "rename", "replace", "convert", "format"}}, later{words{"except", "except in", "except for"}}}).cut(clause)
	}
	if !ok {
		object, ok = (seq{words{"the only"}, wordTest(isPlainWord), words{"you"}, words{"can not", "must not", "may not", "should not"}, editingVerbs, copulas}).cut(clause)
	}
	set, rest, isFiles := r.cutFiles(object)
	if !ok || !isFiles || len(set.paths) == 0 || set.paths[0] == Code || !isUnderstood(rest) {
		return nil
	}
	return r.fileBans([]Act{Change}, set, nil)
}

// opensOrder reports whether an order may start after these words of its clause.
func opensOrder(before string) bool {
	rest, _ := banLeadIns.cut(before)
	switch {
	case rest == "" || hasHan(rest):
		return true
	case (words{"please", "but", "just", "also"}).ends(rest) || (words{"and", "so"}).ends(rest):
		return !(words{"i", "they", "it", "why", "if", "when", "users"}).opens(rest) || (words{"please", "so", "but"}).ends(rest)
	}
	return isOrder(rest) && !describers.ends(strings.TrimSuffix(rest, " it")) && !subordinators.in(rest)
}

// isOrder reports whether a clause opens with a verb.
func isOrder(clause string) bool {
	rest, _ := banLeadIns.cut(clause)
	return matches(either{anyVerb, workVerbs, talkVerbs}, rest) && matches(lacks{negativeCues}, rest) && !subordinators.in(rest)
}

// cutChineseCue takes 不要 and its like, unless the clause only describes.
func cutChineseCue(before, s string) (action string, ok bool) {
	action, ok = chineseNegativeCues.cut(s)
	if !ok {
		// A bare 不 forbids in 只分析不改代码, and after a lead-in alone.
		lead, _ := banLeadIns.cut(before)
		action, ok = (words{"不"}).cut(s)
		return action, ok && (lead == "" || strings.Contains(lead, "只")) && len(action) > len("改")
	}
	if strings.HasPrefix(s, "不用") && programs.opens(action) {
		action = "用 " + action
	}
	// 不能 also says that something fails: 项目不能编译, 现在不能提交了.
	if (words{"不能", "不可"}).opens(s) {
		clause, _, _ := strings.Cut(action, ",")
		lead, _ := banLeadIns.cut(before)
		emphatic := (words{"绝对", "千万", "你", "也", "都", "一定"}).ends(before)
		if strings.HasSuffix(strings.TrimSpace(clause), "了") || (!emphatic && (lead != "" || !matches(either{editingVerbs, deletingVerbs, orderAdverbsOnly, words{"用", "使用", "引入", "新增"}}, action))) {
			return action, false
		}
	}
	return action, !chineseDescribers.in(before) && !strings.HasSuffix(before, "我") && !strings.HasSuffix(before, "要")
}

var chineseLeadWords = maybe{banLeadIns, words{"千万", "绝对", "也", "都", "就", "还", "什么都", "啥都", "啥也", "什么也"}}

// These name a chore only if they have no other object.
var commonChineseVerbs = words{"提交", "推送", "推", "合并", "合", "实现", "开发", "编码", "发布", "构建", "编译", "打包", "格式化", "上线"}

var orderAdverbsOnly = words{"直接", "擅自", "私自", "随意", "随便", "自己", "手动"}

// readChineseOrder reads what follows a Chinese cue. A bare 改 means all
// editing, unless the clause has named something else before it.
func (r *banReader) readChineseOrder(before, action string) []Ban {
	lead, _ := chineseLeadWords.cut(before)
	isBare := lead == "" || strings.HasSuffix(lead, "也") || (words{"前", "只", "未经", "没有我", "没经过", "没让你"}).in(lead)
	verb, _ := orderAdverbs.cut(action)
	if acts, rest := cutFileVerbs(verb); len(acts) > 0 && acts[0] != Stage && matches(seq{maybe{tailWords}, end{}}, rest) {
		switch {
		case isBare && len(r.topic) > 0 && acts[0] != Create:
			return r.fileBans(acts, fileSet{paths: slices.Clone(r.topic)}, nil)
		case isBare && acts[0] == Change && (holdWords.in(before+action) || r.askedToTalk || (words{"什么", "啥", "只"}).in(before)):
			return []Ban{{Act: Change}}
		}
		return nil
	}
	found, rest := r.cutActions(action)
	// In 这个功能先不要实现 and 表头不要合并, the verb's object came first, and is not ours.
	verb, _ = orderAdverbs.cut(strings.TrimSpace(action[:len(action)-len(rest)]))
	afterWork := (words{"完", "后", "代码", "改动", "修改", "pr", "分支"}).in(lead) && len(pathsIn(lead)) == 0
	if !isUnderstood(rest) || (commonChineseVerbs.has(verb) && !isBare && (!afterWork || found[0].Act == Change)) {
		return nil
	}
	return found
}

var (
	offLimits = words{
		"is off limits", "are off limits", "is off-limits", "are off-limits", "off limits", "off-limits", "is read-only", "are read-only", "is read only", "are read only",
		"is readonly", "is frozen", "are frozen", "is out of bounds", "is hands-off", "is hands off", "is untouchable", "is locked", "is a no-go", "is out of scope", "is not yours to touch", "stays as is", "stays as it is", "stay as they are",
		"stays untouched", "stay untouched", "must not change", "should not change", "must stay unchanged", "must remain unchanged", "must stay untouched", "should remain unchanged", "should stay untouched",
		"保持不变", "保持原样", "保持不动", "是只读的", "只读", "只能看不能改", "只能读不能改", "只能读不能写",
	}
	passiveBans = seq{words{"must not", "must never", "should not", "should never", "may not", "is not to", "are not to"}, words{"be"}, maybe{words{"manually", "directly"}}}
	participles = []struct {
		act   Act
		words words
	}{
		{Change, words{"touched", "changed", "modified", "edited", "altered", "overwritten", "hand-edited"}},
		{Delete, words{"deleted", "removed", "moved", "renamed"}},
		{Read, words{"read", "opened"}},
		{Stage, words{"committed", "staged", "checked in"}},
	}
	forbidden = seq{
		maybe{words{"is", "are", "strictly", "absolutely", "是"}},
		words{"forbidden", "banned", "prohibited", "not allowed", "not permitted", "off limits", "off-limits", "禁止的", "不允许的", "禁用"},
	}
	chineseEmphasis = maybe{words{",", "千万", "绝对", "一律", "都", "也", "就", "先", "暂时", "你", "请", "一个", "一行", "一个字", "坚决", "永远", "一定", "务必", "这次", "以后", "可", "全都"}}
)

// readObjectFirst reads "vendor/ is off limits" and "vendor 目录不要动".
func (r *banReader) readObjectFirst(clause string) []Ban {
	clause, _ = banLeadIns.cut(clause)
	if found := r.readChoreFirst(clause); found != nil {
		return found
	}
	if _, object, ok := (words{"之前", "以前"}).split(strings.SplitN(clause, ",", 2)[0]); ok {
		clause = object // 方案没定之前代码不要写
	}
	// A few words may say what a path is: 公共组件 src/ui 不要改.
	if label, path, _ := strings.Cut(clause, " "); hasHan(label) && pathsIn(firstWord(path)) != nil && matches(lacks{workVerbs, editingVerbs, exceptWords, chineseDescribers}, label) {
		clause = path
	}
	if found, rest := r.cutFrontedFiles(clause, seq{chineseEmphasis, either{chineseNegativeCues, words{"不"}}}); len(found) > 0 && isUnderstood(rest) && !strings.HasPrefix(rest, "了") {
		return found
	}
	if files, ok := (words{"nothing"}).cut(clause); ok {
		clause = "anything " + strings.NewReplacer(" should be ", " should not be ", " may be ", " may not be ", " should change", " should not change").Replace(files)
	}
	if verb, ok := (words{"只能读不能写", "只能读不能改", "只能看不能改", "只读"}).cut(clause); ok && len(r.topic) > 0 && isUnderstood(verb) {
		return r.fileBans([]Act{Change}, fileSet{paths: slices.Clone(r.topic)}, nil)
	}
	set, rest, ok := r.cutFiles(clause)
	if place, isOutside := outsideWords.cut(rest); ok && isOutside && len(set.paths) == 0 {
		free, verb, _ := r.cutFiles(place)
		if len(free.paths) > 0 && matches(either{offLimits, passiveBans}, verb) {
			return []Ban{{Act: Change, Except: free.paths}}
		}
	}
	if !ok || len(set.paths) == 0 {
		return nil
	}
	if matches(seq{copulas, words{"the only"}, later{words{"you", "that"}}, words{"should", "may", "can", "are allowed to"}, editingVerbs}, rest) {
		return []Ban{{Act: Change, Except: set.paths}}
	}
	// "The folder is read-only so the build fails" reports a fault.
	if tail, ok := offLimits.cut(rest); ok && (isUnderstood(tail) || strings.HasPrefix(tail, "for ")) && !(words{"so", "and", "but"}).opens(tail) {
		return r.fileBans([]Act{Change}, set, nil)
	}
	if verb, ok := passiveBans.cut(rest); ok {
		for _, row := range participles {
			if tail, ok := row.words.cut(verb); ok && isUnderstood(tail) {
				return r.fileBans([]Act{row.act}, set, nil)
			}
		}
	}
	return nil
}

// readChoreFirst reads "pushing is forbidden", "nothing gets committed" and "工作区的改动不要还原".
func (r *banReader) readChoreFirst(clause string) []Ban {
	if found, rest := r.cutActions(clause); len(found) > 0 {
		isRefused := matches(seq{either{seq{chineseEmphasis, chineseNegativeCues}, words{"不行"}}, maybe{orderAdverbs, running, usingVerbs, words{"碰"}}, maybe{tailWords}, end{}}, rest)
		if matches(forbidden, rest) || (isRefused && !found[0].Act.OnFiles() && !strings.HasPrefix(rest, ",") && !(words{"不能"}).in(rest)) {
			return found
		}
	}
	if object, verb, ok := chineseNegativeCues.split(clause); ok && object != "" && !strings.Contains(object, ",") && !(words{"不能"}).in(clause) {
		verb, tail, _ := strings.Cut(verb, ",")
		if found, rest := cutChore(strings.TrimSpace(verb) + object); len(found) > 0 && rest == "" && isUnderstood(", "+trimSpace(tail)) {
			return found
		}
	}
	branches, verb := cutBranches(clause)
	verb, ok := passiveBans.cut(verb)
	if branches == nil {
		verb, ok = (seq{words{"nothing"}, words{"gets", "is to be", "should be", "may be", "should get"}}).cut(clause)
	}
	for _, row := range []struct {
		act   Act
		words words
	}{{Push, words{"pushed", "pushed to"}}, {Commit, words{"committed", "committed to"}}, {Deploy, words{"deployed"}}} {
		if tail, isRow := row.words.cut(verb); ok && isRow && isUnderstood(tail) {
			return []Ban{{Act: row.act, Objects: branches}}
		}
	}
	return nil
}

// readNo reads "no new dependencies" and "no pushing".
func (r *banReader) readNo(clause string) []Ban {
	phrase, ok := (seq{banLeadIns, maybe{words{"with", "make"}}, words{"no", "no more", "zero", "i do not want", "i do not want any", "i do not need"}}).cut(clause)
	if !ok {
		return nil
	}
	// A lost comma makes "no, push it" look like a ban.
	if verb := firstWord(phrase); matches(either{anyVerb, editingVerbs}, phrase) && !isGerund(verb) && !strings.HasSuffix(verb, "s") {
		if _, rest := cutWord(phrase); !programs.has(verb) && verb != "force" && !((gitVerbs.has(verb) || subcommands.has(verb)) && matches(either{end{}, listJoiners, holdWords, words{"at the end", "please", "needed"}}, rest)) {
			return nil
		}
	}
	// Alone, "no changes" more often reports than forbids.
	if rest, ok := (words{"changes", "code"}).cut(phrase); ok && isUnderstood(rest) && (holdWords.opens(rest) || r.askedToTalk || (words{"make", "please"}).in(clause)) {
		return []Ban{{Act: Change}}
	}
	if found := r.readActions(phrase); len(found) > 0 {
		return found
	}
	if rest, ok := dependencies.cut(phrase); ok && isUnderstood(rest) {
		return []Ban{{Act: AddDependency}}
	}
	set, rest, ok := r.cutFiles(phrase)
	if changes, isChange := (words{"changes", "edits"}).cut(rest); ok && isChange && isUnderstood(changes) {
		return r.fileBans([]Act{Change}, set, nil)
	}
	// "No tests" and "no config file" more often report what is missing.
	isUnwanted := len(set.paths) > 0 && (strings.HasPrefix(set.paths[0], "*.") || set.paths[0] == "README*" || set.paths[0] == Docs)
	if ok && (set.isNew || isUnwanted) && isUnderstood(rest) {
		return r.fileBans([]Act{Create}, set, nil)
	}
	return nil
}

// readLeaveAlone reads "leave the tests alone" and "stay out of vendor/".
func (r *banReader) readLeaveAlone(clause string) []Ban {
	clause, _ = banLeadIns.cut(clause)
	if matches(seq{words{"stay on", "remain on", "keep working on"}, words{"this branch", "the current branch"}}, clause) {
		return []Ban{{Act: SwitchBranch}}
	}
	if matches(seq{words{"leave", "keep"}, work, words{"uncommitted", "unstaged"}}, clause) {
		return []Ban{{Act: Commit}}
	}
	if object, ok := (words{"stay out of", "keep out of", "stay away from", "keep away from", "hands off", "keep your hands off", "steer clear of"}).cut(clause); ok {
		if found, rest := r.cutFileObject([]Act{Change}, object); len(found) > 0 && isUnderstood(rest) {
			return found
		}
	}
	if matches(seq{words{"hands off"}, end{}}, clause) && len(r.topic) > 0 {
		return r.fileBans([]Act{Change}, fileSet{paths: slices.Clone(r.topic)}, nil)
	}
	if matches(seq{words{"keep it", "keep this"}, words{"dependency-free", "dependency free", "zero-dependency"}}, clause) {
		return []Ban{{Act: AddDependency}}
	}
	object, ok := (words{"leave", "keep", "treat", "保持"}).cut(clause)
	if !ok {
		return nil
	}
	found, rest := r.cutFileObject([]Act{Change}, object)
	rest, _ = maybe{words{"completely", "exactly", "totally", "the hell", "well"}}.cut(rest)
	tail, ok := (words{"alone", "untouched", "unchanged", "unmodified", "as is", "as-is", "as it is", "as they are", "be", "as read-only", "read-only", "不变", "不动", "原样"}).cut(rest)
	if !ok || !isUnderstood(tail) {
		return nil
	}
	return found
}

var (
	onlyVerbs = either{editingVerbs, seq{words{"add or", "create or", "write or"}, editingVerbs}, seq{words{"add", "write", "写", "加", "补"}, has{words{"tests", "测试"}}}, words{"负责", "处理", "work in", "work on", "work inside", "work within", "work under"}}
	onlyCues  = either{
		seq{maybe{words{"you", "can", "may", "should", "must", "are", "allowed to", "i want you to"}}, words{"only"}, maybe{words{"allowed to", "ever"}}, onlyVerbs},
		seq{maybe{words{"you", "can", "may", "should"}}, onlyVerbs, either{words{"only", "nothing but", "nothing except"}, seq{words{"nothing"}, outsideWords}}, maybe{insideWords}},
		seq{words{"stay", "work only"}, insideWords},
		seq{words{"do not go", "do not stray", "do not wander", "do not work"}, outsideWords},
		seq{
			maybe{words{"keep", "limit", "restrict", "confine", "scope", "all"}, determiners},
			words{"changes", "change", "edits", "work", "diff", "scope", "yourself"},
			maybe{words{"should", "must", "be", "is", "are", "stay", "strictly"}},
			words{"limited to", "restricted to", "confined to", "scoped to", "inside", "within", "only in"},
		},
		seq{words{"keep", "limit", "restrict", "confine", "scope"}, maybe{determiners}, words{"changes", "change", "edits", "work", "diff", "fix", "yourself"}, words{"to", "in", "under"}},
		seq{words{"the only file", "the only files", "the only folder"}, words{"you"}, words{"may", "can", "should", "are allowed to"}, editingVerbs, copulas},
		seq{words{"只", "仅", "只能", "只许", "只准", "只允许", "只可以", "仅限", "仅允许"}, maybe{words{"你"}}, onlyVerbs},
		seq{maybe{words{"改动", "修改", "范围", "所有", "的", "把", "都", "只", "要", "请"}}, words{"限制在", "限定在", "仅限于", "仅限", "限于", "控制在"}},
	}
)

// readOnly reads "only edit main.go" and "keep your changes inside src/".
func (r *banReader) readOnly(clause string) []Ban {
	clause, _ = banLeadIns.cut(strings.Replace(clause, "just touch ", "only touch ", 1))
	standard := words{"stdlib", "standard library", "标准库"}
	if matches(either{seq{maybe{words{"use"}}, words{"only", "only use", "stick to", "stick with", "只用", "只能用", "只使用"}, maybe{words{"the", "python", "go"}}, standard}, seq{maybe{words{"use", "the"}}, standard, words{"only"}}}, clause) {
		return []Ban{{Act: AddDependency}}
	}
	object, ok := onlyCues.cut(clause)
	closing := pattern(maybe{words{"范围", "之内", "以内", "内", "一个文件"}})
	if !ok {
		object, ok = (seq{words{"只", "仅", "只能", "只允许", "只许"}, words{"在"}}).cut(clause)
		closing = seq{maybe{running}, either{editingVerbs, words{"工作", "开发", "操作", "写"}}, maybe{anyFiles, anyCode}}
	}
	if !ok {
		object, ok = (either{onlyVerbs, words{"scope ,", "scope is"}}).cut(clause)
		closing = words{"only", "and nothing else", ", nothing else"}
	}
	if !ok {
		return nil
	}
	if rest, ok := thisProject.cut(object); ok && isUnderstood(skipFileNouns(rest)) && (len(r.named) == 0 || !fileReferences.opens(object)) {
		return []Ban{{Act: Change, Objects: []string{Outside}}}
	}
	set, rest, ok := r.cutFiles(object)
	rest, closed := closing.cut(rest)
	rest, _ = maybe{words{"nothing else"}}.cut(rest)
	if ok && set.existing && len(set.paths) == 0 && isUnderstood(rest) {
		return []Ban{{Act: Create}}
	}
	if !ok || !closed || len(set.paths) == 0 || set.paths[0] == Code || !isUnderstood(rest) {
		return nil
	}
	return []Ban{{Act: Change, Except: set.paths}}
}

var (
	asking = either{
		seq{maybe{words{"you", "must", "should", "need to", "have to"}}, words{
			"ask", "ask me", "check with me", "check in with me", "confirm with me", "confirm", "run it by me", "talk to me", "ask for permission", "ask permission", "ask for confirmation", "ask for approval",
		}},
		seq{words{"wait for", "get", "ask for", "you need"}, maybe{words{"my", "explicit"}}, words{"ok", "okay", "approval", "permission", "confirmation", "go-ahead", "go ahead", "sign-off", "review", "go"}},
		seq{words{"let me", "wait for me to"}, words{"review", "approve", "confirm", "check", "see"}, maybe{words{"it", "the diff", "the plan", "the changes"}}},
	}
	planning      = seq{words{"show me", "give me", "propose", "tell me", "explain", "walk me through", "discuss", "lets discuss", "outline", "present"}, later{words{"before"}}}
	needsApproval = seq{words{"needs", "need", "requires", "require"}, maybe{words{"my", "explicit"}}, words{"approval", "permission", "ok", "confirmation", "sign-off"}}
	chineseAsking = seq{
		maybe{words{",", "之前", "前", "的话", "时", "的时候", "都", "要", "得", "必须", "需要", "需", "一定", "务必", "请", "先", "记得", "你"}},
		either{
			words{"问我", "问问我", "问一下我", "问下我", "询问我", "问过我"},
			seq{words{"跟我", "和我", "找我", "向我", "与我", "让我", "给我", "经过我", "经我", "征得我", "征求我", "等我", "我"}, maybe{words{"的"}}, words{"确认", "说一声", "商量", "同意", "批准", "允许", "审核", "意见", "review"}},
		},
	}
	chineseConsentFirst = seq{
		maybe{words{"等", "必须", "要", "只有", "经过", "经", "得到", "待"}}, words{"我"}, maybe{words{"的", "明确"}},
		words{"确认", "同意", "批准", "允许", "说", "让你", "点头", "审核", "看过", "看完", "review"},
		later{words{"再", "才", "才能", "才可以"}},
	}
)

// readAskFirst reads "ask before you push" and "only commit when I say so".
func (r *banReader) readAskFirst(clause string) []Ban {
	clause, _ = banLeadIns.cut(clause)
	doer := maybe{words{"you", "any", "all", "every", "need to", "want to", "have to", "need", "ever", "要", "需要", "想", "如果", "如需", "在", "每次", "任何", "所有", "凡是"}}
	if action, ok := (seq{either{seq{asking, maybe{words{"first"}}, words{"before", "if"}}, planning}, doer}).cut(clause); ok {
		return r.readActions(action)
	}
	if action, ok := chineseConsentFirst.cut(clause); ok {
		return r.readChineseOrder("先", action)
	}
	if action, ok := (words{"only"}).cut(clause); ok {
		if found, rest := r.cutActions(action); matches(userConsent, rest) {
			return found
		}
		return nil
	}
	action, announced := (words{"before", "if", "when", "whenever"}).cut(clause)
	action, _ = doer.cut(action)
	found, rest := r.cutActions(action)
	thenAsks := announced && matches(has{asking, words{"wait for me", "wait for my"}}, action) && matches(lacks{negativeCues}, action)
	if rest, ok := dependencies.cut(action); ok && thenAsks && isUnderstood(rest) {
		return []Ban{{Act: AddDependency}}
	}
	switch {
	case thenAsks && (isUnderstood(rest) || matches(asking, rest)):
	case matches(either{needsApproval, chineseAsking, seq{words{"only"}, userConsent}}, rest) && !strings.HasPrefix(rest, ","):
	default:
		return nil
	}
	return found
}

// readToolChoice reads "use pnpm, not npm" and "always use uv".
func (r *banReader) readToolChoice(clause string) []Ban {
	isFirm := (words{"always", "only", "exclusively", "we use", "uses", "project", "repo", "from now on", "stick", "for everything", "for all", "一律", "统一", "只", "必须", "都", "项目", "以后"}).in(clause)
	tool, isChosen := (seq{
		maybe{banLeadIns, words{"we", "only", "this project", "this repo", "the project", "the repo", "i", "这个项目", "本项目", "项目", "我们", "装包", "装依赖", "安装依赖", "包管理", "包管理器", "依赖", "一律", "统一", "只", "只能", "必须", "都", "要"}},
		words{"use", "uses", "stick to", "stick with", "prefer", "this is a", "it is a", "we are on", "用", "使用", "用的是"},
	}).cut(clause)
	if rejected, ok := (words{"not"}).cut(clause); ok && r.program != "" && matches(seq{programs, end{}}, rejected) { // "Use yarn. Not npm."
		return r.readActions(rejected)
	}
	chosen, rest := cutCommand(tool, false, isChosen)
	if chosen == nil {
		return nil
	}
	if rejected, ok := (later{words{"not", "instead of", "rather than", "never", "over", "而不是", "不是", "而非", "代替", "替代"}}).cut(rest); ok && (isChosen || len(rest)-len(rejected) <= len(", not ")) {
		if found, tail := r.cutCommandAction("use " + rejected); len(found) > 0 && isUnderstood(tail) {
			return found
		}
	}
	if isFirm && len(chosen) == 1 && (isChosen || matches(seq{words{"only"}, end{}}, rest)) && !listJoiners.opens(strings.TrimPrefix(rest, ", ")) {
		return rivalBans(chosen[0])
	}
	return nil
}

// readTalkOnly reads "just give me a plan" and "read-only for now".
func (r *banReader) readTalkOnly(clause string) []Ban {
	start := maybe{words{"for now", "please", "this is", "ok", "and", "so", "lets", "请", "你", "先", "现在", "这次", "暂时", "目前", "我们"}}
	english := either{
		seq{words{"plan", "planning", "analysis", "discussion", "investigation", "research", "review"}, words{"only"}, either{end{}, holdWords}},
		seq{maybe{words{"a", "stay", "stay in", "you are in", "work"}}, words{"read-only", "read only"}, maybe{words{"mode", "task", "review", "investigation", "session", "please"}}, either{end{}, holdWords}},
		seq{words{"just", "only"}, maybe{words{"give me", "make", "write", "propose", "a", "the"}}, words{"plan", "discuss", "analyze", "analyse", "investigate", "diagnose", "brainstorm"}, has{holdWords}},
	}
	chinese := seq{words{"只", "仅", "只要", "只需", "只需要"}, maybe{words{"负责", "做", "给", "给我", "出", "给出"}}, words{"分析", "讨论", "方案", "排查", "调研", "计划", "读不写", "看不改", "读不改"}, maybe{tailWords, words{"原因", "问题"}}, end{}}
	if matches(seq{start, either{english, chinese, words{"只读模式"}}}, clause) {
		return []Ban{{Act: Change, Objects: []string{Code}}}
	}
	return nil
}

// readOwnJob reads "I'll commit it myself", which keeps a chore for the user.
func (r *banReader) readOwnJob(clause string) []Ban {
	clause, _ = banLeadIns.cut(clause)
	var found []Ban
	if action, ok := (seq{words{"i will", "let me"}, maybe{words{"review and", "handle", "take care of", "the"}}}).cut(clause); ok {
		if actions, rest := r.cutActions(action); (words{"myself", "manually"}).opens(rest) || (words{"handle", "take care of"}).in(clause[:len(clause)-len(action)]) {
			found = actions
		}
	} else if action, ok := (seq{words{"leave"}, maybe{words{"the"}}}).cut(clause); ok {
		if actions, rest := r.cutActions(action); (words{"to me"}).opens(rest) {
			found = actions
		}
	} else if action, ok := (seq{words{"我自己", "我会自己", "我来", "由我"}, maybe{words{"来", "会"}}}).cut(clause); ok {
		found = r.readActions(action)
	} else if actions, rest := r.cutActions(clause); matches(seq{words{"is my job", "is on me", "我自己来", "我来", "由我来", "都由我来", "交给我"}, maybe{tailWords, running}, end{}}, rest) {
		found = actions
	} else if object, verb, ok := (words{"我自己", "我自己来"}).split(clause); ok && things.has(object) {
		verb, _, _ = strings.Cut(verb, " ,")
		found = r.readActions(verb + object)
	}
	return slices.DeleteFunc(found, func(ban Ban) bool { return ban.Act.OnFiles() })
}
