//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// execute runs a command inside a distro, and returns wsl.exe's exit code. The
// command has a session of its own, behind pipes that end with this process.
func execute(distro string, command []string) int {
	home := cmp.Or(os.Getenv("FAKEWSL_HOME"), os.Getenv("HOME"))
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = home
	cmd.Env = environ(distro, home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// Wrapping the files makes exec put a pipe between them and the command.
	cmd.Stdout = io.MultiWriter(os.Stdout)
	cmd.Stderr = io.MultiWriter(os.Stderr)
	cmd.WaitDelay = 3 * time.Second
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

	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return int(status.Signal())
	}
	code := status.ExitStatus()
	if code == 67 || code == 87 { // The real wsl.exe takes these two for its own.
		return fail("找不到用户。", "Wsl/WSL_E_USER_NOT_FOUND")
	}
	return code
}

// environ is the command's environment. Of the caller's, only PATH and what WSLENV lists cross.
func environ(distro, home string) (env []string) {
	for entry := range strings.SplitSeq(os.Getenv("WSLENV"), ":") {
		name, _, _ := strings.Cut(entry, "/")
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	path := installTools(home) + ":/usr/bin:/bin"
	if callers := os.Getenv("PATH"); strings.HasPrefix(callers, "/") {
		path += ":" + callers
	}
	return append(env,
		"HOME="+cmp.Or(os.Getenv("FAKEWSL_LEAK"), home),
		"USER=me",
		"PATH="+path,
		"WSL_DISTRO_NAME="+distro,
		"FAKEWSL_HOME="+home,
		"FAKEWSL_DRIVES="+cmp.Or(os.Getenv("FAKEWSL_DRIVES"), "/mnt"),
	)
}

// installTools links this program into a folder as wslpath and getent, and returns the folder.
func installTools(home string) string {
	self, err := os.Executable()
	check(err)
	tools := filepath.Join(home, ".fakewsl")
	check(os.MkdirAll(tools, 0o700))
	for _, name := range []string{"wslpath", "getent"} {
		_ = os.Symlink(self, filepath.Join(tools, name)) // An earlier call may have made it.
	}
	return tools
}

// getent prints the Linux user's line of the password file.
func getent() int {
	fmt.Printf("me:x:%d:%[1]d::%s:/bin/bash\n", os.Getuid(), os.Getenv("FAKEWSL_HOME"))
	return 0
}

// wslpath acts as `wslpath -u PATH`, which translates a path on a drive that is mounted.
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
