package grammar

import (
	"slices"
	"strings"
)

// A frame is one way to put a ban into words: a pattern, a slot that says what
// is forbidden, and another pattern. Either pattern may be left out. Whatever
// then remains of the clause must be understood.
type frame struct {
	name   string
	before pattern
	slot   slot
	after  pattern

	// act is what is forbidden on the files or branches in the slot.
	act Act
	// bans is what a frame with no slot forbids.
	bans []Ban
	// between stands between object and verb, in the slots where the object comes first.
	between pattern

	// inConditions is set if the frame counts even in a statement that opens with "if".
	inConditions bool
	// afterTalk is set if it counts only once the text has asked for an explanation.
	afterTalk bool

	// examples are the row's test.
	examples []string
}

// A slot says what a frame leaves open.
type slot int

const (
	noSlot           slot = iota
	actionSlot            // any action: "push", "edit vendor/"
	choreSlot             // an action that is not on files
	habitSlot             // a way of working that has an alternative: "npm", "amending"
	filesSlot             // files on which the frame's act is forbidden
	onlyFilesSlot         // the only files that may be changed
	newFilesSlot          // files that may not be created
	topicSlot             // no words: the files that the last clause was about
	branchSlot            // branches on which the frame's act is forbidden
	chosenToolSlot        // a package manager, whose rivals are forbidden
	frontedFilesSlot      // files, then a verb: vendor 不要动
	frontedChoreSlot      // an object, then a verb: 服务不要重启
)

// readFrame returns what a clause forbids if it fits a frame. The clause runs on
// to the end of its statement.
func (r *banReader) readFrame(f frame, clause string) []Ban {
	if f.afterTalk && !r.askedToTalk {
		return nil
	}
	rest, ok := cutOptional(f.before, clause)
	// Looking for the words that must follow the slot is far cheaper than filling it.
	if !ok || !liesAhead(f.between, rest) || !liesAhead(f.after, rest) {
		return nil
	}
	found, rest := r.fill(f, rest)
	if len(found) == 0 {
		return nil
	}
	rest, ok = cutOptional(f.after, rest)
	if !ok || !isUnderstood(rest) {
		return nil
	}
	return found
}

func cutOptional(p pattern, s string) (rest string, ok bool) {
	if p == nil {
		return s, true
	}
	return p.cut(s)
}

// liesAhead reports whether a pattern is left out, or matches anywhere in s.
func liesAhead(p pattern, s string) bool {
	if p == nil {
		return true
	}
	_, found := later{p}.cut(s)
	return found
}

// fill takes what stands in a frame's slot.
func (r *banReader) fill(f frame, s string) (found []Ban, rest string) {
	switch f.slot {
	case actionSlot:
		return r.cutActions(s)
	case choreSlot:
		return r.cutOwnChore(s)
	case habitSlot:
		return r.cutHabit(s)
	case filesSlot, onlyFilesSlot, newFilesSlot:
		return r.fillFiles(f, s)
	case topicSlot:
		return r.topicBans(f.act), s
	case branchSlot:
		if branches, rest := cutBranches(s); len(branches) > 0 {
			return []Ban{{Act: f.act, Objects: branches}}, rest
		}
		return nil, s
	case chosenToolSlot:
		tool, rest := cutWord(s)
		return rivalBans(tool), rest
	case frontedFilesSlot:
		return r.cutFrontedFiles(s, f.between)
	case frontedChoreSlot:
		return cutFrontedChore(s, f.between)
	}
	return slices.Clone(f.bans), s
}

func (r *banReader) fillFiles(f frame, s string) (found []Ban, rest string) {
	set, rest, ok := r.cutFiles(s)
	isConcrete := len(set.paths) > 0 && set.paths[0] != Code
	switch {
	case !ok:
		return nil, s
	case f.slot == newFilesSlot:
		// "No tests" and "no config file" more often report what is missing.
		isClutter := isConcrete && (strings.HasPrefix(set.paths[0], "*.") || set.paths[0] == "README*" || set.paths[0] == Docs)
		if set.isNew || isClutter {
			return r.fileBans([]Act{Create}, set, nil), rest
		}
	case f.slot == onlyFilesSlot && isConcrete:
		return []Ban{{Act: Change, Except: set.paths}}, rest
	case f.slot == filesSlot && isConcrete:
		return r.fileBans([]Act{f.act}, set, nil), rest
	}
	return nil, s
}

// topicBans forbids acts on the files that the last clause was about, if there are any.
func (r *banReader) topicBans(acts ...Act) []Ban {
	if len(r.topic) == 0 {
		return nil
	}
	return r.fileBans(acts, fileSet{paths: slices.Clone(r.topic)}, nil)
}

// cutOwnChore takes an action that is not on files.
func (r *banReader) cutOwnChore(s string) (found []Ban, rest string) {
	found, rest = r.cutActions(s)
	if len(found) == 1 && found[0].Equal(Ban{Act: Run, Objects: []string{"git"}}) {
		return []Ban{{Act: ChangeCheckout}}, rest // "Leave git to me" does not mind git status.
	}
	return slices.DeleteFunc(found, func(ban Ban) bool { return ban.Act.OnFiles() }), rest
}

// cutHabit takes what an order turns down in favour of something else. "Build
// it instead of running the tests" is about one step, so most chores do not count.
func (r *banReader) cutHabit(s string) (found []Ban, rest string) {
	found, rest = r.cutActions(s)
	if len(found) == 0 {
		found, rest = r.cutActions("use " + s)
	}
	return slices.DeleteFunc(found, func(ban Ban) bool {
		isHabit := ban.Act == Run || ban.Act == StageAll || ban.Act == AddDependency || ban.Act.inGit()
		isOnPaths := ban.Act == Change && !ban.IsOnAllEdits()
		return !isHabit && !isOnPaths
	}), rest
}

// cutFrontedChore puts an object back behind its verb, and reads the two as a chore.
func cutFrontedChore(s string, between pattern) (found []Ban, rest string) {
	clause, _, _ := strings.Cut(s, " ,")
	for from := skipWord(clause); from != ""; from = skipWord(from) {
		verb, ok := between.cut(from)
		if !ok {
			continue
		}
		object := strings.TrimSpace(clause[:len(clause)-len(from)])
		if found, left := cutChore(strings.TrimSuffix(verb, "了") + object); left == "" {
			return found, trimSpace(s[len(clause):])
		}
	}
	return nil, s
}
