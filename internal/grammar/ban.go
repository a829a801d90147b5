package grammar

import (
	"slices"
	"strings"

	"kedge/internal/text"
)

// The files named ban*.go turn words into bans that the guard can enforce.
//
// A statement is first written as a key (ban_key.go). Each of its clauses is
// then read as "don't X" (ban_order.go), and tried against the table of other
// wordings in ban_frames.go, such as "ask before X". The X is an action
// (ban_action.go): a chore such as pushing, a verb with files, or a command.
// ban_lift.go reads the same actions as permits, and ban_product.go leaves out
// what is said about the product.
//
// To teach kedge a new wording, add a row to frames or to chores. The row's
// examples are its test. A frame needs one of the banHints in it, and a test says so.
//
// A ban that is missed costs little, since the rule is still a reminder. A wrong
// one stops work. So a ban counts only if the whole of its clause is understood.

// A Limit is a statement of the user's that forbids something concrete.
type Limit struct {
	Text string `json:"text"` // word for word
	Bans []Ban  `json:"bans"`
	// Allows holds what the same text asks for outright, which the bans cannot have meant.
	Allows []Ban `json:"allows,omitempty"`
	Span   Span  `json:"span"`
}

// Every wording of a ban holds one of these. Most clauses hold none, and are not read further.
var banHints = words{
	"not", "no", "never", "nothing", "zero", "avoid", "refrain", "hold", "stop", "quit", "skip", "without", "instead",
	"rather", "over", "only", "just", "except", "but", "other than", "apart", "besides", "aside", "excluding", "limited",
	"limit", "restrict", "restricted", "confine", "confined", "scope", "scoped", "inside", "within", "stay", "stays",
	"remain", "keep", "leave", "treat", "off", "steer", "frozen", "locked", "readonly", "untouchable", "bounds",
	"forbidden", "banned", "prohibited", "before", "if", "when", "whenever", "my", "approval", "permission", "confirmation",
	"sign-off", "ok", "i will", "let me", "on me", "always", "exclusively", "use", "uses", "stick", "prefer", "project",
	"repo", "after", "must", "should", "remains", "be left", "to me", "from now on", "for everything", "for all",
	"不", "别", "禁", "勿", "无需", "避免", "只", "仅", "限", "我", "保持", "控制在", "用", "而非", "除", "代替", "替代",
	"一律", "统一", "必须", "都", "项目", "以后",
}

// An order that opens with one of these cannot be met without an edit.
var editRequests = words{"implement", "fix", "add", "refactor", "rename", "replace"}

// Limits returns the statements of the text that can be enforced.
func (r *Reading) Limits() []Limit { return slices.Clone(r.limits()) }

