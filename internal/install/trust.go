package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/host"
)

// HowToTrust tells users how to trust the hooks themselves.
const HowToTrust = "run `kedge install codex --trust`, or start codex and approve kedge's hooks in /hooks"

// A CodexHook is one of kedge's hooks as Codex itself lists it.
type CodexHook struct {
	Event, Source    string
	Trusted, Enabled bool

	key, hash string
	// vouched is set if it is, to the letter, a hook that kedge writes or ships.
	vouched bool
}

// ErrNotLoaded means that Codex answered, and has no hook of kedge's.
var ErrNotLoaded = errors.New("none of kedge's hooks is loaded by Codex")

// command prepares a run of the Codex on this side, which is the one that loads the hooks.
func (t codexTarget) command(args ...string) *exec.Cmd {
	cmd := exec.Command(host.Codex.Name, args...)
	if cmd.Err != nil {
		cmd = exec.Command(config.Load("").Codex.Bin, args...)
	}
	cmd.Dir, _ = os.UserHomeDir() // A project's own settings stay out of it.
	if os.Getenv(codexFolderVariable) != "" {
		cmd.Env = append(os.Environ(), codexFolderVariable+"="+t.dir) // The user's may be relative.
	}
	return cmd
}

// CodexHooks asks Codex which hooks of kedge's it would load in dir.
func (m Machine) CodexHooks(ctx context.Context, dir string) ([]CodexHook, error) {
	t := newCodex()
	cmd := t.command("app-server")
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		return nil, errors.New("codex is not on PATH")
	}
	if t.plugin(&Plan{Machine: m}) == "" {
		cmd.Args = append(cmd.Args, "-c", "features.plugins=false") // Otherwise it starts to download its catalogue.
	}
	result, err := ask(ctx, cmd, "initialized", "hooks/list", confedit.Table{"cwds": []string{dir}})
	if err != nil {
		return nil, fmt.Errorf("codex app-server: %w", err)
	}
	listing := result.Get("data.0")
	if failure := listing.Get("errors.0.message"); failure.Exists() {
		return nil, fmt.Errorf("%w, which reports: %s", ErrNotLoaded, failure.Str)
	}

	var hooks []CodexHook
	for _, listed := range listing.Get("hooks").Array() {
		ours, vouched := m.recognise(listed)
		if !ours {
			continue
		}
		hooks = append(hooks, CodexHook{
			Event:   listed.Get("eventName").Str,
			Source:  listed.Get("sourcePath").Str,
			Trusted: listed.Get("trustStatus").Str == "trusted" || listed.Get("isManaged").Bool(),
			Enabled: listed.Get("enabled").Bool(),
			key:     listed.Get("key").Str,
			hash:    listed.Get("currentHash").Str,
			vouched: vouched,
		})
	}
	if len(hooks) == 0 {
		return nil, fmt.Errorf("%w, which warns: %s", ErrNotLoaded, cmp.Or(listing.Get("warnings.0").Str, "nothing"))
	}
	return hooks, nil
}

// recognise reports whether a hook that Codex lists is kedge's, and whether kedge
// may vouch for it. It may not for one in a project's files, or one that runs another copy.
func (m Machine) recognise(listed gjson.Result) (ours, vouched bool) {
	fromUser := listed.Get("source").Str == "user"
	fromPlugin := isKedgePlugin(listed.Get("pluginId").Str)
	if listed.Get("server").Str == serverName && listed.Get("tool").Str == host.HookTool {
		return true, fromUser || fromPlugin
	}
	line := listed.Get("command").Str
	if fromPlugin && slices.Contains(shippedCommands(), line) {
		return true, true
	}
	command, _, ours := readHandler(confedit.Table{"command": line})
	if !ours || !fromUser || !leadsTo(command.Program, m.Program) {
		return ours, false
	}
	written := spelling{host: host.Codex, command: command}
	return true, slices.ContainsFunc(host.Codex.ResidentWiring(), func(w host.Wire) bool {
		return written.handler(w).Command == line
	})
}

// shippedCommands returns the command lines of the plugin's hooks for Codex.
func shippedCommands() []string {
	var lines []string
	for _, f := range embedded("hooks/codex.json") {
		for _, line := range gjson.GetBytes(f.content, `hooks.@values.#.#.hooks.#.command|@flatten:{"deep":true}`).Array() {
			lines = append(lines, line.Str)
		}
	}
	return lines
}

// Untrusted returns the hooks that kedge may vouch for and Codex does not trust yet.
func Untrusted(hooks []CodexHook) []CodexHook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h CodexHook) bool { return h.Trusted || !h.vouched })
}

func trustRecords() confedit.Place { return confedit.Place{"hooks", "state"} }

// Trust records Codex's hashes of hooks as trusted, and asks Codex whether that took.
// The app-server could write them too, but it would change every CRLF in the file.
func (m Machine) Trust(ctx context.Context, hooks []CodexHook) error {
	p, err := m.plan(func(p *Plan) {
		settings := newCodex().config(p)
		for _, h := range Untrusted(hooks) {
			// A plugin's hook has a second hash, of the plugin's files.
			hookHash, filesHash, inPlugin := strings.Cut(h.hash, "/")
			settings.set(trustRecords().Below(h.key, "trusted_hash"), hookHash)
			if inPlugin {
				settings.set(trustRecords().Below(h.key, "trusted_content_hash"), filesHash)
			}
		}
	})
	if err != nil {
		return err
	}
	if err := p.Apply(); err != nil {
		return err
	}
	hooks, err = m.CodexHooks(ctx, m.Home)
	if err != nil {
		return err
	}
	if len(Untrusted(hooks)) > 0 {
		return errors.New("this Codex did not accept the trust records; start codex and approve kedge's hooks in /hooks")
	}
	return nil
}

// NeverTrusted reports whether kedge has hooks in Codex's hooks.json and no trust
// record for any. That much can be told without a Codex to ask.
func (m Machine) NeverTrusted() bool {
	t := newCodex()
	p := &Plan{Machine: m}
	entries := t.hooks(p).entries()
	return len(entries) > 0 && len(t.recordsOf(p, entries)) == 0
}

func (t codexTarget) dropTrust(p *Plan, removed []entry) {
	for _, at := range t.recordsOf(p, removed) {
		t.config(p).remove(at)
	}
}

// recordsOf finds the trust records of entries. A record's key is the hooks
// file, by whichever path Codex found it, and the entry's position.
func (t codexTarget) recordsOf(p *Plan, entries []entry) []confedit.Place {
	var found []confedit.Place
	keys := confedit.Keys(confedit.Find[confedit.Table](t.config(p).Tree, trustRecords()...))
	for _, e := range entries {
		suffix := fmt.Sprintf(":%s:%d:%d", snakeCase(e.event), e.group, e.handler)
		for _, key := range keys {
			path, ok := strings.CutSuffix(key, suffix)
			if ok && resolve(path) == t.hooks(p).real {
				found = append(found, trustRecords().Below(key))
			}
		}
	}
	return found
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
