package main

import (
	"encoding/json"
	"fmt"
)

type object = map[string]any

// emit writes one event.
func emit(event object) { fmt.Printf("%s\n", must(json.Marshal(event))) }

// emitItem reports a completed item. As in the real Codex, the types come
// first, because they are all that is left of a line that kedge has to cut.
func emitItem(kind string, fields object) {
	afterBrace := must(json.Marshal(fields))[1:]
	fmt.Printf(`{"type":"item.completed","item":{"type":%q,%s}`+"\n", kind, afterBrace)
}

// emitCommand reports the start and the end of a command, with the fields in the real Codex's order.
func emitCommand(output string, exitCode int) {
	const event = `{"type":"item.%s","item":{"id":"item_0","type":"command_execution","command":"cat notes",` +
		`"aggregated_output":"%s","exit_code":%v,"status":%q}}` + "\n"
	fmt.Printf(event, "started", "", "null", "in_progress")
	status := "completed"
	if exitCode != 0 {
		status = "failed"
	}
	fmt.Printf(event, "completed", output, exitCode, status)
}
