// Empty is the least that a hook written in Go can do. The benchmarks time
// kedge against it.
package main

import (
	"io"
	"os"
)

func main() {
	_, _ = io.ReadAll(os.Stdin)
	_, _ = os.Stdout.WriteString("{}")
}
