package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/config"
	"kedge/internal/proxy"
	"kedge/internal/slim"
)

func slimCommand() *cli.Command {
	return &cli.Command{
		Name:      "slim",
		Usage:     "show what the proxy would have saved on a past Codex conversation",
		ArgsUsage: "ROLLOUT",
		Flags:     []cli.Flag{jsonFlag()},
		Action:    replayRollout,
	}
}

func replayRollout(c *cli.Context) error {
	if c.NArg() != 1 {
		return usageError(c, "give one rollout file; Codex keeps them in its sessions folder, under %s", config.CodexHome())
	}
	settings := config.Load("")
	if err := settings.Err(); err != nil {
		return err
	}
	file, err := os.Open(c.Args().First())
	if err != nil {
		return err
	}
	defer file.Close()
	replay, err := proxy.ReplayRollout(file, settings.Proxy)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	if replay.Skipped > 0 {
		warn("left out %s with no JSON", count(replay.Skipped, "line"))
	}
	if c.Bool("json") {
		return printJSON(replay)
	}
	fmt.Print(chart(replay.Steps), "\n", savingsText(replay.Savings))
	fmt.Println(dim.paint("This is a replay: it assumes that the model would have acted the same."))
	return nil
}

// chart draws a bar for the size of the history at evenly spaced requests.
func chart(steps []proxy.Step) string {
	const rows, cells = 16, 40
	largest := slices.MaxFunc(steps, func(a, b proxy.Step) int { return a.Before - b.Before }).Before
	var text strings.Builder
	fmt.Fprintln(&text, bold.paint("REQUEST  TOKENS    SENT"), " █ sent  ░ saved")
	n := min(rows, len(steps))
	for row := 1; row <= n; row++ {
		i := row*len(steps)/n - 1
		s := steps[i]
		sent, whole := s.After*cells/largest, s.Before*cells/largest
		fmt.Fprintf(&text, "%7d %7s %7s  %s%s\n", i+1, short(s.Before), short(s.After),
			strings.Repeat("█", sent), green.paint(strings.Repeat("░", max(whole-sent, 0))))
	}
	return text.String()
}

func savingsText(s slim.Savings) string {
	change := func(before, after int) string {
		percent, word := 100*float64(before-after)/float64(max(before, 1)), "less"
		if percent < 0 {
			percent, word = -percent, "more"
		}
		return fmt.Sprintf("%7s → %-7s %.0f%% %s", short(before), short(after), percent, word)
	}
	return fmt.Sprintf("%s, %d with a batch of edits\nInput tokens %s\nInput cost   %s (estimated, in tokens at list price)\n",
		count(s.Requests, "request"), s.Batches, change(s.TokensBefore, s.TokensAfter), change(s.CostBefore, s.CostAfter))
}

func short(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.2fM", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}
