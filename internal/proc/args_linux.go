package proc

import (
	"os"
	"strconv"
	"strings"
)

// Args returns the command line of one of the user's processes, or nil.
func Args(pid int) []string {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	if err != nil {
		return nil
	}
	return strings.Split(strings.TrimRight(string(data), "\x00"), "\x00")
}
