package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"kedge/state"
)

// A ChatGPT workspace can be tied to a region. Codex asks ChatGPT about that, and
// then sends its requests to the workspace's host with a routing header. It does
// neither for an address of the proxy, so the proxy does both in its place.
const (
	accountsURL  = "https://chatgpt.com/backend-api/wham/accounts/check"
	regionHeader = "X-Openai-Account-Routing-Override"
	noConstraint = "NO_CONSTRAINT"
)

// A workspace is how one ChatGPT account is routed. An empty field changes nothing.
type workspace struct{ host, region string }

// inWorkspace moves a request for ChatGPT to its workspace. Like Codex, it sends
// nothing until it knows where that is.
func (s *Server) inWorkspace(r *http.Request, u *url.URL) (destination, error) {
	login := state.Hash(r.Header.Get(accountHeader) + "\x00" + r.Header.Get("Authorization"))
	known, ok := s.workspaces.Load(login)
	if !ok {
		found, err := s.findWorkspace(r)
		if err != nil {
			return destination{}, fmt.Errorf("cannot learn where your ChatGPT workspace is: %w", err)
		}
		s.workspaces.Store(login, found)
		known = found
	}
	w := known.(workspace)
	if w.host != "" {
		u.Host = w.host
	}
	return destination{url: u, region: w.region}, nil
}

// findWorkspace asks ChatGPT, with the login of the client's request.
func (s *Server) findWorkspace(r *http.Request) (workspace, error) {
	ctx, cancel := context.WithTimeout(r.Context(), 15*time.Second)
	defer cancel()
	question, err := http.NewRequestWithContext(ctx, http.MethodGet, accountsURL, nil)
	if err != nil {
		return workspace{}, err
	}
	for _, name := range []string{"Authorization", accountHeader, "User-Agent"} {
		question.Header.Set(name, r.Header.Get(name))
	}
	answer, err := s.Transport.RoundTrip(question)
	if err != nil {
		return workspace{}, err
	}
	defer answer.Body.Close()
	if answer.StatusCode == http.StatusUnauthorized {
		return workspace{}, refusal{answer.StatusCode, "the login was refused"} // On a 401 Codex renews it.
	}
	if answer.StatusCode != http.StatusOK {
		return workspace{}, fmt.Errorf("ChatGPT answered %s", answer.Status)
	}
	accounts, err := io.ReadAll(io.LimitReader(answer.Body, maxBody))
	if err != nil {
		return workspace{}, err
	}
	for _, account := range gjson.GetBytes(accounts, "accounts").Array() {
		if account.Get("id").Str == r.Header.Get(accountHeader) {
			return readWorkspace(account)
		}
	}
	return workspace{}, errors.New("ChatGPT does not list it")
}

func readWorkspace(account gjson.Result) (workspace, error) {
	var w workspace
	if origin := account.Get("workspace_backend_origin").Str; origin != noConstraint {
		u, err := url.Parse(origin)
		if err != nil || u.Scheme != "https" || u.Host == "" {
			return w, errors.New("ChatGPT gives no https:// address for it")
		}
		w.host = u.Host
	}
	if region := account.Get("account_routing_override").Str; region != noConstraint {
		w.region = region
	}
	return w, nil
}
