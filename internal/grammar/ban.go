package grammar

import (
	"slices"
	"strings"
)

// The files named ban*.go turn words into bans that the guard can enforce.
//
// A statement is first written as a key (ban_key.go). Each of its clauses is
// then tried against the frames in ban_frames.go, such as "don't X" or "ask
// before X". The X is an action (ban_action.go): a chore such as pushing, a verb
// with files, or a command. ban_lift.go reads the same actions as permits.
//
// A ban that is missed costs little, since the rule is still a reminder. A wrong
// one stops work. So a ban counts only if the whole of its clause is understood.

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

// A Limit is a statement of the user's that forbids something concrete.
type Limit struct {
	Text string `json:"text"` // word for word
	Bans []Ban  `json:"bans"`
	// Allows holds what the same text asks for outright, which the bans cannot have meant.
	Allows []Ban `json:"allows,omitempty"`
	Span   Span  `json:"span"`
}

// Limits returns the statements of a text that can be enforced.
func Limits(s string) []Limit {
	var r banReader
	var limits []Limit
	for _, st := range banStatements(s) {
		if found := r.readStatement(st.key); len(found) > 0 && !st.asks {
			limits = append(limits, Limit{Text: st.text, Bans: found, Span: spanOf(st.key, found)})
		}
	}
	// "Add comments, but don't change the code" asks for edits to the same files.
	limits = slices.DeleteFunc(limits, func(l Limit) bool { return l.Span == ForTalk && r.askedForNotes })
	if len(limits) == 0 {
		return nil
	}
	allows := slices.DeleteFunc(Permits(s), func(permit Ban) bool {
		return len(permit.Objects) == 0 || (permit.Act != Run && permit.Act != Create)
	})
	for i := range limits {
		limits[i].Allows = slices.DeleteFunc(slices.Clone(allows), func(permit Ban) bool { return !limits[i].yieldsTo(permit) })
	}
	return limits
}

// yieldsTo reports whether a permit from the limit's own text is an exception
// to it, and not a contradiction or beside the point.
func (l Limit) yieldsTo(permit Ban) bool {
	return slices.ContainsFunc(l.Bans, func(ban Ban) bool {
		isSame := slices.ContainsFunc(permit.Objects, func(object string) bool { return slices.Contains(ban.Objects, object) })
		return !isSame && ban.Act.OnFiles() == permit.Act.OnFiles()
	})
}

// Bans returns all that a rule forbids, as one limit.
func Bans(rule string) Limit {
	whole := Limit{Text: rule, Span: Always}
	for _, limit := range Limits(rule) {
		whole.Bans = appendNew(whole.Bans, limit.Bans...)
		whole.Allows = appendNew(whole.Allows, limit.Allows...)
	}
	return whole
}

// appendNew appends the bans that the list does not hold yet.
func appendNew(list []Ban, more ...Ban) []Ban {
	for _, ban := range more {
		if !slices.ContainsFunc(list, ban.Equal) {
			list = append(list, ban)
		}
	}
	return list
}

// maxBanStatements is how many statements of one text are read for bans.
const maxBanStatements = 400

// banStatements returns the statements of a text, with a [banKey] for a key.
func banStatements(s string) []statement {
	var all []statement
	for _, sentence := range Sentences(s) {
		if len(all) >= maxBanStatements {
			break
		}
		if sentence.under == banList {
			all = append(all, listedStatements(sentence)...)
			continue
		}
		first := len(all)
		for _, st := range sentence.statements() {
			// A full stop that stands alone belongs to a command: "never git add ."
			if strings.Contains(sentence.Text, st.text+" .") {
				st.text += " ."
			}
			st.key = banKey(st.text)
			// In "a.go, b.go and c.go are frozen", the first name is no statement.
			if last := len(all) - 1; last >= first && isNameList(all[last].key) && isEncodedName(st.key+" ") {
				st.text = all[last].text + ", " + st.text
				st.key = all[last].key + " , " + st.key
				all = all[:last]
			}
			all = append(all, st)
		}
	}
	return all
}

// isNameList reports whether a key holds nothing but names.
func isNameList(key string) bool {
	rest, _ := maybe{wordTest(isEncodedName), words{","}}.cut(key)
	return rest == "" && len(key) < maxStatement
}

// listedStatements returns a statement for each item under a heading such as "Do not:".
func listedStatements(list Sentence) []statement {
	heading, _, _ := strings.Cut(list.Text, "\n")
	var all []statement
	for _, item := range list.Clauses() {
		if len(item.Text) <= maxStatement {
			all = append(all, statement{text: strings.TrimSpace(heading) + " " + item.Text, key: "do not " + banKey(item.Text)})
		}
	}
	return all
}

var (
	// A statement that opens with one of these holds only in some case.
	suppositions = words{"if", "when", "whenever", "in case", "unless", "until", "如果", "要是", "假如", "若", "当", "万一"}
	// This case always comes.
	whenDone = seq{words{"when"}, maybe{words{"you", "are", "have", "it is"}}, words{"done", "finished", "finish", "committing", "commit", "staging", "installing", "working"}}
)

// readStatement returns what a statement forbids.
func (r *banReader) readStatement(key string) []Ban {
	r.forget()
	var found []Ban
	lead, _ := banLeadIns.cut(key)
	supposes := suppositions.opens(lead) && !matches(either{userConsent, whenDone}, lead)
	for clause := key; clause != ""; {
		first, next, _ := strings.Cut(clause, ", ")
		before := len(found)
		if supposes {
			found = appendNew(found, r.readAskFirst(clause)...)
		} else {
			found = appendNew(found, r.readClause(clause)...)
		}
		if len(found) == before {
			r.remember(first)
		}
		clause = next
	}
	return found
}

// readClause tries the frames on a clause, and on each order that "and" or "but" joins to it.
func (r *banReader) readClause(clause string) []Ban {
	var found []Ban
	for {
		for _, f := range frames {
			found = appendNew(found, f.read(r, clause)...)
		}
		before, after, joined := (words{"and", "but", ",", "但是", "但", "并且"}).split(clause)
		if !joined || strings.HasPrefix(trimSpace(clause[len(before):]), ",") || !isOrder(before) {
			return found
		}
		r.remember(before)
		clause = after
	}
}

var (
	alwaysWords   = words{"never", "ever", "always", "again", "anymore", "stop", "under no circumstances", "严禁", "禁止", "绝对", "千万", "绝不", "每次"}
	thisTaskWords = words{"this time", "this task", "this pr", "this change", "this fix", "this ticket", "for this", "without", "no need", "这次", "本次", "不用", "不必", "无需", "不需要"}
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
	case first.Act.OnFiles() && first.Act != Read && first.Act != Stage, thisTaskWords.in(key):
		return ForWork
	}
	return Always
}
