package daemon

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"kedge/internal/provider"
	"kedge/state/statetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAddressNamesItsUpstream(t *testing.T) {
	for upstream, want := range map[string]struct{ address, origin string }{
		"":                      {"http://127.0.0.1:1/kedge-to/openai/v1", ""},
		"https://relay.example": {"http://127.0.0.1:1/kedge-to/https/relay.example", "https://relay.example"},
		"HTTPS://Relay.example:8443/a%2Fb/": {
			"http://127.0.0.1:1/kedge-to/HTTPS/Relay.example:8443/a%2Fb/", "https://relay.example:8443",
		},
		"http://me:p@ß^@[::1]:9/v1?to=a@b/c": {"http://me:p@ß^@127.0.0.1:1/kedge-to/http/[::1]:9/v1?to=a@b/c", "http://[::1]:9"},
		"https://中转.example/v1":              {"http://127.0.0.1:1/kedge-to/https/中转.example/v1", "https://中转.example"},
	} {
		address := Address{Listen: "127.0.0.1:1", Upstream: upstream}
		if address.String() != want.address || address.Origin() != want.origin {
			t.Errorf("%s became %s, to %s", upstream, address, address.Origin())
		}
		if parsed, ok := ParseAddress(want.address); !ok || parsed != address {
			t.Errorf("%s was read as %#v", want.address, parsed)
		}
		request, err := url.Parse(WithoutLogin(want.address) + "/responses")
		check(t, err)
		if origin, _, found := CutOrigin(request.EscapedPath()); !found || origin != want.origin {
			t.Errorf("%s leads to %q", request, origin)
		}
	}
}

func TestOtherURLsAreNoAddress(t *testing.T) {
	for _, baseURL := range []string{
		"", "http://127.0.0.1:8787/v1", "http://relay.example:1/kedge-to/openai/v1", "https://127.0.0.1:1/kedge-to/openai/v1",
		"http://127.0.0.1:1/kedge-to/", "http://127.0.0.1:1/kedge-to/ftp/relay.example", "http://127.0.0.1:1/kedge-to/https/",
	} {
		if _, ok := ParseAddress(baseURL); ok {
			t.Errorf("%q was taken", baseURL)
		}
	}
}

func TestOnlyLoopbackIsListenedOn(t *testing.T) {
	for _, listen := range []string{
		":8787", "0.0.0.0:8787", "[::]:8787", "192.0.2.1:8787", "site.example:8787", "notlocalhost:1", "8787", "",
	} {
		if _, err := Loopback(listen); err == nil {
			t.Errorf("%q was taken", listen)
		}
	}
}

func TestProbeKnowsOnlyThisStoresProxy(t *testing.T) {
	store := statetest.New(t)
	own, err := Listen(store, "localhost:0", ByHand)
	check(t, err)
	other, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer other.Close()

	listen := own.Addr().String()
	if Probe(store, listen) != Kedge {
		t.Error("the proxy is not known")
	}
	if Probe(statetest.New(t), listen) != Stranger || Probe(store, other.Addr().String()) != Stranger {
		t.Error("a stranger passed for the proxy")
	}
	if _, err := Listen(store, listen, ByHand); err == nil || !strings.Contains(err.Error(), "already running") {
		t.Errorf("a second proxy got: %v", err)
	}
	check(t, own.Close())
	if Probe(store, listen) == Kedge {
		t.Error("the lock outlived the port")
	}
}

func TestNetworkIsReadAsCodexReadsIt(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", caVariable} {
		t.Setenv(name, "")
		t.Setenv(strings.ToLower(name), "")
	}
	home := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	t.Setenv("all_proxy", "socks5://all.example:1")
	t.Setenv("HTTPS_PROXY", "http://shell.example:1")
	t.Setenv("NO_PROXY", " .corp.example,b.example")
	check(t, os.WriteFile(filepath.Join(home, ".env"), []byte(strings.Join([]string{
		"# HTTP_PROXY=http://comment.example",
		"PORT = 7 # of the office",
		`export HTTPS_PROXY="http://me:pa\$s@file.example:${PORT}"`,
		"CODEX_CA_CERTIFICATE='ignored.pem'",
		`NO_PROXY="${NO_PROXY},${UNSET_BY_ANYONE},b.example,127.0.0.1" # a comment`,
	}, "\r\n")), 0o600))

	want := Network{
		HTTPProxy:  "socks5://all.example:1",
		HTTPSProxy: "http://me:pa$s@file.example:7",
		Direct:     []string{"127.0.0.1", "b.example", "corp.example"},
	}
	if got := CodexNetwork(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestLoopbackIsDivertedUnlessListed(t *testing.T) {
	for direct, want := range map[string]bool{"": true, "localhost": true, "*": true, "127.0.0.1": false, "127.0.0.0/8": false} {
		network := Network{HTTPProxy: "http://office.example", Direct: []string{direct}}
		if network.diverts("127.0.0.1:8787") != want {
			t.Errorf("with NO_PROXY=%s: %v", direct, !want)
		}
	}
}

func TestObstacles(t *testing.T) {
	const relay = "model_provider = 'r'\n[model_providers.r]\nbase_url = 'https://relay.example/v1'\n"
	for settings, want := range map[string]string{
		"":    "",
		relay: "",
		"chatgpt_base_url = 'https://chatgpt.com/backend-api/'": "",
		"chatgpt_base_url = 'https://mine.example'\n" + relay:   "",

		"chatgpt_base_url = 'https://mine.example'":     "chatgpt_base_url",
		"model_provider = 'ollama'":                     "no base_url",
		"openai_base_url = 'relay.example'":             "https://",
		relay + "aws.region = 'x'":                      "signs",
		relay + "http_headers.host = 'inner.example'":   "header host",
		relay + "[features]\nrespect_system_proxy=true": "system's proxy",
	} {
		tree, err := parseSettings([]byte(settings))
		check(t, err)
		inUse := provider.Default(tree)
		err = Obstacle(tree, inUse, inUse.BaseURL)
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
