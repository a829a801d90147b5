package proxy

import (
	"fmt"
	"strings"
	"testing"

	"kedge/internal/proxy/daemon"
	"kedge/state"
)

func TestProbeKnowsOnlyThisStoresProxy(t *testing.T) {
	r := newRig(t)
	listen := strings.TrimPrefix(r.url, "http://")
	holds := func(store *state.Store, listen string, want daemon.Holder) {
		t.Helper()
		if got, err := daemon.Probe(store, listen); got != want || err != nil {
			t.Errorf("%s: got %v, %v, want %v", listen, got, err, want)
		}
	}
	holds(r.store, listen, daemon.Kedge)
	holds(r.store, strings.Replace(listen, "127.0.0.1", "localhost", 1), daemon.Kedge)
	holds(state.Open(t.TempDir()), listen, daemon.Stranger) // although its /health is the real one
	holds(r.store, r.upstream.Listener.Addr().String(), daemon.Stranger)
	_, err := daemon.Listen(r.store, listen)
	r.want(fmt.Sprint(err), "already running")
	r.stop()
	holds(r.store, listen, daemon.Nobody)
}

func TestOnlyLoopbackIsAnAddress(t *testing.T) {
	for _, listen := range []string{":8787", "0.0.0.0:8787", "[::]:8787", "192.0.2.1:8787", "site.example:8787", "notlocalhost:1", "8787", ""} {
		if _, err := daemon.Loopback(listen); err == nil {
			t.Errorf("%q was taken", listen)
		}
	}
}
