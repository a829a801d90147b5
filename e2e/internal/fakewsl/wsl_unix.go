//go:build unix

package main

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// run acts as the program that it was started as, and returns the exit code.
func run() int {
	args := os.Args[1:]
	switch filepath.Base(os.Args[0]) {
	case "wslpath":
		return wslpath(args)
	case "getent":
		return getent()
	}
	if slices.Equal(args, []string{"broker"}) {
		return broker()
	}
	return wsl(args)
}

// wsl acts as wsl.exe. Its messages are in Chinese, because kedge must not
// depend on the language of Windows.
func wsl(args []string) int {
	scene := cmp.Or(os.Getenv("FAKEWSL_DISTROS"), "*docker-desktop:2 Ubuntu:2")
	switch scene {
	case "none":
		return fail("适用于 Linux 的 Windows 子系统没有已安装的分发。", "Wsl/WSL_E_DEFAULT_DISTRO_NOT_FOUND")
	case "stub":
		say(os.Stdout, "未安装适用于 Linux 的 Windows 子系统。\n按任意键安装。此提示将在 60 秒后超时。\n")
		time.Sleep(time.Minute)
		return 1
	case "denied":
		return fail("拒绝访问。", "Wsl/EnumerateDistros/Service/E_ACCESSDENIED")
	}
	distros := parseDistros(scene)
	if slices.Equal(args, []string{"-l", "-v"}) {
		list(distros)
		return 0
	}

	name, command, valid := parseCall(args)
	installed := slices.ContainsFunc(distros, func(d distro) bool { return d.name == name })
	switch {
	case !valid:
		return fail("参数错误。", "Wsl/E_INVALIDARG")
	case !installed:
		return fail("不存在具有所提供名称的分发。", "Wsl/Service/WSL_E_DISTRO_NOT_FOUND")
	case name == "Broken":
		return fail("无法启动虚拟机。", "Wsl/Service/CreateInstance/HCS_E_SERVICE_NOT_AVAILABLE")
	case strings.HasPrefix(name, "docker-desktop"):
		fmt.Fprintf(os.Stderr, "<3>WSL ERROR: execvpe(%s) failed: No such file or directory\n", command[0])
		return 1
	}
	if os.Getenv("FAKEWSL_OLD") != "" {
		say(os.Stderr, "wsl: 无法转换路径。\n")
	}
	return execute(name, command)
}

// parseCall reads the one form of call that kedge makes: -d NAME --cd ~ --exec COMMAND...
// No argument may be empty.
func parseCall(args []string) (name string, command []string, valid bool) {
	if len(args) < 6 || slices.Contains(args, "") {
		return "", nil, false
	}
	valid = args[0] == "-d" && slices.Equal(args[2:5], []string{"--cd", "~", "--exec"})
	return args[1], args[5:], valid
}

// A distro is one installed Linux.
type distro struct {
	name      string
	version   string // of WSL
	isDefault bool
}

// parseDistros reads the value of FAKEWSL_DISTROS.
func parseDistros(scene string) (distros []distro) {
	for entry := range strings.FieldsSeq(scene) {
		entry, isDefault := strings.CutPrefix(entry, "*")
		name, version, _ := strings.Cut(entry, ":")
		distros = append(distros, distro{name: name, version: version, isDefault: isDefault})
	}
	return distros
}

// list prints the table of `wsl.exe -l -v`.
func list(distros []distro) {
	say(os.Stdout, "  名称              状态        版本\n")
	for _, d := range distros {
		star := " "
		if d.isDefault {
			star = "*"
		}
		say(os.Stdout, fmt.Sprintf("%s %-17s 已 停止     %s\n", star, d.name, d.version))
	}
}

// say prints wsl.exe's own text, which is UTF-16 unless WSL_UTF8 is set and known.
func say(to io.Writer, text string) {
	text = strings.ReplaceAll(text, "\n", "\r\n")
	if os.Getenv("WSL_UTF8") == "1" && os.Getenv("FAKEWSL_OLD") == "" {
		fmt.Fprint(to, text)
		return
	}
	check(binary.Write(to, binary.LittleEndian, utf16.Encode([]rune(text))))
}

// fail reports a failure of wsl.exe itself, and returns the exit code.
func fail(text, code string) int {
	say(os.Stdout, text+"\n错误代码: "+code+"\n")
	return ownFailure
}
