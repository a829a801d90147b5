package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"kedge/hooks"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
)

func tryCommand() *cli.Command {
	return &cli.Command{
		Name:      "try",
		Usage:     "play a short conversation, and show what the model would be told",
		ArgsUsage: "[PROMPT...]",
		Flags: []cli.Flag{
			jsonFlag(),
			&cli.StringFlag{Name: "call", Usage: "end with the model calling this shell `COMMAND`, which is not run"},
		},
		Action: try,
	}
}

// A scene is one event of the played conversation, with kedge's reply.
type scene struct {
	Event   string `json:"event"`
	Prompt  string `json:"prompt,omitempty"`
	Command string `json:"command,omitempty"`
	Context string `json:"context"`
	Message string `json:"message,omitempty"`
	Stop    string `json:"stop,omitempty"` // why the command may not run

	Patterns []string `json:"patterns,omitempty"`
}

func try(c *cli.Context) error {
	prompts := c.Args().Slice()
	command := c.String("call")
	if len(prompts) == 0 {
		prompts = []string{
			"Fix the CSV importer so that it accepts quoted fields. Never edit files under vendor/.",
			"rule: run go vet before each commit",
			"Looks good. Can Codex take a second look?",
			"Thanks, what did Codex say?",
		}
		command = cmp.Or(command, "sed -i 's/LazyQuotes: false/LazyQuotes: true/' vendor/csv/reader.go")
	}
	var scenes []scene
	for _, prompt := range prompts {
		scenes = append(scenes, scene{Event: host.UserPromptSubmit, Prompt: prompt})
	}
	scenes = append(scenes, scene{Event: host.SessionStart})
	if command != "" {
		scenes = append(scenes, scene{Event: host.PreToolUse, Command: command})
	}
	if err := play(scenes); err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(scenes)
	}
	for _, s := range scenes {
		s.print()
	}
	return nil
}

func (s scene) print() {
	switch s.Event {
	case host.SessionStart:
		fmt.Println(yellow.paint("The history is compacted, and all of the above is gone."))
	case host.PreToolUse:
		fmt.Println(bold.paint("The model calls:"), plain(s.Command))
	default:
		fmt.Println(bold.paint("You:"), plain(s.Prompt))
	}
	if s.Message != "" {
		fmt.Println(indent(s.Message))
	}
	for _, pattern := range s.Patterns {
		fmt.Println(" ", dim.paint(pattern))
	}
	switch {
	case s.Stop != "":
		fmt.Printf("  %s\n%s\n\n", red.paint("kedge stops the call, and tells the model:"), indent(s.Stop))
	case s.Command != "":
		fmt.Printf("  %s\n\n", dim.paint("kedge lets the call run."))
	case s.Context == "":
		fmt.Printf("  %s\n\n", dim.paint("kedge adds nothing."))
	default:
		fmt.Printf("  %s\n%s\n\n", green.paint("kedge tells the model:"), indent(s.Context))
	}
}

// play sends the scenes through the handlers in a throwaway store, and fills in the replies.
func play(scenes []scene) error {
	dir, err := os.MkdirTemp("", "kedge-try-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	project, err := os.Getwd()
	if err != nil {
		return err
	}
	store, err := state.Open(dir)
	if err != nil {
		return err
	}
	settings := loadSettings()
	handler := hooks.Handler{Store: store, Host: host.Any, Settings: func(string) config.Settings { return settings }}
	for i, s := range scenes {
		event, err := s.event(project)
		if err != nil {
			return err
		}
		reply, err := handler.Handle(event)
		if err != nil {
			return err
		}
		scenes[i].Context = reply.Context
		scenes[i].Message = reply.Message
		scenes[i].Stop = reply.Block
		scenes[i].Patterns = reply.Patterns
	}
	return nil
}

// event returns the scene as a host would send it.
func (s scene) event(project string) (hooks.Event, error) {
	payload, err := json.Marshal(map[string]any{
		"session_id":      "try",
		"hook_event_name": s.Event,
		"cwd":             project,
		"prompt":          s.Prompt,
		"source":          "compact",
		"tool_name":       host.Claude.ToolNames(host.Shell)[0],
		"tool_input":      map[string]string{"command": s.Command},
	})
	if err != nil {
		return hooks.Event{}, err
	}
	return hooks.ReadEvent(bytes.NewReader(payload))
}
