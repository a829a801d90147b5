package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/install"
)

// carryOut shows a plan, asks, and applies it.
func carryOut(c *cli.Context, plan *install.Plan, answers *bufio.Scanner) error {
	printPlan(plan)
	if c.Bool("dry-run") {
		fmt.Println("This was a dry run.")
		return nil
	}
	changesFiles := len(plan.Changes()) > 0
	if changesFiles && !c.Bool("yes") && !confirm(answers, "Make these changes?") {
		return errors.New("nothing was changed; --yes skips the question")
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	if changesFiles {
		fmt.Printf("Done. The files as they were are in %s.\n", plain(plan.Backups()))
	}
	return nil
}

func printPlan(plan *install.Plan) {
	var titles []string
	for _, h := range plan.Hosts {
		titles = append(titles, h.Title)
	}
	fmt.Printf("Side:  %s\nHosts: %s\n\n", plain(plan.Side), strings.Join(titles, ", "))
	changes := plan.Changes()
	for _, change := range changes {
		gap := "\n  "
		if len(change.Edits) == 1 {
			gap = "  "
		}
		fmt.Println(bold.paint(plain(change.Path)) + gap + plain(strings.Join(change.Edits, gap)))
	}
	if len(changes) == 0 {
		fmt.Println("Nothing to change.")
	}
	fmt.Println()
	for _, note := range plan.Notes {
		fmt.Println(yellow.paint(plain(note)))
	}
}

func confirm(answers *bufio.Scanner, question string) bool {
	fmt.Print(question, " [y/N] ")
	answered := answers.Scan()
	if !answered || !isTerminal(os.Stdin) {
		fmt.Println() // No terminal has echoed the end of the line.
	}
	answer := strings.ToLower(strings.TrimSpace(answers.Text()))
	return answer == "y" || answer == "yes"
}
