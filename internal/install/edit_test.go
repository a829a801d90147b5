package install

import (
	"strings"
	"testing"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

// inMemory is a JSON document with no file behind it. It is refused if text does not parse.
func inMemory(text string) *document {
	return new(Plan).parse(&Change{before: []byte(text)}, confedit.JSON{})
}

func hooksText(groups ...string) string {
	return `{"hooks":{"Stop":[` + strings.Join(groups, ",") + `]}}`
}

func groupText(commands ...string) string {
	return `{"hooks":[{"command":"` + strings.Join(commands, `"},{"command":"`) + `"}]}`
}

func TestOthersHooksKeepTheirPosition(t *testing.T) {
	const (
		ours = "kedge hook"
		idle = `{"type":"command","command":"exit 0","timeout":3}`
	)
	for _, c := range []struct{ before, codex, claude string }{
		{hooksText(groupText("a"), groupText(ours)), hooksText(groupText("a")), hooksText(groupText("a"))},
		{
			hooksText(groupText(ours), groupText("a"), groupText(ours)),
			hooksText(`{"hooks":[]}`, groupText("a")),
			hooksText(groupText("a")),
		},
		{hooksText(groupText("a", ours)), hooksText(groupText("a")), hooksText(groupText("a"))},
		{hooksText(groupText(ours, "a")), hooksText(`{"hooks":[` + idle + `,{"command":"a"}]}`), hooksText(groupText("a"))},
		{hooksText(groupText(ours), groupText(ours)), `{}`, `{}`},
	} {
		for positional, want := range map[bool]string{true: c.codex, false: c.claude} {
			f := hooksFile{inMemory(c.before), positional}
			f.unsubscribe()
			if f.Text() != want {
				t.Errorf("%s\nbecame %s\nwant   %s", c.before, f.Text(), want)
			}
		}
	}
}

func TestAnOldEntryIsUpdatedWhereItStands(t *testing.T) {
	f := hooksFile{inMemory(hooksText(groupText("/old/kedge hook"), groupText("a"), groupText("kedge"))), true}
	f.subscribe([]host.Wire{{Event: host.Stop, Timeout: host.ReviewTimeout}}, spelling{
		host:    host.Codex,
		command: shellCommand("/new/kedge"),
	})
	if want := hooksText(`{"hooks":[{"type":"command","command":"/new/kedge hook --host codex","timeout":900}]}`,
		groupText("a")); f.Text() != want {
		t.Errorf("got %s", f.Text())
	}
}

func FuzzHooksEdits(f *testing.F) {
	for _, seed := range []string{"", "{ }", `{"hooks":{}}`, `{"hooks":[]}`, `{"a":1,}`, `{"hooks":{"Stop":[1,{"hooks":[null]}]},"n":1e999}`,
		"{\r\n\t\"hooks\": {\"Stop\": [ ]}\r\n}", hooksText(groupText("kedge", "a"), groupText("b"))} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := inMemory(text)
		if d.refused {
			return
		}
		file := hooksFile{d, true}
		before := d.Tree
		wiring := host.Codex.ResidentWiring()
		fresh := len(file.entries()) == 0
		file.subscribe(wiring, onPath(host.Codex, serverName))
		if d.refused {
			if cause := d.plan.refusals[0].Error(); strings.Contains(cause, "in the way") {
				t.Fatal(cause)
			}
			return
		}
		wired := d.Text()
		file.subscribe(wiring, onPath(host.Codex, serverName))
		if d.Text() != wired || len(file.entries()) != len(wiring) {
			t.Fatalf("a second run made %q of %q", d.Text(), wired)
		}
		file.unsubscribe()
		if len(file.entries()) > 0 || (fresh && !confedit.Same(d.Tree, before)) {
			t.Fatalf("removal left %q", d.Text())
		}
	})
}
