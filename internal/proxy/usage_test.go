package proxy

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func restored(t *testing.T, contentType, body string) string {
	answer := &http.Response{
		StatusCode: http.StatusOK,
		Header:     http.Header{"Content-Type": {contentType}},
		Body:       io.NopCloser(strings.NewReader(body)),
	}
	if err := restoreUsage(answer, 1000, 100); err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(answer.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestUsageCountsWhatWasCut(t *testing.T) {
	for _, test := range []struct{ contentType, body, want string }{
		{
			"text/event-stream",
			"event: response.completed\r\ndata: " +
				`{"response":{"usage":{"input_tokens":90,"input_tokens_details":{"cached_tokens":5},"output_tokens":7,"total_tokens":97}}}` + "\r\n\r\n",
			"event: response.completed\r\ndata: " +
				`{"response":{"usage":{"input_tokens":1090,"input_tokens_details":{"cached_tokens":1005},"output_tokens":7,"total_tokens":1097}}}` + "\r\n\r\n",
		},
		{
			"",
			"data:{\"usage\":null}\n\ndata:{\"usage\":{\"prompt_tokens\":150}}\n\ndata: [DONE]",
			"data:{\"usage\":null}\n\ndata:{\"usage\":{\"prompt_tokens\":1650}}\n\ndata: [DONE]",
		},
		{"application/json", "{\n \"usage\": {\n  \"input_tokens\": 100\n }\n}", "{\n \"usage\": {\n  \"input_tokens\": 1100\n }\n}"},
	} {
		if got := restored(t, test.contentType, test.body); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestClientIsToldTheSizeOfItsOwnHistory(t *testing.T) {
	r := newRig(t)
	r.answer = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Content-Encoding", "gzip") // although it was not asked to
		fmt.Fprint(w,
			compress([]string{fmt.Sprintf(`data: {"response":{"usage":{"input_tokens":%d}}}`, len(r.last().body)/4)}, "gzip")[0])
	}
	body := encode(object{"input": turns(9)})
	told := gjson.Get(strings.TrimPrefix(r.post("/v1/responses", body), "200 data: "), "response.usage.input_tokens").Int()
	if whole := int64(len(body) / 4); told < whole*95/100 || told > whole*105/100 || len(r.last().body) > len(body)*3/4 {
		t.Errorf("%d tokens were reported for a history of %d", told, whole)
	}
}

func FuzzUsage(f *testing.F) {
	f.Add("data: {\"usage\":{\"prompt_tokens\":1,\"total_tokens\":2}}\n\n")
	f.Add("data: {\"delta\":\"\\\"usage\\\"\"}\n")
	f.Fuzz(func(t *testing.T, body string) {
		got := restored(t, "text/event-stream", body)
		if strings.Count(got, "\n") != strings.Count(body, "\n") || (!strings.Contains(body, `"usage"`) && got != body) {
			t.Errorf("%q became %q", body, got)
		}
	})
}
