package grammar

import (
	"slices"
	"strings"
)

// Verbs that act on files.
var (
	editingVerbs = words{
		"touch", "touching", "edit", "editing", "change", "changing", "modify", "modifying", "alter", "altering", "update",
		"updating", "overwrite", "overwriting", "patch", "patching", "tweak", "mess with", "messing with",
		"mess around with", "mess around in", "fiddle with", "tamper with", "hand-edit", "hand edit", "hand-editing",
		"go near", "write to", "writing to", "write into", "write in", "make changes to", "make changes in",
		"make modifications to", "make any modifications to", "make changes under", "add anything to", "change to",
		"edit to", "make any changes to", "make any changes in",
		"making changes to", "make edits to", "make any edits to", "changes to", "changes in", "edits to", "edits in",
		"modifications to", "changes under", "edits under", "reformat", "rewrite", "refactor",
		"重写", "重构", "修改", "改动", "更改", "改", "动", "碰", "编辑", "改变", "变更", "变动", "触碰", "复盖", "更新",
		"改写", "写入", "手改", "动到", "改到", "调整",
	}
	deletingVerbs = words{
		"delete", "deleting", "remove", "removing", "rm", "wipe", "erase", "move", "moving", "rename", "renaming",
		"删除", "删", "删掉", "删了", "移除", "清理", "清空", "移动", "重命名",
	}
	creatingVerbs = words{
		"create", "creating", "add", "adding", "write", "writing", "generate", "generating", "make", "making", "put",
		"putting", "save", "dump", "dumping",
		"创建", "新建", "新增", "生成", "添加", "增加", "写", "建", "加", "编写", "放", "补",
	}
	readingVerbs = words{
		"read", "reading", "open", "opening", "look at", "looking at", "look in", "look into", "look inside", "peek at",
		"poke around in", "poking around in",
		"cat", "view", "access", "accessing", "print", "inspect", "grep",
		"读", "读取", "看", "查看", "打开", "访问", "阅读", "偷看", "打印",
	}
	stagingVerbs = words{"commit", "committing", "stage", "staging", "check in", "git add", "提交"}
)

var fileVerbs = []struct {
	act   Act
	verbs words
}{{Change, editingVerbs}, {Delete, deletingVerbs}, {Create, creatingVerbs}, {Read, readingVerbs}, {Stage, stagingVerbs}}

// cutFileVerbs takes verbs that share an object, as in "read, edit or delete".
func cutFileVerbs(s string) (acts []Act, rest string) {
	for rest = s; ; {
		next := rest
		if len(acts) > 0 {
			next = listJoiners.skip(rest)
		}
		var act Act
		after := next
		for _, row := range fileVerbs {
			if tail, ok := row.verbs.cut(next); ok && len(tail) < len(after) {
				act = row.act
				after = tail
			}
		}
		if act == "" || (len(acts) > 0 && next == rest) {
			return acts, rest
		}
		acts = append(acts, act)
		rest = after
	}
}

var (
	exceptWords = words{
		"except", "except for", "except in", "other than", "apart from", "besides", "aside from", "but", "excluding",
		"除了", "除",
	}
	outsideWords = words{"outside", "outside of", "beyond", "not in", "that is not in"}
	// In Chinese these follow the exception.
	beyondWords = words{"以外", "之外", "外", "外面", "外部", "除外"}
)

// cutFileAction takes a verb and the files that it acts on.
func (r *banReader) cutFileAction(s string) (found []Ban, rest string) {
	acts, rest := cutFileVerbs(s)
	if len(acts) == 0 {
		return nil, s
	}
	return r.cutFileObject(acts, rest)
}

// cutFileObject takes the files that the acts are done to, with any exception.
func (r *banReader) cutFileObject(acts []Act, s string) (found []Ban, rest string) {
	if except, rest, ok := r.cutAllBut(s); ok {
		return r.fileBans(acts, fileSet{}, except), rest
	}
	set, rest, ok := r.cutFiles(s)
	if !ok && !outsideWords.opens(s) {
		return nil, s
	}
	var except []string
	if after, ok := (either{exceptWords, outsideWords}).cut(strings.TrimPrefix(rest, ", ")); ok {
		if afterProject, ok := thisProject.cut(after); ok {
			return r.fileBans(acts, fileSet{paths: []string{Outside}}, nil), afterProject
		}
		if free, afterFree, ok := r.cutFiles(after); ok && len(free.paths) > 0 && !copulas.opens(afterFree) {
			except = free.paths
			rest = afterFree
		}
	}
	return r.fileBans(acts, set, except), rest
}

// cutAllBut takes the Chinese "(除了) src 以外的文件".
func (r *banReader) cutAllBut(s string) (except []string, rest string, ok bool) {
	after, announced := (words{"除了", "除"}).cut(s)
	if rest, ok := (seq{thisProject, beyondWords}).cut(after); ok {
		return []string{Outside}, skipFileNouns(rest), true
	}
	free, rest, ok := r.cutFiles(after)
	rest, closed := beyondWords.cut(rest)
	if !ok || len(free.paths) == 0 || (!announced && !closed) {
		return nil, s, false
	}
	rest, _ = maybe{words{",", "地方"}, otherWords, fileNouns, folderNouns}.cut(rest)
	return free.paths, rest, true
}

// fileBans returns a ban for each act, where the files are concrete enough for it.
func (r *banReader) fileBans(acts []Act, set fileSet, except []string) []Ban {
	if slices.Equal(except, []string{Outside}) {
		set.paths = except
		except = nil
	}
	if set.others && except == nil {
		except = slices.Clone(r.named)
		if len(except) == 0 {
			return nil
		}
	}
	var found []Ban
	for _, act := range acts {
		act, ok := r.actOn(set, act)
		if !ok {
			continue
		}
		found = append(found, Ban{Act: act, Objects: set.paths, Except: except})
		if (act == Change || act == Edit) && slices.Contains(set.paths, Snapshots) {
			found = append(found, Ban{Act: UpdateSnapshots})
		}
	}
	return found
}

// actOn returns what a verb's act comes to with these files, if it comes to anything.
func (r *banReader) actOn(set fileSet, act Act) (meant Act, ok bool) {
	var first string
	if len(set.paths) > 0 {
		first = set.paths[0]
	}
	switch act {
	case Read, Stage:
		return act, first != "" && first != Code
	case Create:
		if first == Code { // "Don't write any code" covers edits too.
			return Change, true
		}
		return act, first != "" || !set.vague // "Don't add anything" need not mean files.
	case Change:
		// "Don't touch the tests" is about those that there are. A new one does no harm.
		if !r.allowing && (set.existing || first == Tests || first == Migrations) {
			return Edit, true
		}
	}
	return act, true
}
