//go:build hosts && linux

package hosts

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"kedge/e2e/internal/model"
	"kedge/state"
	"kedge/state/statetest"
)

const stubMark = "[kedge cut this output"

func (b *box) store() *state.Store { return statetest.Open(b.t, b.Path("~/.local/state/kedge")) }

// installProxy wires the box's Codex as a user does, and returns the proxy's
// address. It takes a port of its own, since tests share one network.
func (b *box) installProxy(port int) string {
	b.Write("~/.config/kedge/config.toml", fmt.Sprintf("proxy.listen = '127.0.0.1:%d'", port))
	b.Run("kedge", "install", "codex", "--proxy", "--trust", "--yes")
	wiring, err := b.store().Wiring()
	check(b.t, err)
	listen := wiring.Routes[0].Listen
	b.t.Cleanup(func() { b.stopProxy(listen) })
	return listen
}

// proxyPID returns the process id of the proxy, or 0 if none answers.
func proxyPID(listen string) int {
	answer, err := http.Get("http://" + listen + "/health")
	if err != nil {
		return 0
	}
	defer answer.Body.Close()
	health, _ := io.ReadAll(answer.Body)
	return int(gjson.GetBytes(health, "pid").Int())
}

// stopProxy ends the proxy and its keeper, as a reboot does.
func (b *box) stopProxy(listen string) {
	running := proxyPID(listen)
	b.store().PortLock(listen).SetHolder("")
	eventually(b.t, "the proxy's end", func() bool { return running == 0 || proxyPID(listen) != running })
}

// buildTurn is a turn that runs one command with 3,000 tokens of output.
func buildTurn(c codex, chat *codexChat, turn int) {
	c.Model.Script(codexRuns(fmt.Sprintf("echo first-of-$((%d)).; seq %d 2300; echo built", turn, turn)), model.Say("Done."))
	chat.Say("go on")
}

func TestProxyCarriesALongConversation(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	listen := b.installProxy(8810)
	server := b.Codex.Model
	chat := b.Codex.Chat()
	chat.Say(opening)
	for turn := 1; turn <= 22; turn++ {
		buildTurn(b.Codex, chat, turn)
	}
	slimmed := server.Last()
	stub := regexp.MustCompile(`exit 0; recall (\w+)]\nbuilt`).FindStringSubmatch(slimmed.History())
	if stub == nil {
		t.Fatalf("there is no stub:\n%s", tail(b.Read("~/.local/state/kedge/proxy/proxy.log")))
	}
	wantCount(t, slimmed.History(), "first-of-1.", 0)
	wantCount(t, slimmed.History(), anchorTag, 3) // the hooks' first one and two repeats, and none from the proxy

	// The next prompt's hook brings back a proxy that has ended, and the stubs with it.
	b.stopProxy(listen)
	server.Script(codexCalls("recall", model.Args{"id": stub[1]}))
	chat.Say("What did the first build print?")
	want(t, server.Last().News(), "first-of-1.")
	want(t, server.Last().History(), stub[0])

	// The model reports a small history. Codex is told of the whole, and so compacts.
	const limit = 244_800 // 90% of the model's window
	server.Script(model.Reply{Text: "Done.", Tokens: limit - 5000})
	chat.Say("Anything else?")
	b.stopProxy(listen)
	chat.Say("Then go on")
	for turn := 23; turn <= 25; turn++ {
		buildTurn(b.Codex, chat, turn)
	}
	compactions := server.Requests(func(r model.Request) bool {
		return gjson.Get(r.Header.Get("X-Codex-Turn-Metadata"), "request_kind").Str == "compaction"
	})
	if len(compactions) != 1 {
		t.Fatalf("%d compactions", len(compactions))
	}
	wantCount(t, compactions[0].History(), stubMark, 0)
	want(t, compactions[0].History(), "first-of-2.", "first-of-22.")
	want(t, newestAnchor(server.Last()), pinnedRule)
	want(t, b.Run("kedge", "status"), "Proxy, 1 thread", "% less")

	// The thread goes on once the proxy is removed.
	chat.Close()
	b.Run("kedge", "uninstall", "codex", "--yes")
	b.Codex.Exec("resume", chat.Thread, "Go on alone")
	want(t, server.Last().History(), "first-of-23.", "Go on alone")
}

// With a ChatGPT login Codex tries a WebSocket first, and compresses its requests.
func TestProxyServesAChatGPTLogin(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	upstream := httptest.NewServer(decompressing(b.Codex.Model))
	defer upstream.Close()
	token := b.loginToChatGPT()
	b.Write("~/.codex/config.toml",
		strings.ReplaceAll("openai_base_url = 'URL/v1'\nchatgpt_base_url = 'URL'\n[analytics]\nenabled = false\n", "URL", upstream.URL))
	b.stopProxy(b.installProxy(8820))

	chat := b.Codex.Chat()
	for turn := 1; turn <= 22; turn++ {
		buildTurn(b.Codex, chat, turn)
	}
	last := b.Codex.Model.Last()
	want(t, fmt.Sprint(last.Header), "Content-Encoding:[zstd]", "Chatgpt-Account-Id:[dummy]", token)
	want(t, last.History(), stubMark)
}

// loginToChatGPT gives the box's Codex a made-up login.
func (b *box) loginToChatGPT() (token string) {
	claims := `{"exp":4102444800,"https://api.openai.com/auth":{"chatgpt_plan_type":"plus","chatgpt_account_id":"dummy"}}`
	token = "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".dummy"
	b.WriteJSON("~/.codex/auth.json", object{
		"auth_mode": "chatgpt", "last_refresh": "2100-01-01T00:00:00Z",
		"tokens": object{"id_token": token, "access_token": token, "refresh_token": "dummy", "account_id": "dummy"},
	})
	return token
}

// decompressing lets a server take the requests of a ChatGPT login.
func decompressing(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := zstd.NewReader(r.Body, zstd.WithDecoderConcurrency(1))
		r.Body = body.IOReadCloser()
		server.ServeHTTP(w, r)
	})
}
