package guard

import (
	"hash/fnv"
	"slices"

	"kedge/internal/anchor"
	"kedge/internal/grammar"
	"kedge/plugin"
)

// For returns the policy of an anchor, which should include the rules from the
// settings and the project. It reads each written rule afresh.
func For(a anchor.Anchor) Policy {
	return new(Cache).Policy(a)
}

// A Cache holds what an anchor's written rules forbid: the pins, and those from
// settings. It is stored with the conversation, so that words are read when the
// rules change and not at each tool call.
type Cache struct {
	Digest uint64       `json:"digest,omitempty"` // of the rules that were read, and their reader
	Rules  []CachedRule `json:"rules,omitempty"`  // those that forbid something
}

// A CachedRule is what one written rule forbids.
type CachedRule struct {
	ID     string        `json:"id"`
	Bans   []grammar.Ban `json:"bans"`
	Allows []grammar.Ban `json:"allows,omitempty"`
}

// isWritten leaves out what kedge inferred, which the anchor holds as limits,
// and what a model recorded, which is not the user's word.
func isWritten(it anchor.Item) bool {
	return it.Source != anchor.Inferred && it.Source != anchor.Model
}

// Policy returns the rules in force, and brings the cache up to date.
func (c *Cache) Policy(a anchor.Anchor) Policy {
	c.refresh(a.Rules)
	var p Policy
	for _, cached := range c.Rules {
		if i := slices.IndexFunc(a.Rules, func(it anchor.Item) bool { return it.ID == cached.ID }); i >= 0 {
			it := a.Rules[i]
			permits := slices.Concat(cached.Allows, a.Leave.Permits(slices.Contains(a.Leave.Pinned, it.ID)))
			p.Rules = append(p.Rules, Rule{ID: it.ID, Text: it.Text, Firm: it.Pinned(), Bans: cached.Bans, Permits: permits})
		}
	}
	written := len(p.Rules)
	for _, l := range a.Limits {
		if slices.ContainsFunc(p.Rules[:written], func(rule Rule) bool { return rule.says(l) }) {
			continue
		}
		permits := slices.Concat(l.Allows, a.Leave.Permits(l.Age == 0))
		p.Rules = append(p.Rules, Rule{ID: l.ID, Text: l.Text, Bans: l.Bans, Permits: permits})
	}
	return p
}

// says reports whether a written rule has taken the place of a spoken limit.
func (r Rule) says(l anchor.Limit) bool {
	return r.ID == l.ID || slices.EqualFunc(r.Bans, l.Bans, grammar.Ban.Equal)
}

func (c *Cache) refresh(rules []anchor.Item) {
	digest := digestOf(plugin.Version(), rules)
	if digest == c.Digest {
		return
	}
	*c = Cache{Digest: digest}
	for _, it := range rules {
		if !isWritten(it) {
			continue
		}
		if limit := grammar.Bans(it.Text); len(limit.Bans) > 0 {
			c.Rules = append(c.Rules, CachedRule{ID: it.ID, Bans: limit.Bans, Allows: limit.Allows})
		}
	}
}

// digestOf is 0 if no rule is written. It covers the version of kedge, since a
// new one may read the same words better.
func digestOf(version string, rules []anchor.Item) uint64 {
	if !slices.ContainsFunc(rules, isWritten) {
		return 0
	}
	hash := fnv.New64a()
	hash.Write([]byte(version))
	for _, it := range rules {
		if isWritten(it) {
			hash.Write([]byte(it.ID + "\x00" + it.Text + "\x00"))
		}
	}
	return hash.Sum64()
}
