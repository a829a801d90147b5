package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kedge/internal/anchor"
	"kedge/internal/host"
	"kedge/state"
	"kedge/state/statetest"
)

// crowd stores so many conversations in the project, and a tenth as many jobs.
func (b *box) crowd(conversations int) {
	store := statetest.Open(b.t, b.store)
	for i := range conversations {
		check(b.t, store.UpdateSession(state.Hash(fmt.Sprint(i)), func(s *state.Session) error {
			s.Project = b.project
			_, err := s.Anchor.Add(anchor.Rule, "use tabs", anchor.User)
			return err
		}))
	}
	for i := range conversations / 10 {
		job := state.Job{ID: fmt.Sprintf("job%04dx", i), Status: state.JobDone, Created: time.Now(), Answer: prose(i, 10)}
		check(b.t, store.SaveJob(job))
	}
}

// BenchmarkLookup times all that has to find one conversation or job among many.
func BenchmarkLookup(b *testing.B) {
	for _, conversations := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(conversations), func(b *testing.B) {
			in := newBox(b)
			in.crowd(conversations)
			latest := state.Hash("latest")
			in.say(latest, "Port the billing importer to Go.")

			benchCommands(b, in, "status", "anchor", "handoff", "jobs", "jobs show job0001x", "jobs show job0001", "jobs show last")
			for _, pin := range []string{"handoff:", "handoff: " + state.ShortID(latest)} {
				contains(b, in.say("taker", pin), "billing importer")
				benchEvent(b, in, pin, func(int) string {
					return in.event("taker", host.UserPromptSubmit, fields{"prompt": pin})
				})
			}
		})
	}
}

// benchCommands times each command line in a benchmark of its own.
func benchCommands(b *testing.B, in *box, lines ...string) {
	for _, line := range lines {
		b.Run(line, func(b *testing.B) {
			againstEmpty(b, in, func(int) time.Duration { return in.timed("", kedge, strings.Fields(line)...) })
		})
	}
}

// benchEvent times an event that is different in each round.
func benchEvent(b *testing.B, in *box, name string, event func(round int) string) {
	b.Run(name, func(b *testing.B) {
		againstEmpty(b, in, func(round int) time.Duration { return in.timedHook(event(round)) })
	})
}
