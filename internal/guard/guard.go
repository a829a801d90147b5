// Package guard says whether a tool call does something that a rule forbids.
// It knows shells, paths and common commands, and no human language.
//
// A [Call] is first read into a list of [Deed]s: `cd vendor && sed -i s/a/b/ x.go`
// runs two programs and edits vendor/x.go. A [Policy] then compares each deed
// with each ban. What cannot be worked out without running the call, such as a
// path in an unknown variable or the inside of a script, yields no deed and is
// therefore allowed. The guard stops carelessness, and is no sandbox.
//
// The package reads the file system, to tell a new file from an old one and to
// expand globs. It writes nothing and starts no process.
package guard

import (
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/host"
)

// A Rule is a sentence of the user's that forbids something.
type Rule struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Firm is set for a rule that the user pinned or put in their settings.
	// Any other was inferred, and kedge may have misread it.
	Firm bool          `json:"firm,omitempty"`
	Bans []grammar.Ban `json:"bans"`
	// Permits are what the user has allowed for now, in spite of the rule.
	Permits []grammar.Ban `json:"permits,omitempty"`
}

// A Policy is the rules in force. The zero value allows everything.
type Policy struct {
	Rules []Rule `json:"rules,omitempty"`
}

// A Breach is a deed that a rule forbids.
type Breach struct {
	Rule Rule
	Ban  grammar.Ban
	Deed Deed
}

// Check returns the ways in which a call would break the rules, those of firm
// rules first. Relative paths in the rules are taken from project.
func (p Policy) Check(call Call, project string) []Breach {
	if len(p.Rules) == 0 {
		return nil
	}
	r := newReader(newPlace(project), p.concernsFiles())
	r.readCall(call)
	return p.judge(r.deeds, r.place)
}

// CheckFiles is Check for changes that are about to be made to files.
func (p Policy) CheckFiles(files []host.File, project string) []Breach {
	return p.Check(Call{Files: files}, project)
}

// CheckChange is Check for a change that has been made. Its act is
// grammar.Create, grammar.Edit or grammar.Delete.
func (p Policy) CheckChange(act grammar.Act, path, project string) []Breach {
	at := newPlace(project)
	deed := Deed{Act: act, Object: at.resolve(at.project, path)}
	return p.judge([]Deed{deed}, at)
}

// ForbidsReading reports whether reading a file would break a rule.
func (p Policy) ForbidsReading(path, project string) bool {
	return len(p.CheckFiles([]host.File{{Path: path, Access: host.Reads}}, project)) > 0
}

// Relevant returns the permits that could lift one of the rules. The others
// are words of the user's that there is no reason to store.
func (p Policy) Relevant(permits []grammar.Ban) []grammar.Ban {
	var kept []grammar.Ban
	for _, permit := range permits {
		isLifted := func(ban grammar.Ban) bool { return mayLift(permit.Act, ban.Act) }
		if slices.ContainsFunc(p.Rules, func(rule Rule) bool { return slices.ContainsFunc(rule.Bans, isLifted) }) {
			kept = append(kept, permit)
		}
	}
	return kept
}

// mayLift reports whether allowing one act can bear on a ban on another.
func mayLift(allowed, forbidden grammar.Act) bool {
	switch {
	case allowed == grammar.Run: // A command may do anything.
		return true
	case allowed == grammar.Change && forbidden == grammar.Read:
		return true
	}
	return allowed == forbidden || includes(allowed, forbidden) || includes(forbidden, allowed)
}

// Unlifted returns the policy as it is when the user has allowed nothing.
func (p Policy) Unlifted() Policy {
	rules := slices.Clone(p.Rules)
	for i := range rules {
		rules[i].Permits = nil
	}
	return Policy{Rules: rules}
}

func (p Policy) concernsFiles() bool {
	return slices.ContainsFunc(p.Rules, func(rule Rule) bool {
		return slices.ContainsFunc(rule.Bans, func(ban grammar.Ban) bool { return ban.Act.OnFiles() })
	})
}

// maxBreaches bounds the answer for a call that touches a great many files.
const maxBreaches = 50

