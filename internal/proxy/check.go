package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/proxy/daemon"
)

// Check asks for the list of models through the proxy at a base URL of Codex's,
// without any key. It returns the upstream's status, which is usually a 401.
// It fails if the request does not get that far.
func Check(ctx context.Context, baseURL string) (status string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	models := strings.TrimRight(daemon.WithoutLogin(baseURL), "/") + "/models"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, models, nil)
	if err != nil {
		return "", errors.New("its address is not valid") // The error would show the address.
	}
	direct := &http.Transport{DisableKeepAlives: true}
	answer, err := direct.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer answer.Body.Close()

	body, _ := io.ReadAll(io.LimitReader(answer.Body, 64<<10))
	if failure := gjson.GetBytes(body, "error"); failure.Get("type").Str == refusalType {
		return "", errors.New(failure.Get("message").Str)
	}
	switch answer.StatusCode {
	case http.StatusProxyAuthRequired, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return "", fmt.Errorf("a server on the way answered %s", answer.Status)
	}
	return answer.Status, nil
}
