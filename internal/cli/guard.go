package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/config"
	"kedge/internal/grammar"
	"kedge/internal/guard"
	"kedge/internal/host"
	"kedge/state"
)

func guardCommand() *cli.Command {
	return &cli.Command{
		Name:      "guard",
		Usage:     "say whether a command would be stopped, and why; with none, list what is enforced",
		ArgsUsage: `["COMMAND"]`,
		Flags: []cli.Flag{
			sessionFlag(),
			jsonFlag(),
			&cli.BoolFlag{Name: "powershell", Usage: "read the command as PowerShell"},
		},
		Action: tryGuard,
	}
}

// verdictJSON is what `kedge guard COMMAND --json` prints.
type verdictJSON struct {
	Stopped  bool         `json:"stopped"`
	Breaches []breachJSON `json:"breaches"`
}

type breachJSON struct {
	Rule  string `json:"rule"`
	Text  string `json:"text"`
	Firm  bool   `json:"firm"`
	Stops string `json:"stops"`
	Deed  string `json:"deed"`
}

// enforcedJSON is one rule that the guard enforces.
type enforcedJSON struct {
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Firm  bool     `json:"firm"`
	Stops []string `json:"stops"`
}

func tryGuard(c *cli.Context) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	session, err := sessionHere(c, dir)
	if err != nil {
		return err
	}
	settings := config.Load(session.Project)
	if !settings.GuardIsOn() {
		warn("the guard is off: it needs both guard.enabled and anchor.enabled")
	}
	policy := policyOf(session, settings)
	if !c.Args().Present() {
		return printPolicy(c, policy)
	}
	if !inThisFolder(session) {
		dir = session.Project
	}
	call := guard.Call{Dir: dir, Script: strings.Join(c.Args().Slice(), " "), PowerShell: c.Bool("powershell")}
	breaches := policy.Check(call, session.Project)
	if c.Bool("json") {
		return printJSON(newVerdictJSON(breaches))
	}
	if lifted := policy.Unlifted().Check(call, session.Project); len(breaches) == 0 && len(lifted) > 0 {
		rule := lifted[0].Rule
		fmt.Println(green.paint("It would run:"), plain(fmt.Sprintf("your words lift %s, %s, for now.", rule.ID, rule.Quote())))
		return nil
	}
	printVerdict(breaches, policy, session)
	return nil
}

// sessionHere returns the given conversation, or else the latest in this folder.
// With neither it returns an empty one, which still has the rules that are written down.
func sessionHere(c *cli.Context, dir string) (*state.Session, error) {
	store, err := openStore()
	if err != nil {
		return nil, err
	}
	session, err := givenSession(c, store)
	if err != nil || (session != nil && session.Stored()) {
		return session, err
	}
	if c.String("session") != "" {
		return nil, unknownSession(c.String("session"))
	}
	recent, err := lastUsedSessions(store)
	if err != nil {
		warn("%v", err)
	}
	if i := slices.IndexFunc(recent, inThisFolder); i >= 0 && session == nil {
		nameChoice(recent[i])
		return recent[i], nil
	}
	fresh := &state.Session{Project: dir}
	fresh.Anchor.ProjectPins, err = store.ProjectPins(fresh.ProjectRoot())
	return fresh, err
}

// policyOf returns what the guard enforces in a conversation.
func policyOf(session *state.Session, settings config.Settings) guard.Policy {
	if !settings.GuardIsOn() {
		return guard.Policy{}
	}
	return guard.For(wholeAnchor(session, settings))
}

func printPolicy(c *cli.Context, policy guard.Policy) error {
	switch {
	case c.Bool("json"):
		return printJSON(newEnforcedJSON(policy))
	case len(policy.Rules) == 0:
		fmt.Println("No rule is enforced.")
	default:
		fmt.Println(plain(strings.Join(enforcedLines(policy), "\n")))
	}
	return nil
}

// enforcedLines shows each enforced rule, and under it what it stops.
func enforcedLines(policy guard.Policy) []string {
	var lines []string
	for _, rule := range policy.Rules {
		lines = append(lines, fmt.Sprintf("%-4s %s", rule.ID, rule.Text), "     stops "+strings.Join(describeBans(rule.Bans), "; "))
	}
	return lines
}

func describeBans(bans []grammar.Ban) []string {
	described := make([]string, len(bans))
	for i, ban := range bans {
		described[i] = ban.String()
	}
	return described
}

func newEnforcedJSON(policy guard.Policy) []enforcedJSON {
	rules := []enforcedJSON{}
	for _, rule := range policy.Rules {
		rules = append(rules, enforcedJSON{ID: rule.ID, Text: rule.Text, Firm: rule.Firm, Stops: describeBans(rule.Bans)})
	}
	return rules
}

func newVerdictJSON(breaches []guard.Breach) verdictJSON {
	verdict := verdictJSON{Stopped: len(breaches) > 0, Breaches: []breachJSON{}}
	for _, b := range breaches {
		verdict.Breaches = append(verdict.Breaches, breachJSON{
			Rule:  b.Rule.ID,
			Text:  b.Rule.Text,
			Firm:  b.Rule.Firm,
			Stops: b.Ban.String(),
			Deed:  b.Deed.String(),
		})
	}
	return verdict
}

func printVerdict(breaches []guard.Breach, policy guard.Policy, session *state.Session) {
	if len(breaches) == 0 {
		fmt.Printf("%s with %s enforced, nothing stops it.\n", green.paint("It would run:"), count(len(policy.Rules), "rule"))
		return
	}
	fmt.Println(red.paint("It would be stopped."))
	for _, b := range slices.CompactFunc(slices.Clone(breaches), func(x, y guard.Breach) bool { return x.Rule.ID == y.Rule.ID }) {
		fmt.Println(indent(fmt.Sprintf("%s breaks %s, %s, which stops %s.", b.Deed, b.Rule.ID, b.Rule.Quote(), b.Ban)))
	}
	h, _ := host.Named(session.Host)
	switch {
	case session.Attended:
		fmt.Printf("%s would ask you.\n", h.Title)
	case breaches[0].Rule.Firm:
		fmt.Println("The model would be told to ask you.")
	default:
		fmt.Println("The model would be told to ask you. The rule is not pinned, so the same call would run if the model repeated it.")
	}
}
