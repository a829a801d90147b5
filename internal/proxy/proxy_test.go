package proxy

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestRequestAndAnswerPassThrough(t *testing.T) {
	r := newRig(t)
	r.answer = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3")
		http.Error(w, "slow down", http.StatusTooManyRequests)
	}
	for path, want := range map[string]string{
		"/v1/responses?api-version=1;2": "/base/responses?api-version=1;2",
		"/v1/files/a%2Fb":               "/base/files/a%2Fb",
		"/v1beta/models":                "/base/v1beta/models",
	} {
		answer := r.open(path, strings.NewReader(`{"input": [oops`), "Authorization: Bearer key", "Accept-Encoding: zstd,gzip")
		answer.Body.Close()
		got := r.last()
		r.want(fmt.Sprint(answer.StatusCode, answer.Header), "429", "Retry-After:[3]")
		r.want(fmt.Sprint(got.Header), "Bearer key", "zstd,gzip")
		if got.RequestURI != want || got.body != `{"input": [oops` || "http://"+got.Host != r.upstream.URL {
			t.Errorf("%s arrived as %s%s with %q", path, got.Host, got.RequestURI, got.body)
		}
	}
	if len(r.all()) != 3 {
		t.Errorf("%d requests were sent", len(r.all()))
	}
	r.upstream.Close()
	r.want(r.post("/v1/responses", "{}"), "502", "no answer from the upstream")
}

func TestWhatNeverReachesTheUpstream(t *testing.T) {
	r := newRig(t)
	r.want(r.post("/health", ""), `200 {"status":"ok"`)
	r.want(r.post("/v1/responses", "", "Connection: Upgrade", "Upgrade: WebSocket"), "426")
	for _, header := range []string{
		"Host: site.example", "Host: 127.0.0.1.site.example", "Origin: https://site.example", "Origin: null",
	} {
		r.want(r.post("/v1/responses", "{}", header), "403")
	}
	if len(r.all()) > 0 {
		t.Errorf("%s was sent on", r.last().RequestURI)
	}
	r.want(r.post("/v1/responses", "{}", "Host: LocalHost:1", "Origin: http://[::1]:3000"), "200")
}

func TestAnswerStreamsAndCancellationPasses(t *testing.T) {
	for _, history := range [][]object{turns(1), turns(9)} { // without and with a usage to restore
		r := newRig(t)
		cancelled := make(chan struct{})
		r.answer = func(w http.ResponseWriter, request *http.Request) {
			fmt.Fprint(w, "data: first\n\n")
			w.(http.Flusher).Flush()
			<-request.Context().Done()
			close(cancelled)
		}
		answer := r.open("/v1/responses", strings.NewReader(encode(object{"input": history})))
		line, _ := bufio.NewReader(answer.Body).ReadString('\n')
		r.want(line, "data: first")
		answer.Body.Close()
		<-cancelled
	}
}

func TestCutStreamStaysCut(t *testing.T) {
	r := newRig(t)
	r.answer = func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "data: half")
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
	answer := r.open("/v1/responses", strings.NewReader(encode(object{"input": turns(9)})))
	defer answer.Body.Close()
	if text, err := io.ReadAll(answer.Body); err == nil || string(text) != "data: half" || len(r.all()) != 1 {
		t.Errorf("%q, %v after %d requests", text, err, len(r.all()))
	}
}

func TestCompressedBodies(t *testing.T) {
	r := newRig(t)
	for _, encoding := range []string{"gzip", "zstd"} {
		header := "Content-Encoding: " + encoding
		r.post("/v1/responses", compress([]string{encode(object{"input": turns(9)})}, encoding)[0], header)
		body, err := decompress(r.last().body, r.last().Header.Get("Content-Encoding"))
		r.check(err)
		r.want(gjson.Get(body, "input.2.output").Str, "[kedge cut")

		r.post("/v1/responses", "garbled", header)
		if r.last().body != "garbled" {
			t.Errorf("%s: %q", encoding, r.last().body)
		}
	}
	r.post("/v1/responses", `{"z":1,"input":"x"}`, "Content-Encoding: br")
	if r.last().body != `{"z":1,"input":"x"}` {
		t.Error(r.last().body)
	}
}

func TestBodyOverTheLimit(t *testing.T) {
	r := newRig(t)
	for _, encoding := range []string{"gzip", "zstd"} {
		// Both formats may be joined, so this is 129 MiB of spaces.
		packed := strings.Repeat(compress([]string{strings.Repeat(" ", 1<<20)}, encoding)[0], 129)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.want(r.post("/v1/responses", packed, "Content-Encoding: "+encoding), "413", "128 MiB")
		runtime.ReadMemStats(&after)
		if after.TotalAlloc-before.TotalAlloc > 16<<20 {
			t.Errorf("%s: refusing took %d bytes", encoding, after.TotalAlloc-before.TotalAlloc)
		}
	}
	r.want(r.post("/v1/responses", strings.Repeat(" ", maxBody+1)), "413", "128 MiB")
	r.want(r.post("/v1/responses", "{}"), "200")
	if len(r.all()) != 1 {
		t.Errorf("%d requests were sent on", len(r.all()))
	}
}

func TestLogHoldsNoSecretsAndBodiesOnlyOnRequest(t *testing.T) {
	r := newRig(t)
	r.post("/v1/responses?key=hunter2", encode(object{"input": turns(9)}), "Authorization: Bearer hunter2", "Thread-Id: A")
	r.restart() // the line is written as the request ends
	log, err := os.ReadFile(LogFile(r.store))
	r.check(err)
	r.want(string(log), `"thread":"A"`, `"output":9`, `"stubs":4`, `"tokens_before":`, `"batch":"the cache is cold"`, `"added_ms":`)
	if strings.Contains(string(log), "output of turn") {
		t.Error("the log holds the body")
	}

	r.settings.Proxy.LogBodies = true
	r.check(os.Truncate(LogFile(r.store), maxLog))
	r.send(turns(9), "Authorization: Bearer hunter2")
	r.stop()
	log, err = os.ReadFile(LogFile(r.store))
	r.check(err)
	r.want(gjson.GetBytes(log, "received").Str, "output of turn 0")
	r.want(gjson.GetBytes(log, "sent").Str, "[kedge cut")
	_, err = os.Stat(LogFile(r.store) + ".1")
	r.check(err)

	r.check(filepath.Walk(r.store.Dir, func(path string, info fs.FileInfo, err error) error {
		data, _ := os.ReadFile(path)
		if strings.Contains(string(data), "hunter2") || (runtime.GOOS != "windows" && path != r.store.Dir && info.Mode()&0o077 != 0) {
			t.Errorf("%s holds the key, or is not private", path)
		}
		return err
	}))
}

func TestStalledUploadHoldsUpNobody(t *testing.T) {
	r := newRig(t)
	stalled, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	r.check(err)
	defer stalled.Close()
	// The write returns only once the proxy is reading this body.
	_, err = fmt.Fprintf(stalled, "POST /v1/responses HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s",
		18<<20, make([]byte, 17<<20))
	r.check(err)
	r.wantCount(r.send(turns(9), "Thread-Id: B"), "[kedge cut", 4)

	_, err = stalled.Write(make([]byte, 1<<20))
	r.check(err)
	status, _ := bufio.NewReader(stalled).ReadString('\n')
	r.want(status, "200")
}
