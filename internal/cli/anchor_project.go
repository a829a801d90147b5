package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/anchor"
	"kedge/internal/caller"
	"kedge/internal/host"
	"kedge/internal/project"
	"kedge/state"
)

func projectFlag() cli.Flag {
	return &cli.BoolFlag{Name: "project", Usage: "the rules pinned for every conversation in this project"}
}

// orProject returns an action that runs forProject under --project, and usual otherwise.
func orProject(usual cli.ActionFunc, forProject func(c *cli.Context, store *state.Store, root string) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if !c.Bool("project") {
			return usual(c)
		}
		store, err := openStore()
		if err != nil {
			return err
		}
		root, err := chosenProject(c, store)
		if err != nil {
			return err
		}
		return forProject(c, store, root)
	}
}

// chosenProject returns the root of the project that a command is about: that
// of the conversation given to --session, or else that of the working folder.
func chosenProject(c *cli.Context, store *state.Store) (string, error) {
	if c.String("session") == "" {
		return workingProject()
	}
	session, err := givenSession(c, store)
	if err != nil {
		return "", err
	}
	if session.ProjectRoot() == "" {
		return "", fmt.Errorf("kedge does not know the project of conversation %s; leave out --session", session.ID)
	}
	return session.ProjectRoot(), nil
}

// workingProject returns the root of the working folder's project.
func workingProject() (string, error) {
	dir, err := os.Getwd()
	return project.Root(dir), err
}

func showProjectRules(c *cli.Context, store *state.Store, root string) error {
	rules, err := store.ProjectPins(root)
	if err != nil {
		return err
	}
	if err := (anchor.Anchor{ProjectPins: rules}).With(nil, nil).CheckRoom(host.ContextLimit); err != nil {
		warn("%v", err)
	}
	switch {
	case c.Bool("json"):
		return printJSON(struct {
			Project string        `json:"project"`
			Rules   []anchor.Item `json:"rules"`
		}{root, append([]anchor.Item{}, rules...)})
	case len(rules) == 0:
		fmt.Printf("No rule is pinned for %s. `kedge anchor add --project TEXT` pins one.\n", plain(root))
	default:
		fmt.Printf("%s\n%s\n", bold.paint("Project rules of "+plain(root)), indent(strings.Join(itemLines(rules), "\n")))
	}
	return nil
}

func addProjectRule(c *cli.Context, store *state.Store, root string) error {
	kind, words := kindAndWords(c, anchor.Rule)
	if kind != anchor.Rule || words == "" {
		return usageError(c, "give the text of a rule; a project keeps nothing else")
	}
	if err := caller.InShell(store).MayEditAnchor(caller.ProjectRules); err != nil {
		return err
	}
	rule, err := store.PinForProject(root, words)
	if err != nil {
		return err
	}
	if rule.WasMasked(words) {
		warn("a part of %s looked like a credential, and was masked", rule.ID)
	}
	return showProjectRules(c, store, root)
}

func dropProjectRules(c *cli.Context, store *state.Store, root string) error {
	if !c.Args().Present() {
		return usageError(c, "give the id of the rule, or some of its words")
	}
	if err := caller.InShell(store).MayEditAnchor(caller.ProjectRules); err != nil {
		return err
	}
	rules, err := store.ProjectPins(root)
	if err != nil {
		return err
	}
	// All are found before any is dropped, so that a mistake changes nothing.
	var named []anchor.Item
	for _, ref := range anchor.Refs(strings.Join(c.Args().Slice(), " ")) {
		rule, err := anchor.Anchor{ProjectPins: rules}.Find(ref)
		if err != nil {
			return err
		}
		named = append(named, rule)
	}
	if err := dropFromProject(store, root, named); err != nil {
		return err
	}
	return showProjectRules(c, store, root)
}

// dropFromProject removes those of the items that are the project's rules, and
// says so, since that reaches every conversation.
func dropFromProject(store *state.Store, root string, items []anchor.Item) error {
	for _, it := range items {
		if it.Source != anchor.ProjectPin {
			continue
		}
		if err := store.DropFromProject(root, it.ID); err != nil {
			return err
		}
		warn("dropped the project rule %s, for every conversation in %s", it.ID, root)
	}
	return nil
}
