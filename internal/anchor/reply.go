package anchor

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/prompt"
	"kedge/internal/text"
)

// A Reply is what is kept of the model's reply until the user's next prompt,
// which may need a line of it.
type Reply struct {
	Outcome  string   `json:"outcome,omitempty"`  // what was finished, or still fails
	Question string   `json:"question,omitempty"` // its last question or offer
	Closing  string   `json:"closing,omitempty"`  // its last line, if it asks nothing
	Options  []Option `json:"options,omitempty"`
}

// An Option is one of the numbered or lettered choices in a reply.
type Option struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

const (
	maxOptions = 6
	noteRunes  = 300
	replyBytes = 16 << 10 // how much of each end of a reply is read
)

// Replied takes in the model's reply at the end of a turn.
func (a *Anchor) Replied(message string) {
	a.TaskAnswered = a.Task != ""
	if len(message) > 2*replyBytes {
		message = text.Head(message, replyBytes) + "\n" + text.Tail(message, replyBytes)
	}
	prose := strings.TrimSpace(text.Mask(prompt.Prose(message)))
	a.LastReply = Reply{
		Question: text.Gist(grammar.Question(prose), lineRunes),
		Options:  options(prose),
	}
	if grammar.SaysNothing(prose) {
		return
	}
	a.Progress.Note = text.Gist(prose, noteRunes)
	a.LastReply.Outcome = text.Gist(grammar.Outcome(prose), lineRunes)
	if a.LastReply.Question == "" {
		lastLine := prose[strings.LastIndexByte(prose, '\n')+1:]
		a.LastReply.Closing = text.Gist(lastLine, lineRunes)
	}
}

// options returns the last list of choices in a reply.
func options(prose string) []Option {
	var list []Option
	for line := range strings.Lines(prose) {
		label := grammar.OptionLabel(line)
		if label == "" {
			continue
		}
		if slices.ContainsFunc(list, func(o Option) bool { return o.Label == label }) {
			list = nil // Another list begins.
		}
		if len(list) < maxOptions {
			list = append(list, Option{Label: label, Text: line})
		}
	}
	for i := range list {
		list[i].Text = text.Gist(list[i].Text, shortRunes)
	}
	return list
}

// lineFor returns the line of the reply to keep with the user's next words, and
// reports whether those words need it to be understood.
func (r Reply) lineFor(said *grammar.Reading) (line string, needed bool) {
	const shortAnswer = 6 // tokens, as in a name or a number
	answersQuestion := r.Question != "" && text.Tokens(said.Text()) <= shortAnswer
	if !answersQuestion && !said.IsAnswer() {
		return r.Outcome, false
	}
	var parts []string
	picks := grammar.Picks(said.Text())
	for i, option := range r.Options {
		last := i == len(r.Options)-1
		if slices.Contains(picks, option.Label) || (last && slices.Contains(picks, grammar.LastOption)) {
			parts = append(parts, option.Text)
		}
	}
	if r.Question != "" {
		parts = append(parts, r.Question)
	}
	if len(parts) == 0 {
		return r.Closing, r.Closing != ""
	}
	return text.Clip(strings.Join(parts, " "+prompt.Cut+" "), noteRunes), true
}
