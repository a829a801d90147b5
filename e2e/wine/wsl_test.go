//go:build wine && windows

package wine

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
)

// linux runs a shell script on the other side, and returns its output.
func (b *box) linux(script string, args ...string) string {
	args = append([]string{"-d", "Ubuntu", "--cd", "~", "--exec", "/bin/sh", "-c", script, "sh"}, args...)
	return b.expect(0, b.command("", `C:\windows\system32\wsl.exe`, args...))
}

func (b *box) aliveInLinux(pid string) bool {
	return b.linux(`grep -s '^State:.[^Z]' "/proc/$1/status"; true`, pid) != ""
}

func TestDelegateThroughWSL(t *testing.T) {
	b := newLocalBox(t) // Windows' own Codex comes second
	b.env = append(b.env, "FAKEWSL_DISTROS=", "FAKEWSL_OLD=1")
	task := "fake: record seen\n" + strings.Repeat("%PATH% $(x) \"C:\\a\\\" 中文\r\n", 10_000) + "end"
	contains(t, b.run(task, "delegate", "-"), "answer: end")
	contains(t, b.read("seen"), "/A B (x)/工具/项目 1\n")
	if got := b.read("seen.stdin"); got != task {
		t.Errorf("Codex got %d bytes of %d", len(got), len(task))
	}

	slashed := strings.ReplaceAll(b.project[len("C:"):], `\`, "/")
	for i, dir := range []string{"/c" + slashed, "/mnt/c" + slashed, `\\?\` + b.project, b.project + `\`} {
		b.run("", "delegate", "--cwd", dir, fmt.Sprint("fake: record seen", i))
		contains(t, b.read(fmt.Sprint("seen", i)), "/项目 1\n")
	}
	contains(t, b.run("", "delegate", "--json", "fake: edit /mnt/c"+slashed+"/src/a.go"), `"src\\a.go"`)
	home := os.Getenv("FAKEWSL_HOME")
	for _, dir := range []string{home, `\\wsl$\Ubuntu` + strings.ReplaceAll(home, "/", `\`)} {
		b.run("", "delegate", "--cwd", dir, "fake: record seen")
		contains(t, b.linux("cat seen && rm seen"), "dir: "+home+"\n")
	}
}

// A WSL that is there and fails is reported, though Windows has a Codex too.
func TestWSLFailures(t *testing.T) {
	b := newLocalBox(t)
	b.env = append(b.env, "FAKEWSL_DISTROS=denied")
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "hi")), "E_ACCESSDENIED")
	b.env = append(b.env, "FAKEWSL_DISTROS=*Broken:2 Ubuntu:2", "FAKEWSL_OLD=1")
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "hi")), "exit code -1", "无法启动虚拟机")
	b.env = append(b.env, "KEDGE_CODEX_DISTRO=Arch")
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "hi")), "no such distro: Arch")
	b.env = append(b.env, "KEDGE_CODEX_DISTRO=ubuntu")
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "--cwd", `Q:\x`, "hi")), "no such folder in WSL")
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "fake: exit 87")), "87")
}

func TestCancelReachesLinux(t *testing.T) {
	b := newBox(t)
	id := b.background("fake: mark codex; child child; sleep 2m")
	if !b.aliveInLinux(b.read("child")) {
		t.Fatal("the child is not running")
	}
	contains(t, b.run("", "jobs", "cancel", id), "cancelled")
	if b.aliveInLinux(b.read("codex")) || b.aliveInLinux(b.read("child")) {
		t.Error("cancelled, but still running")
	}
}

func TestKilledHostReachesLinux(t *testing.T) {
	b := newBox(t)
	b.underHost("closed", "fake: child child; sleep 2m", "child")
	eventually(t, "Codex's child is gone", func() bool { return !b.aliveInLinux(b.read("child")) })
}

func TestMCPWritesOnlyInTheProject(t *testing.T) {
	b := newBox(t)
	b.run(b.prompt("rule: 不要改 main"), "hook", "--host", "codex")
	server := b.command("", b.kedge, "mcp")
	server.Stdin = nil
	stdin, err := server.StdinPipe()
	check(t, err)
	stdout, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	replies := bufio.NewScanner(stdout)
	ask := func(method, params string) string {
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%q,"method":%q,"params":%s}`+"\r\n", fmt.Sprint(method, len(params)), method, params)
		replies.Scan()
		return replies.Text()
	}
	write := func(dir string) string {
		return ask("tools/call", fmt.Sprintf(`{"name":"wsl_codex","arguments":{"task":"fake: record seen; say 好","write":true,"cwd":%q},`, dir)+
			`"_meta":{"sessionId":"one","threadId":"one","x-codex-turn-metadata":{"sandbox_mode":"workspace-write"}}}`)
	}
	ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"codex-mcp-client","version":"1"}}`)
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)

	contains(t, write(strings.ToUpper(b.project)), "好")
	contains(t, b.read("seen"), `/项目 1"="write"`)
	contains(t, b.read("seen.stdin"), "不要改 main")
	for _, dir := range []string{"..", "/mnt/c/windows", "/tmp", `\\wsl$\Ubuntu\tmp`} {
		contains(t, write(dir), "may not write there")
	}
	stdin.Close()
	check(t, server.Wait())
}
