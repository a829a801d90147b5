package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/anchor"
	"kedge/internal/config"
	"kedge/internal/guard"
	"kedge/internal/prompt"
	"kedge/internal/text"
	"kedge/state"
)

// anchorJSON is what `kedge anchor --json` prints.
type anchorJSON struct {
	Task      string          `json:"task"` // or else the latest request
	Request   string          `json:"request"`
	Rules     []anchor.Item   `json:"rules"`
	Enforced  []enforcedJSON  `json:"enforced"`
	Decisions []anchor.Item   `json:"decisions"`
	Progress  anchor.Progress `json:"progress"`
	Record    []quoteJSON     `json:"record"`
}

// quoteJSON is one prompt of the record, with the model's line before it.
type quoteJSON struct {
	Model string `json:"model,omitempty"`
	User  string `json:"user"`
}

func printAnchor(c *cli.Context, session *state.Session) error {
	if err := session.LoadRecord(); err != nil {
		return err
	}
	settings := config.Load(session.Project)
	a := wholeAnchor(session, settings)
	policy := policyOf(session, settings)
	if c.Bool("json") {
		return printJSON(newAnchorJSON(a, policy))
	}
	var out strings.Builder
	section := func(title string, lines ...string) {
		if len(lines) > 0 && lines[0] != "" {
			fmt.Fprintf(&out, "%s\n%s\n", bold.paint(title), indent(strings.Join(lines, "\n")))
		}
	}
	section("Task", a.Task)
	section("Latest request", a.LatestRequest())
	section("Rules", itemLines(a.Rules)...)
	section("Enforced", enforcedLines(policy)...)
	section("Decisions", itemLines(a.Decisions)...)
	section("Record", recordLines(a.Record)...)
	section("Steps", stepLines(a.Progress.Steps)...)
	section("Files edited", a.Progress.Files...)
	section("Progress", a.Progress.Note)
	section("Earlier tasks", a.Progress.Earlier...)
	if out.Len() == 0 {
		out.WriteString("The anchor is empty.\n")
	}
	fmt.Print(out.String())
	return nil
}

func newAnchorJSON(a anchor.Anchor, policy guard.Policy) anchorJSON {
	shown := anchorJSON{
		Task:      a.Subject(),
		Request:   a.LatestRequest(),
		Rules:     append([]anchor.Item{}, a.Rules...),
		Enforced:  newEnforcedJSON(policy),
		Decisions: append([]anchor.Item{}, a.Decisions...),
		Progress:  a.Progress,
		Record:    []quoteJSON{},
	}
	for _, entry := range a.Record.Said() {
		shown.Record = append(shown.Record, quoteJSON{Model: entry.Reply, User: entry.Words})
	}
	return shown
}

func itemLines(items []anchor.Item) []string {
	var lines []string
	for _, item := range items {
		line := fmt.Sprintf("%-4s %-11s  %s", item.ID, item.Source, item.Text)
		if item.Source == anchor.Project { // Its source's name could be taken for a project pin.
			line += "  (from .kedge.toml)"
		}
		lines = append(lines, line)
	}
	return lines
}

func recordLines(record anchor.Record) []string {
	var lines []string
	for _, entry := range record.Said() {
		if entry.AfterCut {
			lines = append(lines, prompt.Cut)
		}
		if entry.Reply != "" {
			lines = append(lines, "Model: "+entry.Reply)
		}
		lines = append(lines, "You:   "+text.Squeeze(entry.Words))
	}
	return lines
}

func stepLines(steps []anchor.Step) []string {
	var lines []string
	for _, step := range steps {
		box := "[ ] "
		if step.Done {
			box = "[x] "
		}
		lines = append(lines, box+step.Text)
	}
	return lines
}
