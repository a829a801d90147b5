package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"kedge/internal/confedit"
	"kedge/internal/proxy/daemon"
	"kedge/state"
)

// Only addresses are worked out here. Nothing is sent.
func TestFallback(t *testing.T) {
	relay := func(base string) string {
		return fmt.Sprintf("\ufeffmodel_provider = 'r'\r\n[model_providers.r]\r\nbase_url = %q\r\n", base)
	}
	for name, test := range map[string]struct{ chosen, codex, want, failure string }{
		"built-in":             {},
		"relay":                {codex: relay("https://relay.example/api/"), want: "https://relay.example/api/"},
		"built-in, redirected": {codex: "openai_base_url = 'https://relay.example/v1'", want: "https://relay.example/v1"},
		"built-in, by hand":    {codex: "openai_base_url = 'http://localhost:8787/v1'"},
		"chosen": {
			chosen: "https://mine.example/x",
			codex:  relay("https://relay.example"),
			want:   "https://mine.example/x",
		},
		"wired elsewhere":      {codex: relay("http://127.0.0.1:9/kedge-to/https/relay.example"), want: "https://relay.example"},
		"relay, by hand":       {codex: relay("http://127.0.0.1:8787/v1"), failure: "the proxy itself"},
		"a profile's, by hand": {codex: "model_providers.r.base_url = 'http://127.0.0.1:8787/v1'", failure: "--upstream"},
		"itself":               {chosen: "http://localhost:8787", failure: "the proxy itself"},
		"unknown provider":     {codex: "model_provider = 'ollama'", failure: "--upstream"},
		"no address":           {chosen: "relay.example/v1", failure: "https://"},
	} {
		codex, err := confedit.Parse(confedit.TOML{}, []byte(test.codex))
		if err != nil {
			t.Fatal(err)
		}
		got, err := Fallback(test.chosen, "127.0.0.1:8787", codex.Tree)
		if test.failure != "" && !strings.Contains(fmt.Sprint(err), test.failure) {
			t.Errorf("%s: %v", name, err)
		}
		if test.failure == "" && (err != nil || got.Upstream != test.want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

// wire allows an upstream, and returns the path of its address.
func (r *rig) wire(upstream string) string {
	address := daemon.Address{Listen: strings.TrimPrefix(r.url, "http://"), Upstream: upstream}
	r.check(r.store.UpdateWiring(func(w *state.Wiring) { w.Add(address.Route()) }))
	return strings.TrimPrefix(address.String(), r.url)
}

func TestOnlyAWiredUpstreamIsServed(t *testing.T) {
	r := newRig(t)
	r.fallback = nil
	r.restart()
	address := daemon.Address{Listen: strings.TrimPrefix(r.url, "http://"), Upstream: r.upstream.URL + "/secret-path/v1"}
	path := strings.TrimPrefix(address.String(), r.url)
	r.want(r.post(path+"/responses", "{}"), "400", "not wired to")
	r.want(r.post("/v1/responses", "{}"), "400", "names no upstream", "kedge install")
	if len(r.all()) > 0 {
		t.Fatal("a request was sent on")
	}

	r.wire(address.Upstream)
	r.want(r.post(path+"/responses?a=1", "{}", "X-Forwarded-For: mine"), "200")
	r.want(r.last().RequestURI+r.last().Header.Get("X-Forwarded-For"), "/secret-path/v1/responses?a=1mine")
	r.stop()
	if log, _ := os.ReadFile(LogFile(r.store)); strings.Contains(string(log), "secret-path") {
		t.Error("the log holds the upstream's path")
	}
}

func TestLoginInTheUpstreamsAddress(t *testing.T) {
	r := newRig(t)
	r.fallback.Upstream = strings.Replace(r.upstream.URL, "://", "://me:pass@", 1) + "/x?v=2"
	r.restart()
	r.post("/v1/responses?w=3", "{}")
	user, password, _ := r.last().BasicAuth()
	r.want(user+":"+password+r.last().RequestURI, "me:pass/x/responses?v=2&w=3")
	r.post("/v1/responses", "{}", "Authorization: Bearer key")
	r.want(r.last().Header.Get("Authorization"), "Bearer key")
}

func TestRedirectWithinTheUpstreamStaysInTheProxy(t *testing.T) {
	r := newRig(t)
	path := r.wire(r.upstream.URL)
	for location, want := range map[string]string{
		"/v2/responses":                  r.url + path + "/v2/responses",
		r.upstream.URL + "/v2/responses": r.url + path + "/v2/responses",
		"https://other.example/v1":       "https://other.example/v1",
	} {
		r.answer = func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", location)
			w.WriteHeader(http.StatusTemporaryRedirect)
		}
		answer := r.open(path+"/v1/responses", strings.NewReader("{}"))
		answer.Body.Close()
		if got := answer.Header.Get("Location"); got != want {
			t.Errorf("%s became %s", location, got)
		}
	}
}

func TestOtherWebSocketsPassThrough(t *testing.T) {
	r := newRig(t)
	r.answer = func(w http.ResponseWriter, _ *http.Request) {
		conn, stream, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		line, _ := stream.ReadString('\n')
		fmt.Fprint(conn, "heard ", line)
	}
	answer := r.open("/v1/realtime", nil, "Connection: Upgrade", "Upgrade: websocket")
	defer answer.Body.Close()
	r.want(answer.Status, "101")
	fmt.Fprintln(answer.Body.(io.Writer), "hello")
	line, _ := bufio.NewReader(answer.Body).ReadString('\n')
	r.want(line, "heard hello")
}

// A handlerTransport answers in memory, so that no request leaves the test.
type handlerTransport http.HandlerFunc

func (h handlerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, r)
	answer := recorder.Result()
	answer.Request = r
	return answer, nil
}

func TestOpenAIIsChosenByLoginAndWorkspace(t *testing.T) {
	r := newRig(t)
	r.transport = handlerTransport(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.URL.String() != accountsURL:
			fmt.Fprintf(w, "%s in [%s]", request.URL, request.Header.Get(regionHeader))
		case request.Header.Get("Authorization") == "expired":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			fmt.Fprint(w, `{"accounts":[
				{"id":"free","workspace_backend_origin":"NO_CONSTRAINT","account_routing_override":"NO_CONSTRAINT"},
				{"id":"tied","workspace_backend_origin":"https://us.example","account_routing_override":"us_cr"}]}`)
		}
	})
	r.restart()
	path := r.wire("") + "/responses"
	r.want(r.post(path, "{}"), "https://api.openai.com/v1/responses in []")
	r.want(r.post(path, "{}", accountHeader+": free"), "https://chatgpt.com/backend-api/codex/responses in []")
	r.want(r.post(path, "{}", accountHeader+": tied"), "https://us.example/backend-api/codex/responses in [us_cr]")
	r.want(r.post(r.wire(chatGPTBase)+"/responses", "{}", accountHeader+": tied"), "https://us.example/")
	r.want(r.post(r.wire("https://relay.example")+"/responses", "{}", accountHeader+": tied"),
		"https://relay.example/responses in []")
	r.want(r.post(path, "{}", accountHeader+": unlisted"), "502", "does not list it")
	r.want(r.post(path, "{}", accountHeader+": tied", "Authorization: expired"), "401")
	r.want(r.post(path, "{}", "X-OpenAI-Fedramp: true"), "400", "FedRAMP")
}
