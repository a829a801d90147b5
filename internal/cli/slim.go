package cli

import (
	"fmt"
	"math"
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
	const (
		maxRows  = 16
		maxWidth = 40
	)
	largest := slices.MaxFunc(steps, func(a, b proxy.Step) int { return a.Before - b.Before }).Before
	var text strings.Builder
	fmt.Fprintln(&text, bold.paint("REQUEST  TOKENS    SENT"), " █ sent  ░ saved")
	rows := min(maxRows, len(steps))
	for row := 1; row <= rows; row++ {
		request := row * len(steps) / rows
		step := steps[request-1]
		sent := step.After * maxWidth / largest
		saved := max(step.Before*maxWidth/largest-sent, 0)
		fmt.Fprintf(&text, "%7d %7s %7s  %s%s\n", request, shortCount(step.Before), shortCount(step.After),
			strings.Repeat("█", sent), green.paint(strings.Repeat("░", saved)))
	}
	return text.String()
}

// savingsText says what was saved, and why if that is nothing so far.
func savingsText(s slim.Savings) string {
	requests := count(s.Requests, "request")
	if s.Batches == 0 && s.Waiting != "" {
		return fmt.Sprintf("%s, %s input tokens\nNothing is shortened yet: %s.\n", requests, shortCount(s.TokensBefore), s.Waiting)
	}
	text := fmt.Sprintf("%s, %d with a batch of edits\n", requests, s.Batches)
	text += fmt.Sprintf("Input tokens %s\n", changeText(s.TokensBefore, s.TokensAfter))
	text += fmt.Sprintf("Input cost   %s (estimated, in tokens at list price)\n", changeText(s.CostBefore, s.CostAfter))
	if s.CostAfter > s.CostBefore {
		text += "A batch costs one miss of the prompt cache, which the requests after it earn back.\n"
	}
	return text
}

func changeText(before, after int) string {
	direction := "less"
	if after > before {
		direction = "more"
	}
	percent := 100 * math.Abs(float64(before-after)) / float64(max(before, 1))
	amount := fmt.Sprintf("%.0f%%", percent)
	if before != after && percent < 1 {
		amount = "under 1%"
	}
	return fmt.Sprintf("%7s → %-7s %s %s", shortCount(before), shortCount(after), amount, direction)
}

// shortCount writes a count with k for thousands and M for millions.
func shortCount(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.2fM", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}
