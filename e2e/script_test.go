// Package e2e tests and times the built binary.
package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kedge/e2e/internal/build"
)

// bin is the folder of the built programs, and kedge the one under test.
var bin, kedge string

// standIns maps the package of each stand-in program to its name in bin.
var standIns = map[string]string{
	"kedge/e2e/internal/fakecodex": "codex",
	"kedge/e2e/internal/fakewsl":   "wsl.exe",
}

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "kedge-e2e-"); err == nil {
		kedge, err = build.Kedge(bin)
	}
	for pkg, name := range standIns {
		if err == nil {
			_, err = build.Program(bin, pkg, name)
		}
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	os.RemoveAll(bin)
	os.Exit(code)
}

// environ is the whole environment of a test's processes: a scratch home under
// dir, and a PATH on which the stand-ins come first.
func environ(dir string) []string {
	build.DependOnSource()
	return []string{
		"HOME=" + filepath.Join(dir, "home"),
		"KEDGE_HOME=" + filepath.Join(dir, "home", "kedge"),
		"PATH=" + bin + ":/usr/bin:/bin",
	}
}

func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environ(env.WorkDir)...)
			return os.MkdirAll(filepath.Join(env.WorkDir, "home"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"hook":   hookCmd,
			"status": statusCmd,
			"job":    jobCmd,
			"until":  untilCmd,
		},
	})
}

// hook HOST SESSION EVENT [field=text | field:=json]... sends kedge one event
// from the current folder. In text, \n is a line break.
func hookCmd(ts *testscript.TestScript, _ bool, args []string) {
	event := map[string]any{"session_id": args[1], "hook_event_name": args[2], "cwd": ts.MkAbs(".")}
	for _, arg := range args[3:] {
		name, value, _ := strings.Cut(arg, "=")
		if name, raw := strings.CutSuffix(name, ":"); raw {
			event[name] = json.RawMessage(value)
		} else {
			event[name] = strings.ReplaceAll(value, `\n`, "\n")
		}
	}
	data, err := json.Marshal(event)
	ts.Check(err)
	ts.Check(ts.Exec("sh", "-c", `printf %s "$2" | kedge hook --host "$1"`, "sh", args[0], string(data)))
}

// status CODE PROGRAM [ARG]... runs a program that must exit with that code.
func statusCmd(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if got := fmt.Sprint(err); got != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %s", args[0], got)
	}
}
