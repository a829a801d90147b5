package guard

import (
	"fmt"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

const (
	ruleRunes    = 300
	commandRunes = 120
)

// Target names what a deed is aimed at, so that a second try at the same thing
// can be recognised however its command is worded.
func (d Deed) Target() string {
	if d.Act == grammar.Create { // Once it is there, the same write is an edit.
		d.Act = grammar.Edit
	}
	return string(d.Act) + " " + d.Object
}

// Subject is the deed's command in backquotes, or else its file.
func (d Deed) Subject() string {
	if d.command != nil {
		return "`" + shown(d.command.String()) + "`"
	}
	return shown(d.Object)
}

func shown(s string) string { return text.Clip(text.OneLine(text.Mask(s)), commandRunes) }

// String says what the deed is: "editing vendor/a.go", or "running `git push`".
func (d Deed) String() string {
	if d.command != nil {
		return "running " + d.Subject()
	}
	return string(d.Act) + " " + d.Subject()
}

// Quote returns the rule's words, cut to a length that suits one line.
func (r Rule) Quote() string {
	return `"` + text.Clip(text.OneLine(r.Text), ruleRunes) + `"`
}

// Reason tells a model why its call was stopped and what to do now.
func (b Breach) Reason() string {
	return fmt.Sprintf("kedge stopped this call, and nothing in it ran: %s would break rule %s, %s. "+
		"Do not work around the rule by other means. If the work needs this, ask the user.",
		b.Deed, b.Rule.ID, b.Rule.Quote())
}
