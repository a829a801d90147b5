// Package prompt tells the user's own words and pins from the rest of a prompt.
//
// [Read] works in three steps. block.go sets aside what is marked as a paste:
// fenced code, tagged blocks and coloured output. pin.go takes the pins out of
// what is left. words.go then reduces the pastes that nothing marks, which
// paste.go, context.go and reply.go recognise by their looks and their neighbours.
//
// The package does no I/O, and its time is linear in the prompt.
package prompt

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// A Prompt is one message to a model, taken apart.
type Prompt struct {
	// Words is what the user typed, without the pins. It is masked, and each
	// paste is reduced to a mark on a line of its own.
	Words string
	// Reading tells what the Words mean.
	Reading *grammar.Reading
	// Pins are the lines such as "rule: use tabs", in order. They are not masked.
	Pins []Pin
	// Problems tells the user of each line that looks like a pin and was not taken as one.
	Problems []string
	// Plan is a plan that the host sent when the user approved it.
	Plan string
	// Machine is set if a host or kedge wrote the whole prompt.
	Machine bool
	// Size is the length of the whole prompt in bytes.
	Size int
}

// machineOpenings are how the prompts that hosts write begin. Nothing after
// one of them is the user's, whatever tags it opens or closes.
var machineOpenings = []string{
	"<task-notification", "<hook_prompt", "<teammate-message", "<subagent_notification", "# AGENTS.md instructions for",
	"Stop hook feedback:", "[Request interrupted by user", "This session is being continued from a previous conversation",
}

// Read takes a prompt apart.
func Read(message string) Prompt {
	p := takeApart(message)
	p.Reading = grammar.Parse(p.Words)
	return p
}

func takeApart(message string) Prompt {
	p := Prompt{Size: len(message)}
	message = strings.TrimSpace(strings.TrimPrefix(message, "\ufeff"))
	if hasPrefix(message, machineOpenings) {
		p.Machine = true
		return p
	}
	message = strings.ReplaceAll(message, "\r\n", "\n")
	message = strings.ReplaceAll(message, "\r", "\n")
	if plan, ok := strings.CutPrefix(message, "PLEASE IMPLEMENT THIS PLAN:"); ok { // Codex's apps
		p.Plan = plan
		return p
	}
	command, message := cutCommand(withoutEditorContext(message))
	blocks := split(message)
	if command == "" && writtenByHost(blocks) {
		p.Machine = true
		return p
	}
	p.Words = strings.TrimSpace(command + "\n" + ownWords(p.takePins(blocks)))
	return p
}

// withoutEditorContext drops the open files and selections that Codex's apps put before a request.
func withoutEditorContext(message string) string {
	if !strings.HasPrefix(message, "# ") {
		return message
	}
	_, request, ok := strings.Cut(message, "\n## My request")
	if !ok {
		return message
	}
	_, request, _ = strings.Cut(request, ":")
	return request
}

// cutCommand splits "/name arguments". A path is not a command.
func cutCommand(message string) (command, arguments string) {
	const longest = 80
	end := strings.IndexAny(text.Head(message, longest)+" ", " \t\n")
	name, slashed := strings.CutPrefix(message[:end], "/")
	if !slashed || name == "" || strings.ContainsAny(name, "/.*") {
		return "", message
	}
	return text.Tidy("/" + name), strings.TrimLeft(message[end:], " \t")
}

// writtenByHost reports whether a prompt holds a host's blocks and nothing else.
func writtenByHost(blocks []block) bool {
	found := false
	for _, b := range blocks {
		switch {
		case b.kind == hostBlock:
			found = true
		case b.kind != typedBlock || strings.Trim(b.text, "> \t\n") != "":
			return false
		}
	}
	return found
}

// Mentions reports whether the user's own words name keyword, in any letter
// case or width. A part of a path, identifier, command or quotation does not count.
func (p Prompt) Mentions(keyword string) bool {
	const searched = 500 // bytes of each pin
	inPin := func(pin Pin) bool {
		return pin.Kind != Drop && grammar.Mentions(text.Head(pin.Text, searched), keyword)
	}
	return grammar.Mentions(p.Words, keyword) || slices.ContainsFunc(p.Pins, inPin)
}

func hasPrefix(s string, prefixes []string) bool {
	return s != "" && slices.ContainsFunc(prefixes, func(prefix string) bool {
		return prefix[0] == s[0] && strings.HasPrefix(s, prefix)
	})
}
