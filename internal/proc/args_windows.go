package proc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Args returns the command line of one of the user's processes, or nil.
func Args(pid int) []string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it was only read

	// The system writes the string's header, and then the text that it points to.
	var line struct {
		header windows.NTUnicodeString
		_      [1 << 15]uint16
	}
	err = windows.NtQueryInformationProcess(process, windows.ProcessCommandLineInformation, unsafe.Pointer(&line),
		uint32(unsafe.Sizeof(line)), nil)
	if err != nil {
		return nil
	}
	args, _ := windows.DecomposeCommandLine(line.header.String())
	return args
}
