package anchor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	txt "kedge/internal/text"
)

// Audience is who reads a rendered anchor.
type Audience int

// The audiences.
const (
	Conversation Audience = iota // everything, and a line about the anchor tool
	Client                       // everything, for a model that lacks that tool
	Subagent                     // task and rules
	Job                          // rules and decisions, with the task as background
	Reviewer                     // like Job, with a warning about inferred rules
)

// Budget limits a rendered anchor. Pinned rules may exceed Tokens; nothing
// exceeds Bytes. Zero means no limit.
type Budget struct{ Tokens, Bytes int }

// An entry is one line that is printed whole or not at all.
type entry struct {
	heading  phrase
	line     string
	priority int // the lowest gets space first
	shown    bool
}

// Priorities. An unpinned rule adds its rank to unpinnedRule.
const (
	pinnedRule = iota
	theTask
	pinnedDecision
	unpinnedRule
	otherDecision = unpinnedRule + weakestRank + 1
	progress      = otherDecision + 1
)

// Render writes the anchor for a model, or returns "" if there is nothing to
// say or no room to say it.
func (a Anchor) Render(to Audience, b Budget) string {
	entries := a.entries(to)
	if len(entries) == 0 {
		return ""
	}
	for i := range entries {
		entries[i].shown = true
	}
	if text := a.print(to, entries); b.holds(txt.Quarters(text), len(text)) {
		return text
	}
	a.choose(to, entries, b)
	if text := a.print(to, entries); (Budget{Bytes: b.Bytes}).holds(0, len(text)) {
		return text
	}
	return ""
}

func (b Budget) holds(quarters, bytes int) bool {
	return (b.Tokens <= 0 || (quarters+3)/4 <= b.Tokens) && (b.Bytes <= 0 || bytes <= b.Bytes)
}

// choose marks the entries that fit: by priority, and the newest first among
// equals, except that pinned rules and progress keep their order.
func (a Anchor) choose(to Audience, entries []entry, b Budget) {
	order := make([]int, len(entries))
	for i := range entries {
		order[i], entries[i].shown = i, false
	}
	slices.SortFunc(order, func(i, j int) int {
		p, q := entries[i].priority, entries[j].priority
		if p != pinnedRule && p != progress {
			i, j = j, i
		}
		return cmp.Or(p-q, i-j)
	})
	frame := a.print(to, entries)
	cost, size := txt.Quarters(frame), len(frame)
	var headed [len(phrases)]bool
	weakest := otherDecision // no rule is shown in place of a stronger one
	for _, i := range order {
		e, limit := &entries[i], b
		text := e.line + "\n"
		if !headed[e.heading] {
			text += a.say(e.heading) + "\n"
		}
		if e.priority == pinnedRule {
			limit.Tokens = 0
		}
		isUnpinnedRule := e.priority >= unpinnedRule && e.priority < otherDecision
		if limit.holds(cost+txt.Quarters(text), size+len(text)) && (!isUnpinnedRule || e.priority <= weakest) {
			e.shown, headed[e.heading] = true, true
			cost, size = cost+txt.Quarters(text), size+len(text)
		} else if isUnpinnedRule {
			weakest = min(weakest, e.priority)
		}
	}
}

func (a Anchor) print(to Audience, entries []entry) string {
	lines := []string{"<kedge-anchor>", a.say(opening)}
	last, hidden := opening, 0
	for _, e := range entries {
		if !e.shown {
			hidden++
			continue
		}
		if e.heading != last {
			lines, last = append(lines, a.say(e.heading)), e.heading
		}
		lines = append(lines, e.line)
	}
	if hidden > 0 {
		lines = append(lines, a.say(leftOut)+strconv.Itoa(hidden))
	}
	if to == Conversation {
		lines = append(lines, a.say(toolLine))
	}
	return strings.Join(append(lines, "</kedge-anchor>"), "\n")
}

// entries lists what an audience may be told, in the order of printing.
func (a Anchor) entries(to Audience) (list []entry) {
	add := func(heading phrase, priority int, text string) {
		list = append(list, entry{heading: heading, priority: priority, line: "- " + Defuse(text)})
	}
	said := map[string]bool{} // the settings may repeat a rule
	for _, it := range a.Rules {
		key := strings.ToLower(essence(it.Text))
		if said[key] {
			continue
		}
		said[key] = true
		heading, priority := it.heading(to), pinnedRule
		if heading != pinnedRules {
			priority = unpinnedRule + it.rank()
		}
		add(heading, priority, "["+it.ID+"] "+it.Text)
	}
	switch {
	case a.Task == "":
	case to != Conversation && to != Client:
		add(backgroundTask, theTask, a.Task)
	case a.TaskAnswered:
		add(answeredTask, theTask, a.Task)
	default:
		add(openTask, theTask, a.Task)
	}
	for _, it := range a.Decisions {
		switch text := "[" + it.ID + "] " + it.Text; {
		case to == Subagent:
		case it.Source == User:
			add(userDecisions, pinnedDecision, text)
		case it.Source == Model:
			add(modelDecisions, otherDecision, text)
		default:
			add(userDecisions, otherDecision, text)
		}
	}
	if to == Conversation || to == Client {
		a.Progress.each(func(heading phrase, text string) { add(heading, progress, text) })
	}
	slices.SortStableFunc(list, func(x, y entry) int { return int(x.heading - y.heading) })
	return list
}

func (it Item) heading(to Audience) phrase {
	switch {
	case it.Source == User || it.Source == Config:
		return pinnedRules
	case it.Source == Project:
		return projectRules
	case it.Source == Model:
		return modelRules
	case it.ForNow:
		return ordersForNow
	case to == Reviewer:
		return uncertainRules
	}
	return inferredRules
}

// each gives every line of the progress, with its heading.
func (p Progress) each(line func(phrase, string)) {
	var done []string
	for _, s := range p.Steps {
		if s.Done {
			done = append(done, s.Text)
		}
	}
	if len(done) > 0 {
		// One short line, so that finished steps leave room for the rest.
		line(planSteps, "[x] "+txt.Clip(strings.Join(done, "; "), lineRunes))
	}
	for _, s := range p.Steps {
		if !s.Done {
			line(planSteps, "[ ] "+s.Text)
		}
	}
	if len(p.Files) > 0 {
		line(editedFiles, strings.Join(p.Files, ", "))
	}
	if p.Note != "" {
		line(lastNote, p.Note)
	}
	for _, task := range p.Earlier {
		line(earlierTasks, task)
	}
}
