package anchor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Tag opens every anchor.
const Tag = "<kedge-anchor>"

const endTag = "</kedge-anchor>"

// An Audience is who reads a rendered anchor.
type Audience int

// The audiences.
const (
	Conversation Audience = iota // has lost its history: everything, and a line about the anchor tool
	Client                       // the same, for a model that lacks that tool
	Refresh                      // still has its history: rules, decisions and a pinned task
	Subagent                     // rules, what may be rules, and the task and latest request as background
	Job                          // like Subagent, with the decisions
	Reviewer                     // like Job, with a warning about inferred rules
)

// outsider reports whether the audience works beside the conversation, and not in it.
func (to Audience) outsider() bool { return to >= Subagent }

// A Budget limits a rendered anchor.
type Budget struct {
	// Tokens limits all but the record. Pinned rules may exceed it. Zero means no limit.
	Tokens int
	// RecordTokens limits the record. Subagents, jobs and reviews get a third.
	// Zero leaves it out, and the latest request too.
	RecordTokens int
	// Bytes limits the whole text. Zero means no limit.
	Bytes int
	// Kept is how many bytes of the latest prompts the reader's host has kept.
	// The record does not repeat them.
	Kept int
}

// space returns the room for so many tokens within the budget's bytes.
func (b Budget) space(tokens int) room {
	return room{cmp.Or(4*min(tokens, unlimited/4), unlimited), cmp.Or(b.Bytes, unlimited)}
}

// Render writes the anchor for a model, or returns "" if there is nothing to
// localize or no room to say it. It quotes as much of the record as is loaded.
func (a Anchor) Render(to Audience, b Budget) string {
	if b.RecordTokens == 0 {
		a.Request = nil // It may have been stored before the user turned the record off.
	}
	lines := a.lines(to)
	a.chooseLines(to, lines, b)

	var q quotes
	if b.RecordTokens > 0 && to != Refresh {
		space := b.space(b.RecordTokens)
		space.bytes -= len(a.print(to, lines, nil))
		q = a.quote(to, b.Kept, space)
	}
	if q.hasRequest {
		lines = slices.DeleteFunc(lines, func(l line) bool { return l.heading == latestRequest })
	}
	rendered := a.print(to, lines, q.lines)
	if len(lines)+len(q.lines) == 0 || len(rendered) > b.space(0).bytes {
		return ""
	}
	return rendered
}

// CheckRoom returns an error that names the pinned items which do not fit in an
// anchor of so many bytes.
func (a Anchor) CheckRoom(bytes int) error {
	lines := a.lines(Conversation)
	a.chooseLines(Conversation, lines, Budget{Bytes: bytes})
	var unsent []string
	for _, l := range lines {
		if !l.shown && l.item.Pinned() {
			unsent = append(unsent, l.item.ID)
		}
	}
	if len(unsent) == 0 {
		return nil
	}
	return fmt.Errorf("the model will not be sent %s: the pins no longer fit in the %d bytes that a host takes, "+
		"so drop or shorten some",
		strings.Join(unsent, ", "), bytes)
}

// chooseLines marks the lines that fit: by priority, and the newest first among
// equals, except that pinned rules and progress keep their order.
func (a Anchor) chooseLines(to Audience, lines []line, b Budget) {
	order := make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		p := lines[i].priority
		if p == pinnedRule || p == progress {
			return cmp.Or(int(p-lines[j].priority), i-j)
		}
		return cmp.Or(int(p-lines[j].priority), j-i)
	})

	used := roomOf(a.print(to, lines, nil))
	var headed [len(phrases)]bool
	weakest := otherDecision // No rule is shown in place of a stronger one.
	for _, i := range order {
		l := &lines[i]
		cost := roomOf(l.text + "\n")
		if !headed[l.heading] {
			cost = cost.plus(roomOf(a.localize(l.heading) + "\n"))
		}
		space := b.space(b.Tokens)
		if l.item.Pinned() {
			space = b.space(0)
		}
		isUnpinnedRule := unpinnedRule <= l.priority && l.priority < otherDecision
		l.shown = space.holds(used.plus(cost)) && (!isUnpinnedRule || l.priority <= weakest)
		if l.shown {
			headed[l.heading] = true
			used = used.plus(cost)
		} else if isUnpinnedRule {
			weakest = min(weakest, l.priority)
		}
	}
}

func (a Anchor) print(to Audience, lines []line, quoted []string) string {
	out := []string{Tag, a.localize(opening)}
	heading := opening
	hidden := 0
	for _, l := range lines {
		if !l.shown {
			hidden++
			continue
		}
		if l.heading > recordHeading {
			out = append(out, quoted...)
			quoted = nil
		}
		if l.heading != heading {
			heading = l.heading
			out = append(out, a.localize(heading))
		}
		out = append(out, l.text)
	}
	out = append(out, quoted...)
	if hidden > 0 {
		out = append(out, a.localize(leftOut)+strconv.Itoa(hidden))
	}
	if to == Conversation {
		out = append(out, a.localize(toolLine))
	}
	return strings.Join(append(out, endTag), "\n")
}
