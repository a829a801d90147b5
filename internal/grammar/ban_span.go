package grammar

import (
	"slices"
	"strings"
)

// A Span says how long a spoken ban is meant.
type Span string

// The spans, from the longest to the shortest.
const (
	Always    Span = "always"     // until the user takes it back
	ForWork   Span = "work"       // "leave the tests alone": while this piece of work lasts
	UntilTold Span = "until told" // "don't push yet": until the user allows it
	ForScope  Span = "request"    // "only edit a.go": until the user asks for something else
	ForTalk   Span = "talk"       // "don't change anything": while the user only asks questions
)

var (
	alwaysWords = words{
		"never", "ever", "always", "again", "anymore", "stop", "under no circumstances", "严禁", "禁止", "绝对", "千万",
		"绝不", "每次",
	}
	thisTaskWords = words{
		"this time", "this task", "this pr", "this change", "this fix", "this ticket", "for this", "without", "no need",
		"这次", "本次", "不用", "不必", "无需", "不需要",
	}
)

// spanOf says how long a statement's bans are meant.
func spanOf(key string, found []Ban) Span {
	first := found[0]
	waitsForUser := matches(has{userConsent, asking, chineseAsking, chineseConsentFirst}, key) || chineseConsents.in(key)
	switch {
	case lastingWords.in(key) || (alwaysWords.in(key) && !holdWords.in(key)) || (words{"never", "always"}).in(key):
		return Always
	case first.IsOnAllEdits() && (waitsForUser || (words{"yet", "before"}).in(key)):
		return UntilTold
	case first.IsOnAllEdits():
		return ForTalk
	case len(first.Objects) == 0 && len(first.Except) > 0:
		return ForScope
	case waitsForUser && !(words{"until", "等我"}).in(key):
		return Always
	case holdWords.in(key) && !first.Act.OnFiles():
		return UntilTold
	case first.Act.OnFiles() && first.Act != Read && first.Act != Stage, thisTaskWords.in(key), anyCommand.in(key):
		return ForWork
	}
	return Always
}

// A Sequel is a later prompt of the user's, read for what it does to earlier limits.
type Sequel struct {
	// Permits is what the prompt allows.
	Permits []Ban

	lasting    []Ban // those of the permits that are meant for good
	chosen     []Ban // the tools that it picks over others
	newWork    bool
	wantsEdits bool
	onlyTalks  bool
}

// With one of these, a permission is for good.
var freely = words{"whenever", "freely", "again", "any time", "随时", "随便"}

// Sequel reads the text as a prompt that follows some limits.
func (r *Reading) Sequel() Sequel {
	next := Sequel{Permits: r.Permits(), newWork: r.StartsNewWork()}
	var talks bool
	for _, st := range r.banStatements() {
		order, _ := permitLeadIns.cut(st.key)
		switch {
		case st.asks || talkVerbs.opens(order) || planWords.in(st.key):
			talks = true
		case asksForEdits(order):
			next.wantsEdits = true
		}
		if allowingCues.in(st.key) && matches(has{lastingWords, freely}, st.key) {
			next.lasting = append(next.lasting, Parse(st.text).permits()...)
		}
	}
	// A new choice of tool takes the place of the old: "use yarn from here on".
	if slices.ContainsFunc(r.limits(), func(l Limit) bool { return l.Bans[0].Act == Run }) {
		next.chosen = slices.DeleteFunc(slices.Clone(next.Permits), func(permit Ban) bool { return permit.Act != Run })
	}
	next.onlyTalks = talks && !next.wantsEdits
	return next
}

func asksForEdits(order string) bool {
	verbs := either{workVerbs, editingVerbs}
	if hasHan(order) {
		return matches(has{verbs}, order) && !chineseNegativeCues.in(order) && !chinesePast.in(order)
	}
	return matches(verbs, order)
}

// The number of prompts for which a limit outlives the one that stated it, at most.
const (
	scopePrompts = 3
	holdPrompts  = 5
	workPrompts  = 10
)

// Withdraws reports whether the prompt allows for good all that a limit forbids.
func (next Sequel) Withdraws(l Limit) bool {
	return allows(next.lasting, l) || slices.ContainsFunc(next.chosen, func(tool Ban) bool {
		return slices.ContainsFunc(l.Bans, func(ban Ban) bool {
			return ban.Act == Run && slices.Contains(ban.Objects, tool.Objects[0])
		})
	})
}

// Outdates reports whether a limit's time has passed. age is 1 for the prompt right after it.
func (next Sequel) Outdates(l Limit, age int) bool {
	switch l.Span {
	case ForTalk:
		return !next.onlyTalks || allows(next.Permits, l) || age > holdPrompts
	case ForScope:
		return next.startsOtherWork() || age > scopePrompts
	case UntilTold:
		if l.Bans[0].IsOnAllEdits() {
			return next.wantsEdits || allows(next.Permits, l) || age > holdPrompts
		}
		// "Don't build yet" is about the moment, and a build does no harm.
		if l.Bans[0].Act.isRoutine() {
			return next.startsOtherWork() || allows(next.Permits, l) || age > scopePrompts
		}
		return allows(next.Permits, l) || age > workPrompts
	case ForWork:
		return (next.startsOtherWork() && age > 1) || age > workPrompts
	}
	return false
}

// startsOtherWork leaves out a request that only widens the work by some files.
func (next Sequel) startsOtherWork() bool {
	return next.newWork && !slices.ContainsFunc(next.Permits, func(permit Ban) bool { return permit.Act == Change })
}

// allows reports whether the permits cover the whole of a limit.
func allows(permits []Ban, l Limit) bool {
	return !slices.ContainsFunc(l.Bans, func(ban Ban) bool {
		return !slices.ContainsFunc(permits, func(permit Ban) bool {
			sameAct := permit.Act == ban.Act || (permit.Act == Change && ban.Act == Edit)
			sameObjects := strings.EqualFold(strings.Join(permit.Objects, " "), strings.Join(ban.Objects, " "))
			return (permit.IsOnAllEdits() && ban.IsOnAllEdits()) || (sameAct && sameObjects && len(ban.Except) == 0)
		})
	})
}

// IsSatisfiedBy reports whether the permits are the word that a limit was
// waiting for, as an approved plan is for "no edits yet".
func (l Limit) IsSatisfiedBy(permits []Ban) bool {
	return (l.Span == UntilTold || l.Span == ForTalk) && allows(permits, l)
}
