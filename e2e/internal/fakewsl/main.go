// Fakewsl stands in for wsl.exe. It runs commands on the Linux machine of the
// tests, with the habits of the real one: errors on stdout and in UTF-16, exit
// codes taken for its own, an environment that does not cross, and no more than
// a SIGHUP for the command when it is killed. Variables set the scene:
//
//	FAKEWSL_DISTROS  name:version for each distro, * before the default, or "none", "stub" or "denied";
//	                 by default "*docker-desktop:2 Ubuntu:2". One named Broken does not boot
//	FAKEWSL_HOME     the Linux user's home; by default $HOME
//	FAKEWSL_DRIVES   where the drives are mounted; by default /mnt
//	FAKEWSL_OLD      if set, WSL_UTF8 is unknown, and each command comes with a warning
//	FAKEWSL_LEAK     a HOME from Windows that the command gets instead
//	FAKEWSL_BROKER   what `wsl.exe broker` printed
//
// With a broker the command runs under that process instead. That is the only
// way from Wine, and on Linux it puts the command out of the caller's reach, as
// the virtual machine does.
package main

import (
	"fmt"
	"os"
)

// ownFailure is how Linux spells -1, which wsl.exe exits with when it fails itself.
const ownFailure = 255

func main() {
	if broker := os.Getenv("FAKEWSL_BROKER"); broker != "" {
		os.Exit(forward(broker))
	}
	os.Exit(run())
}

// check ends the stand-in on an error of its own.
func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "fakewsl:", err)
		os.Exit(2)
	}
}
