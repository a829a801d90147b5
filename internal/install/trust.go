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
	"kedge/plugin"
)

// HowToTrust tells users how to trust the hooks themselves.
const HowToTrust = "run `kedge install codex --trust`, or start codex and approve kedge's hooks in /hooks"

// A CodexHook is one of kedge's hooks as Codex itself lists it.
type CodexHook struct {
	Event, Source    string
	Trusted, Enabled bool

	key, hash string
	// own is set if its command is, to the letter, one that kedge writes or ships.
	own bool
}

// ErrNotLoaded means that Codex answered, and has no hook of kedge's.
var ErrNotLoaded = errors.New("none of kedge's hooks is loaded by Codex")

// CodexHooks asks the Codex of this side which hooks of kedge's it would load in dir.
func (m Machine) CodexHooks(ctx context.Context, dir string) ([]CodexHook, error) {
	cmd := exec.Command("codex", "app-server")
	if cmd.Err != nil {
		cmd = exec.Command(config.Load("").Codex.Bin, "app-server")
	}
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		return nil, errors.New("codex is not on PATH")
	}
	t := newCodex()
	if t.inspect(&Plan{Machine: m}).Plugin == "" {
		cmd.Args = append(cmd.Args, "-c", "features.plugins=false") // or it starts to download its catalogue
	}
	cmd.Dir = m.Home
	if os.Getenv("CODEX_HOME") != "" {
		cmd.Env = append(os.Environ(), "CODEX_HOME="+t.dir) // it may be relative
	}
	result, err := ask(ctx, cmd, "initialized", "hooks/list", confedit.Table{"cwds": []string{dir}})
	if err != nil {
		return nil, fmt.Errorf("codex app-server: %w", err)
	}
	if failure := result.Get("data.0.errors.0.message"); failure.Exists() {
		return nil, fmt.Errorf("codex app-server: %s", failure.Str)
	}

	shipped, _ := plugin.Files.ReadFile("hooks/hooks.json")
	var hooks []CodexHook
	for _, h := range result.Get("data.0.hooks").Array() {
		command := h.Get("command").Str
		own := h.Get("source").Str == "user" && command == codexCommand(m.Program) ||
			strings.HasPrefix(h.Get("pluginId").Str, "kedge@") && slices.ContainsFunc(
				gjson.GetBytes(shipped, "hooks.@values.#.0.hooks.#.command|@flatten").Array(),
				func(c gjson.Result) bool { return c.Str == command })
		_, isKedge := parseCommand(command)
		if own || isKedge {
			status := h.Get("trustStatus").Str
			hooks = append(hooks, CodexHook{
				Event: h.Get("eventName").Str, Source: h.Get("sourcePath").Str,
				Trusted: status == "trusted" || h.Get("isManaged").Bool(), Enabled: h.Get("enabled").Bool(),
				key: h.Get("key").Str, hash: h.Get("currentHash").Str, own: own,
			})
		}
	}
	if len(hooks) == 0 {
		return nil, fmt.Errorf("%w, which warns: %s", ErrNotLoaded, cmp.Or(result.Get("data.0.warnings.0").Str, "nothing"))
	}
	return hooks, nil
}

// Untrusted returns the hooks that kedge may vouch for and Codex does not trust yet.
func Untrusted(hooks []CodexHook) []CodexHook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h CodexHook) bool { return h.Trusted || !h.own })
}

func trustRecords() confedit.Place { return confedit.Place{"hooks", "state"} }

// Trust records Codex's hashes of hooks as trusted, and asks Codex whether that took.
// The app-server could write them too, but it would change every CRLF in the file.
func (m Machine) Trust(ctx context.Context, hooks []CodexHook) error {
	p, err := m.plan(func(p *Plan) {
		settings := newCodex().config(p)
		for _, h := range Untrusted(hooks) {
			entry, content, ofPlugin := strings.Cut(h.hash, "/")
			settings.set(trustRecords().Below(h.key, "trusted_hash"), entry)
			if ofPlugin {
				settings.set(trustRecords().Below(h.key, "trusted_content_hash"), content)
			}
		}
	})
	if err == nil {
		err = p.Apply()
	}
	if err == nil {
		hooks, err = m.CodexHooks(ctx, m.Home)
	}
	if err == nil && len(Untrusted(hooks)) > 0 {
		err = errors.New("this Codex did not accept the trust records; start codex and approve kedge's hooks in /hooks")
	}
	return err
}

// NeverTrusted reports whether kedge has hooks in Codex's hooks.json and no trust
// record for any. That much can be told without a Codex to ask.
func (m Machine) NeverTrusted() bool {
	t, p := newCodex(), &Plan{Machine: m}
	entries := t.hooks(p).entries()
	return len(entries) > 0 && len(t.recordsOf(p, entries)) == 0
}

func (t codexTarget) dropTrust(p *Plan, gone []entry) {
	for _, at := range t.recordsOf(p, gone) {
		t.config(p).remove(at)
	}
}

// recordsOf finds the trust records of entries. A record's key is the hooks
// file, by whichever path Codex found it, and the entry's position.
func (t codexTarget) recordsOf(p *Plan, entries []entry) (records []confedit.Place) {
	for _, key := range confedit.Keys(confedit.Find[confedit.Table](t.config(p).Tree, trustRecords()...)) {
		for _, e := range entries {
			path, ok := strings.CutSuffix(key, fmt.Sprintf(":%s:%d:%d", snakeCase(e.event), e.group, e.handler))
			if ok && resolve(path) == t.hooks(p).real {
				records = append(records, trustRecords().Below(key))
			}
		}
	}
	return records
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
