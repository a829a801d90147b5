package launch

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestShared(t *testing.T) {
	got := shared("HOME/p:WT_SESSION::Path/l:codex_home/p:MY_KEY/w:TMP/pu", []string{"MY_KEY=1", "https_proxy=x"})
	if want := "WT_SESSION:TMP/pu:MY_KEY:https_proxy"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzParseDistros checks that neither the language nor the encoding changes the list.
func FuzzParseDistros(f *testing.F) {
	f.Add("Running")
	f.Add("Wird ausgeführt")
	f.Add("正在运行")
	f.Fuzz(func(t *testing.T, state string) {
		parseDistros(wslText([]byte(state)))
		if strings.TrimSpace(state) == "" || strings.ContainsAny(state, "\n\x00") {
			return
		}
		table := "  NAME  STATE  VERSION\r\n  Old  " + state + "  1\r\n* Ubuntu-24.04  " + state + "  2\r\n"
		wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(table)))
		for _, data := range [][]byte{[]byte(table), wide} {
			if got := parseDistros(wslText(data)); !slices.Equal(got, []distro{{"Ubuntu-24.04", "2"}, {"Old", "1"}}) {
				t.Errorf("got %v from %q", got, data)
			}
		}
	})
}

// FuzzParseInstallation checks that nothing that a profile prints changes the result.
func FuzzParseInstallation(f *testing.F) {
	f.Add("Welcome\n/usr/bin/codex\nPATH=/x\x00")
	f.Fuzz(func(t *testing.T, banner string) {
		parseInstallation(banner)
		if strings.Contains(banner, "kedge:found") {
			return
		}
		got, complete := parseInstallation("HOME=/h\x00WSL_INTEROP=/run/7\x00kedge:profile\x00" + banner +
			"\x00kedge:found\x00" + strings.Join([]string{
			"/n/codex", "HOME=/h", "PATH=/n", "WSL_INTEROP=/run/7", "PWD=/h", "LS_COLORS=di=1", "GOPATH=/go", "job=/x",
			"CODEX_HOME=/h/c", "AWS_SECRET_ACCESS_KEY=/abc", "all_proxy=socks5://u:p@h", "BASH_FUNC_key%%=() { :; }", "kedge:end\x00bye",
		}, "\x00"))
		if !complete || got.Path != "/n/codex" ||
			!slices.Equal(got.Env, []string{"HOME=/h", "PATH=/n", "GOPATH=/go", "CODEX_HOME=/h/c"}) ||
			!slices.Equal(got.private, []string{"AWS_SECRET_ACCESS_KEY=/abc", "all_proxy=socks5://u:p@h"}) {
			t.Errorf("got %+v, %v", got, complete)
		}
	})
}

// FuzzWrapperLines checks that Codex's output is passed on whole, however it is cut into writes.
func FuzzWrapperLines(f *testing.F) {
	f.Add("warning\n", "{}\n", uint8(0))
	f.Add("", strings.Repeat("long\n", 1000), uint8(200))
	f.Fuzz(func(t *testing.T, noise, output string, size uint8) {
		if strings.Contains(noise+output, "job") {
			return
		}
		var stdout, stderr bytes.Buffer
		out := newGate(&stdout, "job")
		log := &trailer{to: &stderr, mark: []byte("\njob exit ")}
		for chunk := range slices.Chunk([]byte(noise+"\njob started\n"+output), int(size)+1) {
			_, _ = out.Write(chunk)
		}
		for chunk := range slices.Chunk([]byte(output+"\njob exit 67\n"), int(size)+1) {
			_, _ = log.Write(chunk)
		}
		if code, err := outcome(0, nil, out, log); code != 67 || err != nil || stdout.String() != output || stderr.String() != output {
			t.Errorf("got %d, %v, %q, %q", code, err, &stdout, &stderr)
		}
	})
}

func TestWSLThatEndsMidRun(t *testing.T) {
	out := &gate{to: new(bytes.Buffer)}
	_, _ = out.Write([]byte("{\"type\":\"turn.started\"}\nE\x00_\x00F\x00A\x00I\x00L\x00\r\x00\n\x00"))
	_, err := outcome(0xffffffff, nil, out, &trailer{to: new(bytes.Buffer), mark: []byte("\njob exit ")})
	if err == nil || !strings.Contains(err.Error(), "(exit code -1): E_FAIL;") {
		t.Errorf("got %v", err)
	}
}