func (r *Reading) findLimits() []Limit {
	statements := r.banStatements()
	if !slices.ContainsFunc(statements, func(st statement) bool { return banHints.in(st.key) }) {
		return nil
	}
	var reader banReader
	var limits []Limit
	for _, st := range statements {
		// "Read the notes but don't edit them. Add the form." did not mean all editing.
		if matches(seq{banLeadIns, editRequests, lacks{planWords}}, st.key) {
			limits = slices.DeleteFunc(limits, func(l Limit) bool { return l.Span == ForTalk })
		}
		if found := reader.readStatement(st.key); len(found) > 0 && !st.asks {
			limits = append(limits, Limit{Text: st.text, Bans: found, Span: spanOf(st.key, found)})
		}
	}
	// "Add comments, but don't change the code" asks for edits to the same files.
	limits = slices.DeleteFunc(limits, func(l Limit) bool { return l.Span == ForTalk && reader.askedForNotes })
	if len(limits) == 0 {
		return nil
	}
	allows := slices.DeleteFunc(r.Permits(), func(permit Ban) bool {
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
	for _, limit := range Parse(rule).limits() {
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

// These bound the time for one text. Each clause is tried against every frame.
const (
	// maxBanText is how many bytes are read at each end of a long text.
	maxBanText = 8 << 10
	// maxBanClauses is how many clauses of a statement, and orders of a clause, are read.
	maxBanClauses = 8
	// maxListed is the longest list of files.
	maxListed = 20
)

// findBanStatements returns the statements of the text, with a [banKey] for a key.
func (r *Reading) findBanStatements() []statement {
	var all []statement
	for _, sentence := range r.sentences() {
		if sentence.Start > maxBanText && sentence.Start < len(r.text)-maxBanText {
			continue
		}
		if sentence.under == banList {
			all = append(all, listedStatements(sentence.Sentence)...)
			continue
		}
		first := len(all)
		if len(sentence.Text) > maxBanText {
			sentence.Text = text.Head(sentence.Text, maxBanText)
			sentence = sentence.read()
		}
		for _, st := range sentence.statements() {
			// A full stop that stands alone belongs to a command: "never git add ."
			if strings.Contains(sentence.Text, st.text+" .") {
				st.text += " ."
			}
			st.key = banKey(st.text)
			st.asks = st.asks && !strings.HasPrefix(st.key, "do not you dare")
			// In "a.go, b.go and c.go are frozen", the first name is no statement.
			if last := len(all) - 1; last >= first && isNameList(all[last].key) && isEncodedName(st.key+" ") {
				st.text = all[last].text + ", " + st.text
				st.key = all[last].key + " , " + st.key
				all = all[:last]
			}
			all = append(all, st)
		}
		all = all[:first+productStart(sentence.Text, all[first:])]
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
		if len(item.Text) <= maxStatement && item.Start <= maxBanText {
			all = append(all, statement{text: strings.TrimSpace(heading) + " " + item.Text, key: "do not " + banKey(item.Text)})
		}
	}
	return all
}

var (
	// A statement that opens with one of these holds only in some case.
	suppositions = words{"if", "when", "whenever", "in case", "unless", "until", "如果", "要是", "假如", "若", "当", "万一"}
	// This case always comes.
	whenDone = seq{
		words{"when"},
		maybe{words{"you", "are", "have", "it is"}},
		words{"done", "finished", "finish", "committing", "commit", "staging", "installing", "working"},
	}
)

// readStatement returns what a statement forbids.
func (r *banReader) readStatement(key string) []Ban {
	r.forget()
	var found []Ban
	lead, _ := banLeadIns.cut(key)
	supposes := suppositions.opens(lead) && !matches(either{userConsent, whenDone}, lead)
	clause := key
	for n := 0; n < maxBanClauses && clause != ""; n++ {
		first, next, _ := strings.Cut(clause, ", ")
		before := len(found)
		found = appendNew(found, r.readClause(clause, supposes)...)
		if len(found) == before {
			r.remember(first)
		}
		clause = next
	}
	return found
}

// readClause reads a clause, and each order that "and" or "but" joins to it.
// supposes is set in a statement that opens with a condition.
func (r *banReader) readClause(clause string, supposes bool) []Ban {
	var found []Ban
	for range maxBanClauses {
		found = appendNew(found, r.readWordings(clause, supposes)...)
		before, after, joined := orderJoiners.split(clause)
		// What follows "so" stands by itself: "they are applied so they are off limits".
		concludes := strings.HasPrefix(clause, before+" so ") && !subordinators.opens(after)
		standsAlone := concludes || isOrder(before) || namesPlace(before)
		if !joined || strings.Contains(before, ",") || !standsAlone {
			break
		}
		r.remember(before)
		clause = after
	}
	return found
}

var orderJoiners = words{"and", "but", "so", "但是", "但", "并且"}

// readWordings tries each wording of a ban on a clause.
func (r *banReader) readWordings(clause string, supposes bool) []Ban {
	if !banHints.in(clause) {
		return nil
	}
	var found []Ban
	if !supposes {
		found = r.readNegativeOrders(clause)
	}
	return append(found, r.readFrames(clause, supposes)...)
}

// readFrames tries each frame on a clause, with its lead-ins and without.
func (r *banReader) readFrames(clause string, supposes bool) []Ban {
	var found []Ban
	order, _ := banLeadIns.cut(clause)
	for _, start := range slices.Compact([]string{clause, order}) {
		for i := range frames {
			if !supposes || frames[i].inConditions {
				found = appendNew(found, r.readFrame(frames[i], start)...)
			}
		}
	}
	return found
}
