package anchor

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/prompt"
	"kedge/internal/text"
)

// quotes is the part of a rendered anchor that comes from the record.
type quotes struct {
	lines      []string
	hasRequest bool // the latest request is among them
}

// quote writes as much of the record as an audience may see and the room holds.
func (a Anchor) quote(to Audience, kept int, space room) quotes {
	said := a.Record.Said()
	if to.outsider() {
		return a.quoteRules(said, space.over(3))
	}
	return a.quoteAll(said, kept, space)
}

// quoteAll writes the record, less the prompts that the reader's host has kept.
func (a Anchor) quoteAll(said Record, kept int, space room) quotes {
	said = fewOutcomes(said)
	inHost := slices.IndexFunc(said, func(e Entry) bool { return e.Start > 0 && a.Volume-e.Start < kept })
	var replies []string
	if inHost >= 0 {
		replies = a.quoteReplies(said[inHost:], space.over(3))
		said = said[:inHost]
	}
	labels := a.localize(recordHeading) + a.localize(userAmended) + a.localize(restInHistory)
	space = space.minus(roomOf(labels + strings.Join(replies, "\n") + "\n\n"))

	e := newExcerpt(said)
	e.choose(space, roomOf("\n- "+a.localize(modelLabel)))
	chosen := e.record()

	var q quotes
	latest := -1
	if i := said.latestRequest(); i >= 0 && inHost < 0 && e.quoted[i] && len(a.Request) > 0 {
		latest = chosen.latestRequest()
		q.hasRequest = true
	}
	for i, entry := range chosen {
		if entry.AfterCut {
			q.lines = append(q.lines, "- "+prompt.Cut)
		}
		if entry.Reply != "" {
			q.lines = append(q.lines, "- "+a.localize(modelLabel)+prompt.Defuse(entry.Reply))
		}
		label := userLabel
		switch {
		case i == latest && len(a.Request) > 1:
			label = userAmended
		case i == latest:
			label = userLatest
		}
		q.lines = append(q.lines, "- "+a.localize(label)+entry.OneLine())
	}
	if len(q.lines) > 0 {
		q.lines = slices.Insert(q.lines, 0, a.localize(recordHeading))
		if inHost >= 0 {
			q.lines = append(q.lines, a.localize(restInHistory))
		}
	}
	q.lines = append(q.lines, replies...)
	return q
}

// fewOutcomes leaves the model's reports of its work on the latest prompts only,
// so that they do not crowd out the user's words.
func fewOutcomes(said Record) Record {
	left := 5
	for i := range slices.Backward(said) {
		switch {
		case said[i].Answers || said[i].Reply == "":
		case left > 0:
			left--
		default:
			said[i].Reply = ""
		}
	}
	return said
}

// quoteReplies writes the model's lines that belong between prompts which the host has kept.
func (a Anchor) quoteReplies(said Record, space room) []string {
	var lines []string
	used := roomOf(a.localize(repliesHeading))
	for _, entry := range slices.Backward(said) {
		if entry.Reply == "" {
			continue
		}
		line := "- " + a.localize(modelLabel) + prompt.Defuse(entry.Reply)
		if entry.Answers {
			line += "\n- " + a.localize(userLabel) + text.Clip(entry.OneLine(), shortRunes)
		}
		used = used.plus(roomOf(line + "\n"))
		if !space.holds(used) {
			break
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil
	}
	lines = append(lines, a.localize(repliesHeading))
	slices.Reverse(lines)
	return lines
}

// quoteRules writes only the sentences that may be rules, with their corrections.
func (a Anchor) quoteRules(said Record, space room) quotes {
	for i := range said {
		said[i].Reply = ""
	}
	e := newExcerpt(said)
	e.perEntry = roomOf("\n- " + prompt.Cut + " ")
	space = space.minus(roomOf(a.localize(possibleRules) + "\n"))
	keys := map[string]bool{}
	for _, it := range a.Rules {
		keys[grammar.RuleKey(it.Text)] = true
	}
	listed := func(p *piece) bool { return keys[grammar.RuleKey(strings.TrimSpace(p.text))] }
	// A listed rule is not said again, but what corrects it is.
	for i, p := range slices.Backward(e.pieces) {
		if listed(p) {
			for _, correction := range e.correctionsOf(i) {
				e.take(correction, space)
			}
		}
	}
	for _, depth := range []int{nearEnd, farFromEnd, unlimited} {
		e.takeRules(space, depth, func(p *piece) bool { return !listed(p) })
	}

	var q quotes
	for _, entry := range e.record() {
		q.lines = append(q.lines, "- "+entry.OneLine())
	}
	if len(q.lines) > 0 {
		q.lines = slices.Insert(q.lines, 0, a.localize(possibleRules))
	}
	return q
}
