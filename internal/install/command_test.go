package install

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestShellCommand(t *testing.T) {
	for program, want := range map[string]string{
		"/home/ada/.local/bin/kedge":   "/home/ada/.local/bin/kedge hook",
		"C:/Users/工具/kedge.exe":        "C:/Users/工具/kedge.exe hook",
		"C:/Users/A B (x)/kedge.exe":   `C:/"Users/A B (x)/kedge.exe" hook`,
		"C:/Users/O'Neil $1/kedge.exe": `C:/'Users/O'"'"'Neil $1/kedge.exe' hook`,
	} {
		if got := shellCommand(program).Word + " hook"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyAPlainRunOfKedgeIsKedges(t *testing.T) {
	for line, want := range map[string]bool{
		"kedge":                               true,
		"~/bin/kedge hook --host codex":       true,
		`& "C:\Program Files\KEDGE.exe" hook`: true,
		`"$HOME/a b/kedge" hook`:              true,
		"kedge status":                        false,
		"my-kedge hook":                       false,
		"/opt/kedge/notify hook":              false,
		"timeout 5 /bin/kedge hook":           false,
		"kedge hook && notify":                false,
		"kedge hook | tee log":                false,
		"notify;/bin/kedge hook":              false,
		"notify\t/bin/kedge":                  false,
		"X=/bin/kedge":                        false,
	} {
		if _, _, got := readHandler(map[string]any{"command": line}); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func FuzzWrittenCommandReadsBack(f *testing.F) {
	f.Add("A B (x)/工具")
	f.Add(`'"$x’ &;=`)
	f.Fuzz(func(t *testing.T, folder string) {
		parseCommand(folder)
		if !utf8.ValidString(folder) || strings.Contains(folder, `\`) {
			return
		}
		program := "/" + folder + "/kedge"
		c, _, ours := readHandler(map[string]any{"command": shellCommand(program).Word + " hook --host codex"})
		if !ours || c != shellCommand(program) {
			t.Errorf("%q reads back as %+v, %v", program, c, ours)
		}
	})
}
