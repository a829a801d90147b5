// Kedge keeps a coding agent's task and rules in front of the model, and hands
// work to Codex with those rules attached. See README.md.
package main

import (
	"os"

	"kedge/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args))
}
