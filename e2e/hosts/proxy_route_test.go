//go:build hosts && linux

package hosts

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"kedge/e2e/internal/model"
)

const codexSettings = "~/.codex/config.toml"

// useRelay does what a provider switcher does: it changes the address and key of
// the one provider, whatever they were.
func (b *box) useRelay(baseURL, key string) {
	var lines []string
	for line := range strings.Lines(b.Read(codexSettings)) {
		switch name, _, _ := strings.Cut(line, " ="); name {
		case "base_url":
			line = fmt.Sprintf("base_url = %q\n", baseURL)
		case "experimental_bearer_token":
			line = fmt.Sprintf("experimental_bearer_token = %q\n", key)
		}
		lines = append(lines, line)
	}
	b.Write(codexSettings, strings.Join(lines, ""))
}

func TestEachRelaySeesOnlyItsOwnKey(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	relays := map[string]*model.Server{"key-A": model.New(t), "key-B": model.New(t)}
	reaches := func(key, prompt string) {
		t.Helper()
		b.Codex.Exec(prompt)
		want(t, relays[key].Last().History(), prompt)
	}

	b.useRelay(relays["key-A"].URL+"/v1", "key-A")
	b.installProxy(8830)
	reaches("key-A", "wired to A")
	savedA := b.Read(codexSettings)
	running := b.Codex.Chat()
	running.Say("A is open")

	b.useRelay(relays["key-B"].URL+"/v1", "key-B")
	reaches("key-B", "switched to B")
	b.installProxy(8830)
	reaches("key-B", "rewired to B")
	running.Say("A is still open")
	want(t, relays["key-A"].Last().History(), "A is still open")
	running.Close()
	savedB := b.Read(codexSettings)

	b.Write(codexSettings, savedA)
	reaches("key-A", "back to A")
	wantCount(t, b.Read("~/.local/state/kedge/proxy/proxy.log"), `"path":"/responses","status":200`, 5)
	b.Run("kedge", "uninstall", "codex", "--proxy", "--yes")
	want(t, b.Read(codexSettings), relays["key-A"].URL+"/v1")
	reaches("key-A", "A without the proxy")

	b.Write(codexSettings, savedB)
	reaches("key-B", "a copy that outlived the proxy")
	b.Run("rm", "-r", b.store().Dir)
	b.Run("kedge", "uninstall", "codex", "--yes")
	want(t, b.Read(codexSettings), relays["key-B"].URL+"/v1")
	reaches("key-B", "B without kedge")

	for key, relay := range relays {
		for _, request := range relay.Requests() {
			if got := request.Header.Get("Authorization"); got != "Bearer "+key {
				t.Errorf("the relay of %s got %q", key, got)
			}
		}
	}
}

func TestProxyThatDiesInATurnComesBack(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	listen := b.installProxy(8840)
	never := make(chan struct{})
	b.Codex.Model.Script(model.Reply{Text: "lost", Hold: never})
	codex := b.Command("codex", "exec", "work")
	check(t, codex.Start())
	eventually(t, "the request", func() bool { return len(b.Codex.Model.Requests()) == 1 })
	pid := proxyPID(listen)
	if pid == 0 {
		t.Fatal("no proxy is running")
	}
	check(t, syscall.Kill(pid, syscall.SIGKILL))
	check(t, codex.Wait())
}

func TestProxyStartsWithoutHooks(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.stopProxy(b.installProxy(8845))
	b.Codex.Exec("--disable", "hooks", "rule: answer in French")
	want(t, newestAnchor(b.Codex.Model.Last()), "answer in French")
}

func TestOnlyTheProxysOwnProviderIsStoppedByAStranger(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	direct := model.New(t)
	b.Append(codexSettings, fmt.Sprintf("[model_providers.direct]\nname = 'direct'\nbase_url = '%s/v1'\n", direct.URL))
	listen := b.installProxy(8850)
	b.stopProxy(listen)
	stranger := model.New(t)
	listener, err := net.Listen("tcp", listen)
	check(t, err)
	defer listener.Close()
	go func() { _ = http.Serve(listener, stranger) }()

	b.Codex.Exec("through the proxy")
	b.Codex.Exec("-c", "model_provider=direct", "around it")
	want(t, direct.Last().History(), "around it")
	if n := len(stranger.Requests()); n > 0 {
		t.Errorf("the stranger got %d requests", n)
	}
}

// An office is an HTTP proxy behind which one handler answers for every name,
// with a certificate of the office's own. It makes no connection to anything else.
type office struct {
	URL    string
	CAFile string

	mu   sync.Mutex
	seen []string // the method and host of each request that reached it in clear
}

