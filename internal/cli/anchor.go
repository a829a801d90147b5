package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/anchor"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/state"
)

func anchorCommand() *cli.Command {
	flags := func() []cli.Flag { return []cli.Flag{sessionFlag(), jsonFlag()} }
	return &cli.Command{
		Name:   "anchor",
		Usage:  "show or edit a conversation's anchor",
		Flags:  flags(),
		Action: showAnchor,
		Subcommands: []*cli.Command{
			{Name: "show", Usage: "show the anchor", Flags: flags(), Action: showAnchor},
			{Name: "set", Usage: "pin the task", ArgsUsage: "[task|progress] TEXT", Flags: flags(), Action: addTo(anchor.Task)},
			{Name: "add", Usage: "pin a rule or a decision", ArgsUsage: "[rule|decision] TEXT", Flags: flags(), Action: addTo(anchor.Rule)},
			{Name: "drop", Usage: "withdraw an item", ArgsUsage: "ID|WORDS|task", Flags: flags(), Action: dropFromAnchor},
			{Name: "clear", Usage: "empty the anchor", Flags: flags(), Action: clearAnchor},
		},
	}
}

func addTo(usual anchor.Kind) cli.ActionFunc {
	return func(c *cli.Context) error {
		kind, words := usual, c.Args().Slice()
		named := anchor.Kind(strings.ToLower(strings.TrimSuffix(c.Args().First(), ":")))
		if slices.Contains([]anchor.Kind{anchor.Task, anchor.Rule, anchor.Decision, anchor.Note}, named) {
			kind, words = named, words[1:]
		}
		if len(words) == 0 {
			return usageError(c, "give the text of the %s", kind)
		}
		return editAnchor(c, func(session *state.Session, by anchor.Source) error {
			_, err := session.Anchor.Add(kind, strings.Join(words, " "), by)
			return err
		})
	}
}

func dropFromAnchor(c *cli.Context) error {
	if !c.Args().Present() {
		return usageError(c, "give the id of the item, or some of its words")
	}
	return editAnchor(c, func(session *state.Session, by anchor.Source) error {
		// With the settings' rules in view, an error can say where one of those is set.
		whole := wholeAnchor(session, config.Load(session.Project))
		item, err := whole.Drop(strings.Join(c.Args().Slice(), " "), by)
		if err == nil {
			_, err = session.Anchor.Drop(item.ID, by)
		}
		return err
	})
}

func clearAnchor(c *cli.Context) error {
	return editAnchor(c, func(session *state.Session, by anchor.Source) error {
		if by == anchor.Model {
			return errors.New("only the user can clear the anchor")
		}
		session.Anchor.Clear()
		return nil
	})
}

// editAnchor makes one change, in the name of whoever runs the command, and shows the result.
func editAnchor(c *cli.Context, edit func(*state.Session, anchor.Source) error) error {
	store := openStore()
	session, err := chosenSession(c, store)
	if err != nil {
		return err
	}
	who := caller.InShell(store)
	err = store.UpdateSession(session.ID, func(s *state.Session) error {
		session = s
		task := s.Anchor.Task
		if err := edit(s, who.Source()); err != nil || s.Anchor.Task == task {
			return err
		}
		return who.MayEditAnchor(caller.SetTask)
	})
	if err != nil {
		return err
	}
	return printAnchor(c, session)
}

func showAnchor(c *cli.Context) error {
	session, err := chosenSession(c, openStore())
	if err != nil {
		return err
	}
	return printAnchor(c, session)
}

// wholeAnchor is a conversation's anchor with the rules from the settings.
func wholeAnchor(session *state.Session, settings config.Settings) anchor.Anchor {
	return session.Anchor.With(settings.Anchor.Rules, settings.Anchor.ProjectRules)
}

func printAnchor(c *cli.Context, session *state.Session) error {
	a := wholeAnchor(session, config.Load(session.Project))
	if c.Bool("json") {
		return printJSON(struct {
			Task      string          `json:"task"`
			Rules     []anchor.Item   `json:"rules"`
			Decisions []anchor.Item   `json:"decisions"`
			Progress  anchor.Progress `json:"progress"`
		}{a.Task, append([]anchor.Item{}, a.Rules...), append([]anchor.Item{}, a.Decisions...), a.Progress})
	}
	var out strings.Builder
	section := func(title string, lines ...string) {
		if len(lines) > 0 && lines[0] != "" {
			fmt.Fprintf(&out, "%s\n%s\n", bold.paint(title), indent(strings.Join(lines, "\n")))
		}
	}
	section("Task", a.Task)
	section("Rules", itemLines(a.Rules)...)
	section("Decisions", itemLines(a.Decisions)...)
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

func itemLines(items []anchor.Item) (lines []string) {
	for _, item := range items {
		lines = append(lines, fmt.Sprintf("%-4s %-8s  %s", item.ID, item.Source, item.Text))
	}
	return lines
}

func stepLines(steps []anchor.Step) (lines []string) {
	for _, step := range steps {
		box := "[ ] "
		if step.Done {
			box = "[x] "
		}
		lines = append(lines, box+step.Text)
	}
	return lines
}
