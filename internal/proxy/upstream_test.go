package proxy

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kedge/state"
)

// Only addresses are worked out here. Nothing is sent.
func TestWhereARequestGoes(t *testing.T) {
	const listen = "127.0.0.1:8787"
	relay := func(base string) string {
		return fmt.Sprintf("\ufeffmodel_provider = 'r'\r\n[model_providers.r]\r\nbase_url = %q\r\n", base)
	}
	for name, test := range map[string]struct {
		chosen, codex, account, want string
		wiring                       state.Wiring
	}{
		"key":                  {want: "https://api.openai.com/v1/responses"},
		"ChatGPT":              {account: "1", want: "https://chatgpt.com/backend-api/codex/responses"},
		"relay":                {codex: relay("https://relay.example/api/"), account: "1", want: "https://relay.example/api/responses"},
		"built-in, redirected": {codex: "openai_base_url = 'https://relay.example/v1'", want: "https://relay.example/v1/responses"},
		"built-in, by hand":    {codex: "openai_base_url = 'http://localhost:8787/v1'", want: "https://api.openai.com/v1/responses"},
		"chosen":               {chosen: "https://mine.example/x?v=2", codex: "not TOML", want: "https://mine.example/x/responses?v=2"},
		"wired":                {wiring: state.Wiring{Listen: listen, Upstream: "https://old.example"}, want: "https://old.example/responses"},
		"wired elsewhere": {
			wiring: state.Wiring{Listen: "127.0.0.1:9", Upstream: "https://old.example"}, codex: relay("http://127.0.0.1:9/v1"),
			want: "https://old.example/responses",
		},
		"relay, by hand": {codex: relay("http://127.0.0.1:8787/v1"), want: "the proxy itself"},
		"relay, by hand and not the default": {
			codex: "model_providers.r.base_url = 'http://127.0.0.1:8787/v1'", want: "--upstream",
		},
		"itself":           {chosen: "http://localhost:8787", want: "the proxy itself"},
		"unknown provider": {codex: "model_provider = 'ollama'", want: "--upstream"},
		"unreadable":       {codex: "not TOML", want: "--upstream"},
		"no address":       {chosen: "relay.example/v1", want: "https://"},
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		if test.codex != "" && os.WriteFile(path, []byte(test.codex), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
		request := httptest.NewRequest(http.MethodPost, "/v1/responses", nil)
		request.Header.Set("Chatgpt-Account-Id", test.account)
		if upstream, err := Upstream(test.chosen, listen, test.wiring, path); err != nil {
			if !strings.Contains(err.Error(), test.want) || strings.HasSuffix(test.want, "/responses") {
				t.Errorf("%s: %v", name, err)
			}
		} else if got := target(upstream, request).String(); got != test.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}
