package daemon

import (
	"cmp"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/config"
)

// caVariable names a file of certificates that Codex trusts beside the system's.
const caVariable = "CODEX_CA_CERTIFICATE"

// A Network says how Codex reaches its servers.
type Network struct {
	// HTTPProxy and HTTPSProxy carry the requests to http:// and https:// addresses.
	HTTPProxy, HTTPSProxy string
	// Direct lists the hosts that are reached without those, in order and each once.
	Direct []string
	// CAFile is an absolute path, or "".
	CAFile string
}

// CodexNetwork returns the network of a Codex that is started from this process.
func CodexNetwork() Network {
	return readNetwork(readEnvFile(filepath.Join(config.CodexHome(), ".env")).get)
}

// readNetwork takes the variables in the order in which Codex does.
func readNetwork(get func(name string) string) Network {
	all := cmp.Or(get("ALL_PROXY"), get("all_proxy"))
	n := Network{
		HTTPProxy:  cmp.Or(get("HTTP_PROXY"), get("http_proxy"), all),
		HTTPSProxy: cmp.Or(get("HTTPS_PROXY"), get("https_proxy"), all),
	}
	for host := range strings.SplitSeq(cmp.Or(get("NO_PROXY"), get("no_proxy")), ",") {
		// To Codex, .example.com includes example.com. To Go it would not.
		host = strings.TrimPrefix(strings.TrimSpace(host), ".")
		if host != "" {
			n.Direct = append(n.Direct, host)
		}
	}
	slices.Sort(n.Direct)
	n.Direct = slices.Compact(n.Direct)
	if file := cmp.Or(get(caVariable), get("SSL_CERT_FILE")); file != "" {
		n.CAFile, _ = filepath.Abs(file)
	}
	return n
}

// Export sets the variables from which package http takes its proxies. That
// package reads them once, so call Export before the first request.
func (n Network) Export() {
	for name, value := range map[string]string{
		"HTTP_PROXY":  n.HTTPProxy,
		"HTTPS_PROXY": n.HTTPSProxy,
		"NO_PROXY":    strings.Join(n.Direct, ","),
	} {
		os.Unsetenv(strings.ToLower(name))
		os.Setenv(name, value)
	}
}

// diverts reports whether Codex would send its requests for listen to an HTTP
// proxy. It makes no exception for loopback, and a * in NO_PROXY covers only names.
func (n Network) diverts(listen string) bool {
	addr, _ := netip.ParseAddrPort(listen)
	covers := func(entry string) bool {
		block, _ := netip.ParsePrefix(entry)
		return entry == addr.Addr().String() || block.Contains(addr.Addr())
	}
	return n.HTTPProxy != "" && !slices.ContainsFunc(n.Direct, covers)
}
