//go:build unix

package main

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf16"
)

func run() int {
	args := os.Args[1:]
	switch name := filepath.Base(os.Args[0]); {
	case name == "wslpath":
		return wslpath(args)
	case name == "getent":
		fmt.Printf("me:x:%d:%[1]d::%s:/bin/bash\n", os.Getuid(), os.Getenv("FAKEWSL_HOME"))
		return 0
	case slices.Equal(args, []string{"broker"}):
		return broker()
	}
	distros := strings.Fields(cmp.Or(os.Getenv("FAKEWSL_DISTROS"), "*docker-desktop:2 Ubuntu:2"))
	switch {
	case distros[0] == "none":
		return fail("适用于 Linux 的 Windows 子系统没有已安装的分发。", "Wsl/WSL_E_DEFAULT_DISTRO_NOT_FOUND")
	case distros[0] == "denied":
		return fail("拒绝访问。", "Wsl/EnumerateDistros/Service/E_ACCESSDENIED")
	case slices.Equal(args, []string{"-l", "-v"}):
		return list(distros)
	case len(args) < 6 || args[0] != "-d" || !slices.Equal(args[2:5], []string{"--cd", "~", "--exec"}) || slices.Contains(args, ""):
		return fail("参数错误。", "Wsl/E_INVALIDARG")
	case !slices.ContainsFunc(distros, func(d string) bool { return strings.HasPrefix(strings.TrimPrefix(d, "*"), args[1]+":") }):
		return fail("不存在具有所提供名称的分发。", "Wsl/Service/WSL_E_DISTRO_NOT_FOUND")
	case args[1] == "Broken":
		return fail("无法启动虚拟机。", "Wsl/Service/CreateInstance/HCS_E_SERVICE_NOT_AVAILABLE")
	case strings.HasPrefix(args[1], "docker-desktop"):
		fmt.Fprintf(os.Stderr, "<3>WSL ERROR: execvpe(%s) failed: No such file or directory\n", args[5])
		return 1
	}
	if os.Getenv("FAKEWSL_OLD") != "" {
		say(os.Stderr, "wsl: 无法转换路径。\n")
	}
	return execute(args[1], args[5:])
}

// say prints wsl.exe's own text.
func say(to io.Writer, text string) {
	text = strings.ReplaceAll(text, "\n", "\r\n")
	if os.Getenv("WSL_UTF8") == "1" && os.Getenv("FAKEWSL_OLD") == "" {
		fmt.Fprint(to, text)
	} else {
		check(binary.Write(to, binary.LittleEndian, utf16.Encode([]rune(text))))
	}
}

func fail(text, code string) int {
	say(os.Stdout, text+"\n错误代码: "+code+"\n")
	return 255
}

func list(distros []string) int {
	say(os.Stdout, "  名称              状态        版本\n")
	for _, d := range distros {
		star := " "
		if d[0] == '*' {
			star, d = "*", d[1:]
		}
		name, version, _ := strings.Cut(d, ":")
		say(os.Stdout, fmt.Sprintf("%s %-17s 已 停止     %s\n", star, name, version))
	}
	return 0
}

// execute runs a command in a session of its own, behind pipes that end with this process.
func execute(distro string, argv []string) int {
	home := cmp.Or(os.Getenv("FAKEWSL_HOME"), os.Getenv("HOME"))
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = home, environ(distro, home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = io.MultiWriter(os.Stdout), io.MultiWriter(os.Stderr), 3*time.Second
	stdin, err := cmd.StdinPipe()
	check(err)
	killed := make(chan os.Signal, 1)
	signal.Notify(killed, syscall.SIGTERM)
	check(cmd.Start())
	go func() {
		_, _ = io.Copy(stdin, os.Stdin)
		stdin.Close()
	}()
	go func() {
		<-killed
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGHUP)
		os.Exit(1)
	}()
	_ = cmd.Wait()
	switch status := cmd.ProcessState.Sys().(syscall.WaitStatus); {
	case status.Signaled():
		return int(status.Signal())
	case status.ExitStatus() == 67, status.ExitStatus() == 87:
		return fail("找不到用户。", "Wsl/WSL_E_USER_NOT_FOUND")
	default:
		return status.ExitStatus()
	}
}

// environ is the command's environment. Of the caller's, only PATH and what WSLENV lists cross.
func environ(distro, home string) (env []string) {
	for entry := range strings.SplitSeq(os.Getenv("WSLENV"), ":") {
		name, _, _ := strings.Cut(entry, "/")
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	self, err := os.Executable()
	check(err)
	tools := filepath.Join(home, ".fakewsl")
	check(os.MkdirAll(tools, 0o700))
	for _, name := range []string{"wslpath", "getent"} {
		_ = os.Symlink(self, filepath.Join(tools, name))
	}
	path := tools + ":/usr/bin:/bin"
	if callers := os.Getenv("PATH"); strings.HasPrefix(callers, "/") {
		path += ":" + callers
	}
	return append(env, "HOME="+cmp.Or(os.Getenv("FAKEWSL_LEAK"), home), "USER=me", "PATH="+path, "WSL_DISTRO_NAME="+distro,
		"FAKEWSL_HOME="+home, "FAKEWSL_DRIVES="+cmp.Or(os.Getenv("FAKEWSL_DRIVES"), "/mnt"))
}

// wslpath -u PATH translates a path on a drive that is mounted.
func wslpath(args []string) int {
	if len(args) == 2 && args[0] == "-u" {
		letter, rest, _ := strings.Cut(strings.ReplaceAll(args[1], `\`, "/"), ":")
		mount := filepath.Join(os.Getenv("FAKEWSL_DRIVES"), strings.ToLower(letter))
		if _, err := os.Stat(mount); err == nil && len(letter) == 1 {
			fmt.Println(mount + rest)
			return 0
		}
	}
	fmt.Fprintln(os.Stderr, "wslpath:", strings.Join(args, " "))
	return 1
}
