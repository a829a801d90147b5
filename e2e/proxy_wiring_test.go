package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/e2e/internal/model"
	"kedge/internal/confedit"
	"kedge/internal/provider"
	"kedge/internal/proxy/daemon"
	"kedge/state/statetest"
)

const (
	codexSettings = ".codex/config.toml"
	codexEnv      = ".codex/.env"
)

// A proxyBox is a box whose Codex has a relay, and whose proxy has a port of its own.
type proxyBox struct {
	*box
	relay  *model.Server
	listen string
}

func newProxyBox(t *testing.T) proxyBox {
	t.Parallel()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	b := proxyBox{newBox(t), model.New(t), free.Addr().String()}
	b.env = append(b.env, "KEDGE_PROXY_LISTEN="+b.listen)
	b.put(codexSettings, relaySettings(b.relay.URL+"/v1"))
	t.Cleanup(func() {
		b.run("", "uninstall", "codex", "--yes")
		b.awaitEnd()
	})
	return b
}

func relaySettings(baseURL string) string {
	return fmt.Sprintf("model_provider = 'relay'\n[model_providers.relay]\nbase_url = %q\n", baseURL)
}

func (b proxyBox) put(name, text string) {
	check(b.t, os.MkdirAll(filepath.Dir(b.home(name)), 0o700))
	check(b.t, os.WriteFile(b.home(name), []byte(text), 0o600))
}

func (b proxyBox) wire() string { return b.run("", "install", "codex", "--proxy", "--yes") }

// baseURL is where the box's Codex would send a request now.
func (b proxyBox) baseURL() string {
	settings, err := confedit.Parse(confedit.TOML{}, []byte(b.readHome(codexSettings)))
	check(b.t, err)
	return provider.Default(settings.Tree).BaseURL
}

// wantServed sends a request as Codex would, and checks that it arrives at relay.
func (b proxyBox) wantServed(relay *model.Server) {
	b.t.Helper()
	before := len(relay.Requests())
	ask(b.t, b.baseURL(), "A", toolTurns(0, 0))
	if !strings.Contains(b.baseURL(), "/kedge-to/") || len(relay.Requests()) != before+1 {
		b.t.Errorf("a request to %s did not reach %s through the proxy", b.baseURL(), relay.URL)
	}
}

// prompt runs Codex's hook for a prompt, and returns why it was stopped, or "".
func (b proxyBox) prompt() string {
	reply := b.run(b.event("A", "UserPromptSubmit", fields{"prompt": "hello"}), "hook", "--host", "codex")
	return gjson.Get(reply, "reason").Str
}

func (b proxyBox) wantPromptToPass() {
	b.t.Helper()
	if reason := b.prompt(); reason != "" {
		b.t.Error(reason)
	}
}

// pid is that of the running proxy, or 0.
func (b proxyBox) pid() int {
	answer, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get("http://" + b.listen + "/health")
	if err != nil {
		return 0
	}
	defer answer.Body.Close()
	health, _ := io.ReadAll(answer.Body)
	return int(gjson.GetBytes(health, "pid").Int())
}

func (b proxyBox) awaitEnd() {
	eventually(b.t, "the proxy has ended", func() bool {
		return !statetest.Open(b.t, b.store).PortLock(b.listen).Taken() && b.pid() == 0
	})
}

// reboot ends the proxy and its keeper, and leaves the wiring.
func (b proxyBox) reboot() {
	statetest.Open(b.t, b.store).PortLock(b.listen).SetHolder("")
	b.awaitEnd()
}

func (b proxyBox) proxyCheck() string {
	report, _, _ := b.try("", "doctor", "--json")
	return gjson.Get(report, `checks.#(name=="proxy")`).Raw
}

func TestSavedCopiesOfTheSettingsStayRight(t *testing.T) {
	b := newProxyBox(t)
	other := model.New(t)
	b.wire()
	saved := b.readHome(codexSettings)
	b.put(codexSettings, relaySettings(other.URL))
	b.wire()
	b.wantServed(other)
	b.put(codexSettings, saved)
	b.wantServed(b.relay)

	b.run("", "uninstall", "codex", "--proxy", "--yes")
	if b.baseURL() != b.relay.URL+"/v1" || exists(b.home(codexEnv)) {
		t.Errorf("after uninstall the address is %s, and .env holds %q", b.baseURL(), b.readHome(codexEnv))
	}
	contains(t, b.readHome(".codex/hooks.json")+b.readHome(codexSettings), "UserPromptSubmit", "mcp_servers.kedge")
	b.awaitEnd()

	b.put(codexSettings, saved)
	b.wantPromptToPass()
	b.wantServed(b.relay)
}

