package proxy

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"time"

	"kedge/internal/proxy/daemon"
	"kedge/internal/slim"
)

// NewTransport returns a transport that reaches servers as Codex does on that
// network. It changes the variables of this process, so call it once, at the start.
func NewTransport(network daemon.Network) http.RoundTripper {
	network.Export()
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // The client says what it accepts.
	transport.MaxIdleConnsPerHost = 32
	transport.WriteBufferSize = 64 << 10
	if certificates, err := os.ReadFile(network.CAFile); err == nil {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		roots.AppendCertsFromPEM(certificates)
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return transport
}

// A refusal is an error that the client gets with its own status. Any other is a 502.
type refusal struct {
	status int
	why    string
}

func (r refusal) Error() string { return r.why }

// forward sends a request to its upstream, and streams the answer back.
func (s *Server) forward(w http.ResponseWriter, r *http.Request) {
	e := &exchange{began: time.Now(), settings: s.Settings()}
	defer e.write(s.log, r) // A broken stream aborts the handler with a panic.
	fail := func(err error) {
		e.err = err
		e.status = http.StatusBadGateway
		if refused, ok := errors.AsType[refusal](err); ok {
			e.status = refused.status
		}
		refuse(w, r, e.status, err.Error())
	}

	to, err := s.destinationOf(r)
	if err != nil {
		fail(err)
		return
	}
	var body *outgoingBody
	if api, ok := apiOf(r); ok {
		body, err = s.rewriteBody(r, api, e)
		if err != nil {
			fail(err)
			return
		}
	}
	e.added = time.Since(e.began)

	reverse := &httputil.ReverseProxy{
		Transport:     s.Transport,
		FlushInterval: -1,
		ErrorLog:      s.httpLog(),
		Rewrite: func(p *httputil.ProxyRequest) {
			to.address(p)
			if body != nil {
				body.attach(p.Out)
			}
			if e.saved() > 0 {
				p.Out.Header.Set("Accept-Encoding", "identity") // The usage has to be read.
			}
		},
		ModifyResponse: func(answer *http.Response) error {
			e.status = answer.StatusCode
			e.answered = time.Since(e.began)
			keepRedirect(answer, r, s.listen)
			return restoreUsage(answer, e.saved(), e.result.After)
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			fail(fmt.Errorf("no answer from the upstream: %w", err))
		},
	}
	reverse.ServeHTTP(w, r)
}

// apiOf reports whether a request carries a history, and in which format.
func apiOf(r *http.Request) (api slim.API, ok bool) {
	if r.Method != http.MethodPost || r.ContentLength == 0 {
		return "", false
	}
	switch {
	case hasEndpoint(r, "/responses"):
		return slim.Responses, true
	case hasEndpoint(r, "/chat/completions"):
		return slim.Chat, true
	}
	return "", false
}

// keepRedirect makes a redirect within the upstream lead through the proxy again.
// The client then keeps its key for it, and drops the key for any other host, just
// as it would without the proxy.
func keepRedirect(answer *http.Response, asked *http.Request, listen string) {
	origin, _, named := daemon.CutOrigin(asked.URL.EscapedPath())
	location, err := answer.Location()
	if err != nil || !named {
		return
	}
	next := daemon.Address{Listen: listen, Upstream: location.String()}
	if next.Origin() == origin {
		answer.Header.Set("Location", next.String())
	} else {
		answer.Header.Set("Location", location.String())
	}
}

// A destination is where one request goes.
type destination struct {
	url *url.URL
	// region is the ChatGPT workspace's routing header, or "".
	region string
}

// address points an outgoing request at the destination.
func (d destination) address(p *httputil.ProxyRequest) {
	p.Out.URL = d.url
	p.Out.Host = ""
	// ReverseProxy drops these, but here they can only be the user's own.
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values := p.In.Header[name]; values != nil {
			p.Out.Header[name] = values
		}
	}
	if user := d.url.User; user != nil && p.Out.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		p.Out.SetBasicAuth(user.Username(), password)
	}
	if d.region != "" {
		p.Out.Header.Set(regionHeader, d.region)
	}
}
