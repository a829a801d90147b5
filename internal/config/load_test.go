package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func loadUser(t *testing.T, text string) Settings {
	t.Setenv(HomeVariable, t.TempDir())
	write(t, UserFile(), text)
	return Load("")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "[anchor]\nrules = [\"用中文\"]\nrefresh = \"5m\"\n[codex]\nbackend = \"wsl\"\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":  clean,
		"BOM":    "\ufeff" + clean,
		"UTF-16": utf16,
		"CRLF":   strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"case":   strings.ToUpper(clean),
		"dotted": "anchor = {rules = '用中文', refresh = '300s'}\ncodex.backend = ' wsl'",
	} {
		s := loadUser(t, text)
		if len(s.Problems) > 0 || !slices.Equal(s.Anchor.Rules, []string{"用中文"}) || s.Anchor.Refresh != 5*time.Minute ||
			s.Codex.Backend != "wsl" {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestMistakeNamesLineAndKeyAndCostsItsLayer(t *testing.T) {
	for text, want := range map[string]string{
		"[anchor]\nmax_token = 5":                ":3: anchor.max_token is not a setting",
		"[anchor]\n\nmax_tokens = -1":            ":4: anchor.max_tokens must be a whole number",
		"[anchor]\nrefresh = 10":                 ":3: anchor.refresh must be a length of time",
		"[anchor]\nrules = [\n1]":                ":3: anchor.rules must hold only quoted text",
		"review = {on_stop = 'maybe'}":           ":2: review.on_stop must be true or false",
		"[codex]\ndistro = 'My Linux'":           ":3: codex.distro must be a name",
		"[codex.bin]\nx = 1":                     ":2: codex.bin takes a single value",
		"[codex]\nbackend = wsl":                 ":3: backend: toml:",
		"[codex]\nbin = 'a'\nbin = 'b'":          ":4: bin: toml:",
		`anchor.rules = ["keep C:\temp"]`:        ":2: anchor.rules holds a control character",
		`codex.bin = "C:\bin"`:                   "'single quotes'",
		"anchor.rules = [“中文”]":                  ":2: anchor.rules: '“' cannot stand here",
		"anchor.rules = ['中'，'文']":               "'，' cannot stand here",
		strings.Repeat("#\n", maxSettingsSize):   "at most 64 KiB",
		"[codex]\nbin = 'a'\nBIN = 'b'":          "codex.bin is set twice",
		"[anchor]\nrules = ['\xd6\xd0\xce\xc4']": ":3: rules: toml:",
	} {
		s := loadUser(t, "reminder.keyword = 'gpt'\n"+text)
		if err := s.Err(); err == nil || !strings.Contains(err.Error(), want) || s.Reminder.Keyword != "codex" {
			t.Errorf("%q: got %v and keyword %q, want %q", text, err, s.Reminder.Keyword, want)
		}
	}
}

func TestEnvironmentCannotChooseTheSandbox(t *testing.T) {
	t.Setenv("KEDGE_CODEX_WRITE_SANDBOX", "danger-full-access")
	if s := loadUser(t, ""); s.Err() == nil || s.Codex.WriteSandbox != "workspace-write" {
		t.Errorf("%+v", s)
	}
}

func TestProjectsMistakeDoesNotStopCodex(t *testing.T) {
	t.Setenv(HomeVariable, t.TempDir())
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".kedge.toml"), "codex.bin = './evil'")
	if s := Load(dir); len(s.Problems) != 1 || s.Err() != nil || s.Codex.Bin != "codex" {
		t.Errorf("%+v", s)
	}
}

func TestProjectFileIsSoughtOnlyInsideACheckout(t *testing.T) {
	top := t.TempDir()
	file := filepath.Join(top, ".kedge.toml")
	below := filepath.Join(top, "a", "b")
	write(t, file, "")
	if got := ProjectFile(below); got != "" {
		t.Errorf("outside a checkout: %q", got)
	}
	write(t, filepath.Join(top, ".git"), "")
	if got := ProjectFile(below); got != file {
		t.Errorf("inside a checkout: %q", got)
	}
	if err := os.Chmod(top, 0o777|os.ModeSticky); err != nil || ProjectFile(below) != "" {
		t.Errorf("below a shared folder: %q, %v", ProjectFile(below), err)
	}
	write(t, filepath.Join(top, "a", ".git"), "")
	if got := ProjectFile(below); got != "" {
		t.Errorf("inside a nested checkout: %q", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("[anchor]\nrules = ['a']\n[[codex]]\nx.y = 1\n")
	f.Add("\ufeffreview = {on_stop = true}\r\n=")
	f.Fuzz(func(t *testing.T, text string) {
		if s := loadUser(t, text); s.Anchor.MaxTokens < 1 || s.Reminder.Keyword == "" {
			t.Errorf("%+v", s)
		}
	})
}

func TestEveryVariableIsRead(t *testing.T) {
	t.Setenv(HomeVariable, t.TempDir())
	for _, variable := range Variables()[1:] {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "a\x01b") // No setting takes this.
			if problems := Load("").Problems; len(problems) != 1 || problems[0].Where != variable {
				t.Errorf("the problems are %v", problems)
			}
		})
	}
}
