package sandbox

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"kedge/codex/launch"
	"kedge/internal/confedit"
)

// HookCommand is the command of kedge that Codex runs before each of a job's tool calls.
const HookCommand = "job-hook"

// The hook's command line is a constant. What differs between jobs is in these variables.
const (
	programVariable = "KEDGE_PROGRAM"
	storeVariable   = "KEDGE_STORE"
)

// limitCommands has a hook check the job's tool calls, if there is anything to check them for.
func (p *planner) limitCommands() error {
	rules, err := p.unloadedRules()
	if err != nil {
		return err
	}
	check := Check{
		Commands:    slices.Concat(p.Rights.Commands, rules),
		Patterns:    p.patterns(),
		Bans:        p.Bans,
		Project:     p.project,
		SiteProject: cmp.Or(p.there(p.project), p.project),
	}
	p.Allowed.Barred = check.Commands
	if len(check.Commands) == 0 && len(check.Patterns) == 0 && len(check.Bans.Rules) == 0 {
		return nil
	}
	program, err := p.hookProgram()
	if err != nil && len(check.Commands) > 0 {
		return refuse("the command %q is denied, which takes a hook to hold, and %w", check.Commands[0], err)
	}
	if err != nil {
		p.Allowed.Unchecked = err.Error()
		return nil
	}
	if err := p.Store.SaveJobCheck(p.Job.ID, check); err != nil {
		return err
	}

	command := fmt.Sprintf(`"$%s" %s "$%s" "$%s"`, programVariable, HookCommand, storeVariable, launch.JobVariable)
	layer := "/<session-flags>/config.toml"
	if p.site.Windows {
		command = fmt.Sprintf(`& $env:%s %s $env:%s $env:%s`, programVariable, HookCommand, storeVariable, launch.JobVariable)
		layer = `C:\<session-flags>\config.toml`
	}
	p.Env = append(p.Env, programVariable+"="+program, storeVariable+"="+p.Store.Dir)
	p.set("hooks.PreToolUse", fmt.Sprintf(`[{hooks=[{type="command",command=%s,timeout=%d}]}]`, quote(command), hookSeconds))
	p.set("hooks.state", inline(map[string]string{layer + ":pre_tool_use:0:0": "{trusted_hash=" + quote(trustHash(command)) + "}"}))
	return nil
}

const hookSeconds = 60

// trustHash is how Codex knows a hook that it may run. It skips any other without a word.
func trustHash(command string) string {
	identity := fmt.Sprintf(`{"event_name":"pre_tool_use","hooks":[{"async":false,"command":%q,"timeout":%d,"type":"command"}]}`,
		command, hookSeconds)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(identity)))
}

// hookProgram returns the path by which Codex can run kedge as a hook, or why it would not.
func (p *planner) hookProgram() (string, error) {
	requirements := p.requirements()
	config := p.config
	for _, dir := range p.checkoutFolders() {
		if !slices.Contains(p.unloaded, dir+"/.codex") {
			layer, _ := p.parse(dir + "/.codex/config.toml")
			config = merged(config, layer)
		}
	}
	for _, settings := range []confedit.Table{config, requirements} {
		features := confedit.Find[confedit.Table](settings, "features")
		if features["hooks"] == false || features["codex_hooks"] == false {
			return "", errors.New("hooks are turned off in Codex's settings")
		}
	}
	if confedit.Find[bool](requirements, "allow_managed_hooks_only") {
		return "", errors.New("only the administrator's hooks may run in Codex")
	}
	return p.site.Kedge()
}