func newOffice(b *box, inside http.Handler, names ...string) *office {
	o := &office{CAFile: b.Path("~/office.pem")}
	secure := httptest.NewUnstartedServer(inside)
	certificate, authority := issue(b.t, names)
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	secure.StartTLS()
	b.t.Cleanup(secure.Close)
	b.Write(o.CAFile, authority)

	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.mu.Lock()
		o.seen = append(o.seen, r.Method+" "+r.Host)
		o.mu.Unlock()
		if r.Method == http.MethodConnect {
			tunnel(w, secure.Listener.Addr().String())
		} else {
			http.NotFound(w, r)
		}
	}))
	b.t.Cleanup(gate.Close)
	o.URL = gate.URL
	return o
}

func (o *office) Seen() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.Join(o.seen, "\n")
}

func tunnel(w http.ResponseWriter, to string) {
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	server, err := net.Dial("tcp", to)
	if err != nil {
		return
	}
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// issue makes a certificate for some names, and returns it with its authority's PEM.
func issue(t testing.TB, names []string) (tls.Certificate, string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	sign := func(template, parent *x509.Certificate) []byte {
		template.SerialNumber = big.NewInt(1)
		template.NotBefore = time.Now().Add(-time.Hour)
		template.NotAfter = time.Now().Add(time.Hour)
		der, err := x509.CreateCertificate(rand.Reader, template, parent, &key.PublicKey, key)
		check(t, err)
		return der
	}
	root := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "office"},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sign(root, root)})
	leaf := sign(&x509.Certificate{Subject: pkix.Name{CommonName: names[0]}, DNSNames: names}, root)
	return tls.Certificate{Certificate: [][]byte{leaf}, PrivateKey: key}, string(authority)
}

func TestProxyReachesItsUpstreamAsCodexWould(t *testing.T) {
	for i, variable := range []string{"ALL_PROXY", "http_proxy https_proxy", "in .env"} {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			b := newBox(t)
			o := newOffice(b, b.Codex.Model, "relay.test")
			b.Write(codexSettings, strings.NewReplacer(
				b.Codex.Model.URL, "https://me:secret@relay.test",
				"experimental_bearer_token", "# experimental_bearer_token",
			).Replace(b.Read(codexSettings)))

			// Only Codex has these variables. The terminal that installs kedge does not.
			terminal := slices.Clone(b.Env)
			b.Env = append(b.Env, "CODEX_CA_CERTIFICATE="+o.CAFile, "no_proxy=mine.test")
			if variable == "in .env" {
				b.Write("~/.codex/.env", fmt.Sprintf("export HTTP_PROXY=%s\nHTTPS_PROXY=\"${HTTP_PROXY}\"", o.URL))
			} else {
				for name := range strings.FieldsSeq(variable) {
					b.Env = append(b.Env, name+"="+o.URL)
				}
			}
			b.Codex.Exec("alone")
			login := b.Codex.Model.Last().Header.Get("Authorization")
			want(t, login, "Basic ")

			withNetwork := b.Env
			b.Env = terminal
			listen := b.installProxy(8860 + 10*i)
			b.Env = withNetwork
			b.Codex.Model.Script(codexRuns("echo $NO_PROXY"))
			b.Codex.Exec("--sandbox", "danger-full-access", "through the proxy")
			want(t, b.Codex.Model.Last().History(), "through the proxy", "mine.test,127.0.0.1")
			want(t, b.Codex.Model.Last().Header.Get("Authorization"), login)
			want(t, b.Run("kedge", "doctor"), "reached the provider")
			wantCount(t, o.Seen(), listen, 0)
		})
	}
}

func TestProxyFollowsAWorkspacesRegion(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	o := newOffice(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host+r.URL.Path == "chatgpt.com/backend-api/wham/accounts/check" {
			fmt.Fprint(w,
				`{"accounts":[{"id":"dummy","workspace_backend_origin":"https://us.chatgpt.com","account_routing_override":"us"}]}`)
			return
		}
		r.Header.Set("Asked", r.Host+r.URL.Path+" "+r.Header.Get("X-Openai-Account-Routing-Override"))
		decompressing(b.Codex.Model).ServeHTTP(w, r)
	}), "chatgpt.com", "us.chatgpt.com")
	b.loginToChatGPT()
	b.Write(codexSettings, "[analytics]\nenabled = false\n")
	b.Env = append(b.Env, "ALL_PROXY="+o.URL, "CODEX_CA_CERTIFICATE="+o.CAFile)

	const regional = "us.chatgpt.com/backend-api/codex/responses us"
	b.Codex.Exec("alone")
	want(t, b.Codex.Model.Last().Header.Get("Asked"), regional)
	listen := b.installProxy(8890)
	b.Codex.Exec("through the proxy")
	want(t, b.Codex.Model.Last().History(), "through the proxy")
	want(t, b.Codex.Model.Last().Header.Get("Asked"), regional)
	wantCount(t, o.Seen(), listen, 0) // Its WebSocket stays away from the HTTP proxy too.
}
