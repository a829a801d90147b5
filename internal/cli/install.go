package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/host"
	"kedge/internal/install"
)

const hostsUsage = "[codex] [claude] [dsh]"

func planFlags(more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{
		&cli.BoolFlag{Name: "dry-run", Usage: "show the changes and stop", DisableDefaultText: true},
		&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "make the changes without asking", DisableDefaultText: true},
	}, more...)
}

func installCommand() *cli.Command {
	return &cli.Command{
		Name:      "install",
		Usage:     "wire kedge into the named hosts, or all that are here",
		ArgsUsage: hostsUsage,
		Flags: planFlags(
			&cli.BoolFlag{Name: "trust", Usage: "tell Codex to trust kedge's own hooks, without asking", DisableDefaultText: true},
			&cli.BoolFlag{Name: "proxy", Usage: "send Codex's requests through kedge's slimming proxy", DisableDefaultText: true},
			&cli.BoolFlag{
				Name:               "process-hooks",
				Usage:              "start a process for each tool call, in place of asking the MCP server",
				DisableDefaultText: true,
			},
		),
		Action: runInstall,
	}
}

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name:      "uninstall",
		Usage:     "take kedge out of the named hosts, or all",
		ArgsUsage: hostsUsage,
		Flags: planFlags(
			&cli.BoolFlag{Name: "proxy", Usage: "take out only the proxy", DisableDefaultText: true},
			&cli.BoolFlag{Name: "trust", Hidden: true}, // It is accepted because install takes it.
		),
		Action: runUninstall,
	}
}

func runInstall(c *cli.Context) error {
	m, names, err := machineAndHosts(c)
	if err != nil {
		return err
	}
	m.ProcessHooks = c.Bool("process-hooks")
	plan, err := m.Install(names, c.Bool("proxy"))
	if err != nil {
		return nothingChanged(err)
	}
	answers := bufio.NewScanner(os.Stdin)
	if err := carryOut(c, plan, answers); err != nil {
		return err
	}
	if c.Bool("dry-run") {
		return nil
	}

	closing := "kedge is installed. New conversations use it, and `kedge doctor` checks it."
	for _, status := range m.Inspect() {
		if !plan.Covers(status.Host) {
			continue
		}
		problems := status.Problems
		rejection := status.Rejection(c.Context)
		if rejection != nil {
			problems = append(problems, *rejection)
		}
		for _, problem := range problems {
			warn("%v", problem)
			closing = "kedge is installed, but does not work in full until that is corrected."
		}
		if !status.Host.ReviewsHooks {
			continue
		}
		if err := offerTrust(c, m, answers); err != nil {
			return err
		}
	}
	fmt.Println(closing)
	return nil
}

func runUninstall(c *cli.Context) error {
	m, names, err := machineAndHosts(c)
	if err != nil {
		return err
	}
	uninstall := m.Uninstall
	if c.Bool("proxy") {
		uninstall = m.UninstallProxy
	}
	plan, err := uninstall(names)
	if err != nil {
		return nothingChanged(err)
	}
	if err := carryOut(c, plan, bufio.NewScanner(os.Stdin)); err != nil {
		return err
	}
	if !c.Bool("dry-run") && len(plan.Changes()) > 0 {
		fmt.Printf("Restart any host that is running. Your anchors and jobs stay in %s.\n", plain(m.Store.Dir))
	}
	return nil
}

func machineAndHosts(c *cli.Context) (install.Machine, []string, error) {
	var names []string
	for _, name := range c.Args().Slice() {
		h, known := host.Named(strings.ToLower(name))
		if !known {
			return install.Machine{}, nil, usageError(c, "the hosts are codex, claude and dsh, not %q", name)
		}
		names = append(names, h.Name)
	}
	m, err := install.Here()
	return m, names, err
}

// nothingChanged adds to an error that no file was written.
func nothingChanged(cause error) error { return fmt.Errorf("%w\nNothing was changed", cause) }

// offerTrust has Codex trust kedge's hooks, if the user agrees.
func offerTrust(c *cli.Context, m install.Machine, answers *bufio.Scanner) error {
	ctx, stop := interruptible(c)
	hooks, err := m.CodexHooks(ctx, m.Home)
	stop()
	untrusted := len(install.Untrusted(hooks))
	switch {
	case errors.Is(err, install.ErrNotLoaded):
		return fmt.Errorf("kedge is wired, but %w", err)
	case err != nil && c.Bool("trust"):
		return fmt.Errorf("kedge is wired, but Codex could not be told to trust it (%w); "+
			"start Codex and approve kedge's hooks in /hooks", err)
	case err == nil && untrusted == 0:
		return nil
	}

	if err != nil || !agreesToTrust(c, answers) {
		fmt.Println(yellow.paint("Codex skips kedge's hooks until they are trusted: " + install.HowToTrust + "."))
		return nil
	}
	if err := m.Trust(c.Context, hooks); err != nil {
		return err
	}
	fmt.Printf("Codex now trusts kedge's %d hooks.\n", untrusted)
	return nil
}

// agreesToTrust needs a yes of its own: --yes does not skip Codex's review of hooks.
func agreesToTrust(c *cli.Context, answers *bufio.Scanner) bool {
	if c.Bool("trust") {
		return true
	}
	return !c.Bool("yes") && confirm(answers, "Codex skips hooks until they are trusted. Trust kedge's own?")
}
