package sandbox

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/match"

	"kedge/internal/access"
	"kedge/internal/grammar"
	"kedge/internal/guard"
	"kedge/internal/host"
)

// A Check is what the hook in a job holds each tool call to.
type Check struct {
	// Commands may not run. A * stands for any text.
	Commands []string
	// Patterns cover the files that do not exist yet, which a profile cannot.
	Patterns []access.Pattern
	Bans     guard.Policy

	// Project and SiteProject are the project as kedge and as Codex name it.
	Project, SiteProject string
}

// A Stop is a reason not to run a tool call.
type Stop struct {
	Reason string
	// Once names the deed if the model may insist on it, since the rule was only inferred.
	Once string
}

// Stops returns the reasons not to run the tool call in a PreToolUse event of Codex's.
func (c Check) Stops(event gjson.Result) []Stop {
	call := guard.ReadCall(host.Codex, event.Get("tool_name").Str, event.Get("tool_input"), event.Get("cwd").Str)
	c.translate(&call)

	var stops []Stop
	for _, deed := range guard.Deeds(call, c.Project) {
		if limit := c.limitOn(deed); limit != "" {
			reason := fmt.Sprintf("kedge stopped this call, and nothing in it ran: %s is denied to this job by the limit %q. "+
				"Do not work around that. If the work needs it, say so in your answer.", deed, limit)
			stops = append(stops, Stop{Reason: reason})
		}
	}
	for _, breach := range c.Bans.Check(call, c.Project) {
		stop := Stop{Reason: breach.Reason()}
		if !breach.Rule.Firm {
			stop.Once = breach.Rule.ID + " " + breach.Deed.Target()
		}
		stops = append(stops, stop)
	}
	return stops
}

// translate gives the project in a call the name by which kedge can look at its files.
func (c Check) translate(call *guard.Call) {
	if c.Project == c.SiteProject {
		return
	}
	call.Dir, _ = access.Move(call.Dir, c.SiteProject, c.Project)
	call.Script = strings.ReplaceAll(call.Script, c.SiteProject+"/", c.Project+"/")
	for i, file := range call.Files {
		call.Files[i].Path, _ = access.Move(file.Path, c.SiteProject, c.Project)
	}
}

// limitOn returns the caller's limit that a deed would break, or "".
func (c Check) limitOn(deed guard.Deed) string {
	if deed.Act == grammar.Run {
		for _, pattern := range c.Commands {
			for _, command := range deed.Spellings() {
				if matchesCommand(pattern, command) {
					return pattern
				}
			}
		}
	}
	if !deed.Act.OnFiles() || deed.Act == grammar.Stage {
		return ""
	}
	for _, pattern := range c.Patterns {
		if (pattern.Level == access.None || deed.Act != grammar.Read) && pattern.Covers(deed.Object) {
			return pattern.Glob
		}
	}
	return ""
}

// matchesCommand reports whether a pattern covers a command. A pattern that ends
// in " *", or in the older ":*", covers the command without arguments too.
func matchesCommand(pattern, command string) bool {
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	// Commands are compared as their words, so quotes mean nothing. Only * is a wildcard.
	plain := strings.NewReplacer(`"`, "", "'", "", `\`, `\\`, "?", `\?`)
	pattern = plain.Replace(strings.Join(strings.Fields(pattern), " "))
	return match.Match(command, pattern) || match.Match(command, strings.TrimSuffix(pattern, " *"))
}
