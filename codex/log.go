package codex

import (
	"context"
	"strings"
	"time"

	"kedge/state"
)

// Events calls each for every entry in a job's log. With follow, it goes on
// until the job or ctx ends.
func (r Runner) Events(ctx context.Context, id string, follow bool, each func(state.JobEvent)) error {
	j, err := r.Job(id)
	if err != nil {
		return err
	}
	seen := 0
	catchUp := func() error {
		events, total, err := r.Store.JobLog(j.ID, seen)
		for _, e := range events {
			each(e)
		}
		seen = total
		return err
	}
	if follow {
		// A failure that lasts is reported by the last reading, below.
		if _, err := r.follow(ctx, j, func(state.Job) { _ = catchUp() }); err != nil {
			return err
		}
	}
	return catchUp()
}

// LogLine returns one entry of a job's log as text.
func LogLine(e state.JobEvent) string {
	return e.At.Local().Format(time.TimeOnly) + "  " + strings.ReplaceAll(e.Text, "\n", "\n          ")
}
