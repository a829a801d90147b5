package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"kedge/internal/anchor"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
)

func anchorCommand() *cli.Command {
	flags := func() []cli.Flag { return []cli.Flag{sessionFlag(), jsonFlag()} }
	withProject := func() []cli.Flag { return append(flags(), projectFlag()) }
	show := orProject(showAnchor, showProjectRules)
	add := orProject(addTo(anchor.Rule), addProjectRule)
	drop := orProject(dropFromAnchor, dropProjectRules)
	return &cli.Command{
		Name:   "anchor",
		Usage:  "show or edit a conversation's anchor",
		Flags:  withProject(),
		Action: show,
		Subcommands: []*cli.Command{
			{Name: "show", Usage: "show the anchor", Flags: withProject(), Action: show},
			{Name: "set", Usage: "pin the task", ArgsUsage: "[task|progress] TEXT", Flags: flags(), Action: addTo(anchor.Task)},
			{Name: "add", Usage: "pin a rule or a decision", ArgsUsage: "[rule|decision] TEXT", Flags: withProject(), Action: add},
			{Name: "drop", Usage: "withdraw items", ArgsUsage: "ID...|WORDS|task", Flags: withProject(), Action: drop},
			{Name: "clear", Usage: "empty the anchor", Flags: flags(), Action: clearAnchor},
		},
	}
}

func showAnchor(c *cli.Context) error {
	store, err := openStore()
	if err != nil {
		return err
	}
	session, err := latestSession(c, store)
	if err != nil {
		return err
	}
	return printAnchor(c, session)
}

// kindAndWords reads arguments of the form "[KIND] TEXT".
func kindAndWords(c *cli.Context, usual anchor.Kind) (anchor.Kind, string) {
	named := anchor.Kind(strings.ToLower(strings.TrimSuffix(c.Args().First(), ":")))
	if slices.Contains([]anchor.Kind{anchor.Task, anchor.Rule, anchor.Decision, anchor.Note}, named) {
		return named, strings.Join(c.Args().Tail(), " ")
	}
	return usual, strings.Join(c.Args().Slice(), " ")
}

func addTo(usual anchor.Kind) cli.ActionFunc {
	return func(c *cli.Context) error {
		kind, words := kindAndWords(c, usual)
		if words == "" {
			return usageError(c, "give the text of the %s", kind)
		}
		return editAnchor(c, func(session *state.Session, who caller.Caller) error {
			item, err := session.Anchor.Add(kind, words, who.Source())
			if err != nil {
				return err
			}
			if item.WasMasked(words) {
				warn("a part of %s looked like a credential, and was masked", item.ID)
			}
			if err := wholeAnchor(session, config.Load(session.Project)).CheckRoom(host.ContextLimit); err != nil {
				warn("%v", err)
			}
			return nil
		})
	}
}

func dropFromAnchor(c *cli.Context) error {
	if !c.Args().Present() {
		return usageError(c, "give the id of the item, or some of its words")
	}
	return editAnchor(c, func(session *state.Session, who caller.Caller) error {
		if err := session.LoadRecord(); err != nil {
			return err
		}
		// With the settings' rules in view, an error can say where one of those is set.
		whole := wholeAnchor(session, config.Load(session.Project))
		var dropped []anchor.Item
		for _, ref := range anchor.Refs(strings.Join(c.Args().Slice(), " ")) {
			if _, err := whole.Drop(ref, who.Source()); err != nil {
				return err
			}
			item, err := session.Anchor.Drop(ref, who.Source())
			if err != nil {
				return err
			}
			dropped = append(dropped, item)
		}
		store, err := openStore()
		if err != nil {
			return err
		}
		return dropFromProject(store, session.ProjectRoot(), dropped)
	})
}

func clearAnchor(c *cli.Context) error {
	return editAnchor(c, func(session *state.Session, who caller.Caller) error {
		if err := who.MayEditAnchor(caller.Clear); err != nil {
			return err
		}
		session.ClearAnchor()
		return nil
	})
}

// editAnchor makes one change, in the name of whoever runs the command, and shows the result.
func editAnchor(c *cli.Context, edit func(*state.Session, caller.Caller) error) error {
	store, err := openStore()
	if err != nil {
		return err
	}
	chosen, err := chosenSession(c, store)
	if err != nil {
		return err
	}
	who := caller.InShell(store)
	err = store.UpdateSession(chosen.ID, func(session *state.Session) error {
		if !who.IsUser() { // What the user types in a terminal belongs to no turn, so no rewind undoes it.
			session.Anchor.Now = anchor.StampOf(time.Now())
		}
		task := session.Anchor.Task
		if err := edit(session, who); err != nil {
			return err
		}
		if session.Anchor.Task != task {
			return who.MayEditAnchor(caller.SetTask)
		}
		return nil
	})
	if err != nil {
		return err
	}
	edited, err := store.Session(chosen.ID)
	if err != nil {
		return err
	}
	return printAnchor(c, edited)
}

// wholeAnchor is a conversation's anchor with the rules from the settings.
func wholeAnchor(session *state.Session, settings config.Settings) anchor.Anchor {
	return session.Anchor.With(settings.Anchor.Rules, settings.Anchor.ProjectRules)
}
