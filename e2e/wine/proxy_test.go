//go:build wine && windows

package wine

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

// fetch returns the body at an address, or "" if nothing answers there.
func fetch(address string) string {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	answer, err := client.Get(address)
	if err != nil {
		return ""
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body)
	return string(body)
}

func TestProxyIsKeptReplacedAndEnded(t *testing.T) {
	b := newBox(t)
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "relay got ", r.URL)
	}))
	defer relay.Close()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	proxy := "http://" + free.Addr().String()
	pid := func() int { return int(gjson.Get(fetch(proxy+"/health"), "pid").Int()) }

	settings := fmt.Sprintf("openai_base_url = \"%s/v1\"\r\n", relay.URL)
	settingsFile := b.write(`.codex\config.toml`, settings)
	b.env = append(b.env, "KEDGE_PROXY_LISTEN="+free.Addr().String())
	b.run("", "install", "codex", "--proxy", "--yes")
	first := pid()
	running, err := os.FindProcess(first)
	check(t, err)
	check(t, running.Kill())
	eventually(t, "the proxy is back", func() bool { return pid() != 0 && pid() != first })

	// This binary is not the installed one, so its hook replaces the proxy.
	second := pid()
	b.run(b.prompt("hello"), "hook", "--host", "codex")
	if pid() == second {
		t.Error("the proxy was not replaced")
	}
	contains(t, fetch(proxy+"/kedge-to/http/"+relay.Listener.Addr().String()+"/v1/models"), "relay got /v1/models")

	b.run("", "uninstall", "codex", "--yes")
	eventually(t, "the proxy has ended", func() bool { return pid() == 0 })
	if data, _ := os.ReadFile(settingsFile); string(data) != settings {
		t.Errorf("Codex's settings are now %q", data)
	}
	// The keeper ends a moment later, and until then Windows keeps its working folder.
	eventually(t, "the store can be removed", func() bool { return os.RemoveAll(filepath.Join(b.home, "AppData")) == nil })
}