func TestUninstallNeedsNoStore(t *testing.T) {
	b := newProxyBox(t)
	withLogin := strings.Replace(b.relay.URL, "://", "://me:hunter2@", 1) + "/v1/"
	b.put(codexSettings, relaySettings(withLogin))
	printed := b.wire()
	b.wantServed(b.relay)
	wiring, err := os.ReadFile(filepath.Join(b.store, "proxy.json"))
	check(t, err)

	b.reboot()
	check(t, os.RemoveAll(b.store))
	printed += b.run("", "uninstall", "--yes")
	if b.baseURL() != withLogin || strings.Contains(printed+string(wiring), "hunter2") {
		t.Errorf("the address is %s after:\n%s%s", b.baseURL(), printed, wiring)
	}
}

func TestEnvFileIsGivenBackAsItWas(t *testing.T) {
	b := newProxyBox(t)
	for _, mine := range []string{"NO_PROXY=corp.example\r\nA=1", "A=1\n"} {
		b.put(codexEnv, mine)
		b.wire()
		contains(t, b.wire(), "Nothing to change")
		contains(t, b.readHome(codexEnv), mine, `NO_PROXY="${NO_PROXY},${no_proxy},127.0.0.1"`)
		b.run("", "uninstall", "codex", "--proxy", "--yes")
		if got := b.readHome(codexEnv); got != mine {
			t.Errorf("%q became %q", mine, got)
		}
	}
}

func TestHooksAndJobsStartTheProxy(t *testing.T) {
	b := newProxyBox(t)
	b.wire()
	b.reboot()
	b.say("A", "hello")
	if b.pid() != 0 {
		t.Error("Claude Code's hook started Codex's proxy")
	}

	// A mistake in kedge's settings does not keep Codex from working.
	check(t, os.WriteFile(filepath.Join(b.store, "config.toml"), []byte("proxy.upstraem = 'x'"), 0o600))
	var hooks sync.WaitGroup
	for range 4 {
		hooks.Go(b.wantPromptToPass)
	}
	hooks.Wait()
	b.wantServed(b.relay)
	check(t, os.Remove(filepath.Join(b.store, "config.toml")))

	b.reboot()
	b.run("", "delegate", "look")
	b.wantServed(b.relay)
}

func TestProxyComesBackAndIsReplaced(t *testing.T) {
	b := newProxyBox(t)
	b.wire()
	first := b.pid()
	running, err := os.FindProcess(first)
	check(t, err)
	check(t, running.Kill())
	eventually(t, "the proxy is back", func() bool { return b.pid() != 0 && b.pid() != first })

	// The hook runs another binary than the installed one, as after an upgrade.
	// An answer that is under way still ends.
	old := b.pid()
	hold := make(chan struct{})
	answered := make(chan struct{})
	b.relay.Script(model.Reply{Text: "late", Hold: hold, When: func(model.Request) bool { return true }})
	go func() {
		defer close(answered)
		ask(t, b.baseURL(), "A", toolTurns(0, 0))
	}()
	eventually(t, "the request has arrived", func() bool { return len(b.relay.Requests()) == 1 })
	b.wantPromptToPass()
	current := b.pid()
	close(hold)
	<-answered
	b.wantPromptToPass()
	if current == old || b.pid() != current {
		t.Errorf("the proxy was %d, then %d, then %d", old, current, b.pid())
	}
}

func TestOnlyACodexThatUsesTheProxyIsStoppedByAStranger(t *testing.T) {
	b := newProxyBox(t)
	b.wire()
	b.reboot()
	stranger := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/health" {
			t.Errorf("the stranger got %s", r.URL)
		}
		fmt.Fprint(w, `{"status":"ok","service":"kedge"}`)
	}))
	check(t, stranger.Listener.Close())
	var err error
	stranger.Listener, err = net.Listen("tcp", b.listen)
	check(t, err)
	stranger.Start()
	defer stranger.Close()

	contains(t, b.prompt(), "another program", "token")
	contains(t, b.proxyCheck(), `"fail"`, "another program has taken "+b.listen)
	stdout, stderr, _ := b.try("", "delegate", "look")
	contains(t, stdout+stderr, "another program")

	wired := b.readHome(codexSettings)
	b.put(codexSettings, relaySettings(b.relay.URL))
	b.wantPromptToPass()

	b.put(codexSettings, wired)
	b.wire()
	b.wantServed(b.relay)
	contains(t, b.proxyCheck(), `"ok"`, "serves Codex on")
}

