package codex

import (
	"fmt"
	"path/filepath"

	"kedge/internal/checkout"
	"kedge/internal/grammar"
	"kedge/state"
)

// breachesIn names the changes of a job that break one of its rules. The hook
// stops most of them beforehand, but it cannot see what a script does.
func (w *worker) breachesIn(set *checkout.Changeset, j state.Job) []string {
	var breaches []string
	for _, f := range set.Files() {
		act := grammar.Edit
		if f.Added {
			act = grammar.Create
		} else if f.Removed {
			act = grammar.Delete
		}
		breaches = append(breaches, w.breachOf(act, filepath.Join(j.Checkout, f.Name))...)
	}
	return append(breaches, w.breachesAmong(j.Uncovered)...)
}

// breachesAmong is breachesIn for files that Codex has reported, of which no snapshot tells more.
func (w *worker) breachesAmong(files []string) []string {
	var breaches []string
	for _, file := range files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(w.order.Job.Dir, file)
		}
		breaches = append(breaches, w.breachOf(grammar.Edit, file)...)
	}
	return breaches
}

// breachOf names the first rule that a change breaks, if it breaks any.
func (w *worker) breachOf(act grammar.Act, path string) []string {
	if len(w.Bans.Rules) == 0 {
		return nil
	}
	found := w.Bans.CheckChange(act, path, w.Rights.ProjectOf(w.order.Job.Dir))
	if len(found) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s breaks rule %s, %s", found[0].Deed, found[0].Rule.ID, found[0].Rule.Quote())}
}
