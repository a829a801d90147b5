//go:build linux

// Peak runs a command and prints its peak memory in KiB. A test cannot ask for
// that itself: on Linux a child starts out with its parent's figure.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdin = os.Stdin
	cmd.Stderr = os.Stderr
	err := cmd.Run()
	if cmd.ProcessState == nil { // A command that ran and failed still has a figure.
		log.Fatal(err)
	}
	fmt.Println(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}
