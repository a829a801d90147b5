package anchor

import (
	"slices"
	"strings"

	"kedge/internal/prompt"
	"kedge/internal/text"
)

// A line is printed whole or not at all.
type line struct {
	heading  phrase
	text     string
	priority priority
	item     Item
	shown    bool
}

// The lowest priority gets space first.
type priority int

const (
	pinnedRule priority = iota
	theTask
	pinnedDecision
	unpinnedRule  // plus the rule's rank
	otherDecision = unpinnedRule + priority(turnRank) + 1
	progress      = otherDecision + 1
)

// lines lists what an audience may be told apart from the record, in the order of printing.
func (a Anchor) lines(to Audience) []line {
	lines := slices.Concat(a.ruleLines(to), a.taskLines(to))
	if to != Subagent {
		lines = append(lines, a.decisionLines()...)
	}
	if to == Conversation || to == Client {
		lines = append(lines, a.Progress.lines()...)
	}
	slices.SortStableFunc(lines, func(x, y line) int { return int(x.heading - y.heading) })
	return lines
}

func newLine(heading phrase, p priority, words string) line {
	return line{heading: heading, priority: p, text: "- " + prompt.Defuse(words)}
}

func itemLine(heading phrase, p priority, it Item) line {
	l := newLine(heading, p, "["+it.ID+"] "+it.Text)
	l.item = it
	return l
}

func (a Anchor) ruleLines(to Audience) []line {
	var lines []line
	said := map[string]bool{} // The settings may repeat a rule.
	for _, it := range a.Rules {
		key := strings.ToLower(strings.TrimRight(it.Text, ".。"))
		if said[key] {
			continue
		}
		said[key] = true
		p := pinnedRule
		if !it.Pinned() {
			p = unpinnedRule + priority(it.rank())
		}
		lines = append(lines, itemLine(it.heading(to), p, it))
	}
	return lines
}

func (it Item) heading(to Audience) phrase {
	switch {
	case it.Pinned():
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

func (a Anchor) taskLines(to Audience) []line {
	var lines []line
	if a.TaskSource == User || (a.Task != "" && to != Refresh) {
		l := newLine(a.taskHeading(to), theTask, a.Task)
		l.item = a.task()
		lines = append(lines, l)
	}
	switch {
	case len(a.Request) == 0 || to == Refresh:
	case to.outsider():
		lines = append(lines, newLine(backgroundRequest, theTask, a.LatestRequest()))
	default:
		lines = append(lines, newLine(latestRequest, theTask, a.LatestRequest()))
	}
	return lines
}

func (a Anchor) taskHeading(to Audience) phrase {
	switch {
	case to.outsider():
		return backgroundTask
	case a.TaskSource == Model:
		return modelTask
	case a.TaskAnswered:
		return answeredTask
	}
	return openTask
}

func (a Anchor) decisionLines() []line {
	var lines []line
	for _, it := range a.Decisions {
		switch it.Source {
		case User:
			lines = append(lines, itemLine(userDecisions, pinnedDecision, it))
		case Model:
			lines = append(lines, itemLine(modelDecisions, otherDecision, it))
		default:
			lines = append(lines, itemLine(userDecisions, otherDecision, it))
		}
	}
	return lines
}

func (p Progress) lines() []line {
	var lines []line
	add := func(heading phrase, words string) { lines = append(lines, newLine(heading, progress, words)) }

	var done []string
	for _, s := range p.Steps {
		if s.Done {
			done = append(done, s.Text)
		}
	}
	if len(done) > 0 {
		// One short line, so that finished steps leave room for the rest.
		add(planSteps, "[x] "+text.Clip(strings.Join(done, "; "), lineRunes))
	}
	for _, s := range p.Steps {
		if !s.Done {
			add(planSteps, "[ ] "+s.Text)
		}
	}
	if len(p.Files) > 0 {
		add(editedFiles, strings.Join(p.Files, ", "))
	}
	if p.Note != "" {
		add(lastNote, p.Note)
	}
	for _, task := range p.Earlier {
		add(earlierTasks, task)
	}
	return lines
}