func (p Policy) judge(deeds []Deed, at *place) []Breach {
	var firm, inferred []Breach
	for _, rule := range p.Rules {
		if rule.Firm {
			firm = append(firm, rule.breaches(deeds, at)...)
		} else {
			inferred = append(inferred, rule.breaches(deeds, at)...)
		}
	}
	return append(firm, inferred...)
}

func (r Rule) breaches(deeds []Deed, at *place) []Breach {
	var found []Breach
	for _, deed := range deeds {
		i := slices.IndexFunc(r.Bans, func(ban grammar.Ban) bool {
			return covers(ban, deed, at) && !r.lifted(ban, deed, at)
		})
		if i < 0 {
			continue
		}
		if deed.Act.OnFiles() {
			deed.Object = at.shorten(deed.Object)
		}
		found = append(found, Breach{Rule: r, Ban: r.Bans[i], Deed: deed})
		if len(found) == maxBreaches {
			break
		}
	}
	return found
}

// covers reports whether a ban or a permit speaks of a deed.
func covers(ban grammar.Ban, deed Deed, at *place) bool {
	if !includes(ban.Act, deed.Act) {
		return false
	}
	if ban.Act.OnFiles() {
		return at.covers(ban, deed.Object)
	}
	isObject := deed.hasObject
	if len(ban.Objects) > 0 && !slices.ContainsFunc(ban.Objects, isObject) {
		return false
	}
	if len(ban.Except) > 0 && deed.Object == "" {
		return false // it may be the exception
	}
	return !slices.ContainsFunc(ban.Except, isObject)
}

// includes reports whether forbidding one act forbids another.
func includes(forbidden, done grammar.Act) bool {
	switch forbidden {
	case grammar.Change:
		return done == grammar.Create || done == grammar.Edit || done == grammar.Delete
	case grammar.Edit:
		return done == grammar.Edit || done == grammar.Delete
	}
	return forbidden == done
}

// lifted reports whether the user has allowed a deed that the ban covers.
func (r Rule) lifted(ban grammar.Ban, deed Deed, at *place) bool {
	return slices.ContainsFunc(r.Permits, func(permit grammar.Ban) bool { return lifts(permit, ban, deed, at) })
}

// lifts reports whether one permit is enough for a deed. A permit has to be as
// particular as the ban: "push it" does not lift "never push to main", and
// "update the tests" does not lift "never delete a test".
func lifts(permit, ban grammar.Ban, deed Deed, at *place) bool {
	named := len(permit.Objects) > 0
	switch {
	case permit.Act == grammar.Run:
		return slices.ContainsFunc(permit.Objects, func(line string) bool { return liftsByCommand(line, ban, deed.command) })
	case permit.IsOnAllEdits(): // a go-ahead
		return ban.IsOnAllEdits()
	case ban.Act == grammar.Read && permit.Act == grammar.Change:
		return at.covers(permit, deed.Object)
	case ban.Act == grammar.Delete && permit.Act != grammar.Delete:
		return false
	case !named && len(ban.Objects)+len(ban.Except) > 0:
		return false
	}
	return covers(permit, deed, at)
}

// liftsByCommand reports whether asking for a command allows a run of it. "Run
// npm test" allows whatever that does. "Use npm" lifts only a ban on npm itself.
func liftsByCommand(line string, ban grammar.Ban, c *command) bool {
	switch {
	case c == nil || !c.is(line):
		return false
	case strings.ContainsAny(line, " .") && !isFlag(line):
		return true
	case ban.Act == grammar.Run:
		return slices.ContainsFunc(ban.Objects, func(banned string) bool { return strings.HasPrefix(line, banned) })
	}
	return !isFlag(line) && !c.hasSubcommands()
}

// hasObject reports whether the deed's command, branch or package is the one named.
func (d Deed) hasObject(name string) bool {
	if d.Act == grammar.Run {
		return d.command != nil && d.command.is(name)
	}
	if d.Act == grammar.Install || d.Act == grammar.AddDependency { // "lodash" stands for @types/lodash too
		return strings.Contains(strings.ToLower(d.Object), strings.ToLower(name))
	}
	return strings.EqualFold(name, d.Object)
}
