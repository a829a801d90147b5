package install

import (
	"bytes"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
)

// Codex hands even a request for loopback to the user's HTTP proxy, key and all.
// A line in its .env file prevents that. It comes last, and adds to the NO_PROXY
// that Codex has by then from its environment or from earlier lines.
const (
	exemptionFormat = `NO_PROXY="${NO_PROXY},${no_proxy},%s" ` + exemptionMark
	exemptionMark   = "# for kedge's proxy"
)

func (t codexTarget) envFile() string { return filepath.Join(t.dir, ".env") }

// exemptFromHTTPProxy plans to make Codex reach listen directly.
func (p *Plan) exemptFromHTTPProxy(listen string) {
	file, ok := p.load(newCodex().envFile())
	if !ok {
		return
	}
	if bytes.IndexByte(file.before, 0) >= 0 {
		p.refuse(Problem{file.Path + " is not UTF-8, so Codex cannot read it", "save it as UTF-8"})
		return
	}
	host := netip.MustParseAddrPort(listen).Addr().String()
	file.after = []byte(appendLine(withoutExemption(string(file.before)), fmt.Sprintf(exemptionFormat, host)))
	file.Edits = []string{"+ NO_PROXY: also " + host + ", so that your key never goes to an HTTP proxy in clear"}
}

// removeHTTPProxyExemption plans to undo exemptFromHTTPProxy.
func (p *Plan) removeHTTPProxyExemption() {
	if info, err := os.Stat(newCodex().envFile()); err != nil || !info.Mode().IsRegular() {
		return
	}
	file, ok := p.load(newCodex().envFile())
	if !ok || !bytes.Contains(file.before, []byte(exemptionMark)) {
		return
	}
	file.after = []byte(withoutExemption(string(file.before)))
	file.Edits = []string{"- the line for kedge's proxy"}
	if len(file.after) == 0 && p.receipt.Files[file.real].Original == "" {
		file.after = nil
	}
}

// appendLine ends the new line as the text's last one ends, so that withoutExemption
// gives the same bytes back.
func appendLine(text, line string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text == "" || strings.HasSuffix(text, "\n") {
		return text + line + newline
	}
	return text + newline + line
}

func withoutExemption(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.Contains(line, exemptionMark) {
			kept.WriteString(line)
		}
	}
	if strings.HasSuffix(text, exemptionMark) {
		return strings.TrimSuffix(strings.TrimSuffix(kept.String(), "\n"), "\r")
	}
	return kept.String()
}