func TestDoctorTriesTheRealRoute(t *testing.T) {
	b := newProxyBox(t)
	office := httptest.NewServer(b.relay) // an HTTP proxy, behind which every name is the relay
	defer office.Close()
	b.put(codexSettings, relaySettings("http://relay.invalid/v1"))
	b.env = append(b.env, "ALL_PROXY="+office.URL)
	b.wire()
	b.wantServed(b.relay)
	contains(t, b.proxyCheck(), `"ok"`, "reached the provider")

	// This Codex was started before its .env had the exemption.
	contains(t, b.prompt(), "in clear", "app-server daemon stop")
	exempting := b.readHome(codexEnv)
	b.put(codexEnv, exempting+"NO_PROXY=corp.example\n")
	contains(t, b.proxyCheck(), `"fail"`, "in clear")

	b.wire()
	office.Close()
	contains(t, b.proxyCheck(), `"fail"`, "did not arrive")
}

func TestInstallRefusesWhatTheProxyCannotServe(t *testing.T) {
	b := newProxyBox(t)
	refused := func(settings, reason string) {
		t.Helper()
		b.put(codexSettings, settings)
		_, stderr, code := b.try("", "install", "codex", "--proxy", "--yes")
		contains(t, stderr, reason)
		if code != 1 || b.readHome(codexSettings) != settings {
			t.Errorf("exit %d, and the settings are:\n%s", code, b.readHome(codexSettings))
		}
	}
	refused("chatgpt_base_url = '"+b.relay.URL+"'\n", "chatgpt_base_url")
	refused(relaySettings("http://"+b.listen+"/v1"), "cannot tell which provider")
	b.env = append(b.env, "KEDGE_PROXY_UPSTREAM="+model.New(t).URL)
	refused(relaySettings(b.relay.URL), "proxy.upstream")
}

// wireAsFirstRelease leaves the files as `kedge install codex --proxy` of 0.1.0 did,
// after it was run once for each upstream.
func (b proxyBox) wireAsFirstRelease(upstreams ...string) {
	backups := filepath.Join(b.store, "backups")
	check(b.t, os.MkdirAll(backups, 0o700))
	for i, upstream := range upstreams {
		wiring := fmt.Sprintf(`{"listen":%q,"upstream":%q}`, b.listen, upstream)
		check(b.t, os.WriteFile(filepath.Join(b.store, "proxy.json"), []byte(wiring), 0o600))
		check(b.t, os.WriteFile(filepath.Join(backups, fmt.Sprint(i, "-config.toml")), []byte(relaySettings(upstream)), 0o600))
	}
	b.put(codexSettings, relaySettings("http://"+b.listen+"/v1"))
}

func TestInstallUpgradesTheFirstReleasesWiring(t *testing.T) {
	b := newProxyBox(t)
	b.wireAsFirstRelease(b.relay.URL + "/v1")
	b.wantPromptToPass()
	contains(t, b.proxyCheck(), `"fail"`, "names no upstream", "kedge install")

	b.run("", "install", "codex", "--yes")
	b.wantServed(b.relay)
	address, _ := daemon.ParseAddress(b.baseURL())
	if address.Listen != b.listen {
		t.Errorf("the proxy moved to %s", address.Listen)
	}
}

func TestFirstReleasesWiringIsNeverGuessed(t *testing.T) {
	b := newProxyBox(t)
	b.wireAsFirstRelease(b.relay.URL, model.New(t).URL)
	for _, command := range []string{"install", "uninstall"} {
		contains(t, b.run("", command, "codex", "--yes"), "cannot tell which provider", "put the provider's own address back")
		if b.baseURL() != "http://"+b.listen+"/v1" {
			t.Errorf("%s wrote %s", command, b.baseURL())
		}
	}
}
