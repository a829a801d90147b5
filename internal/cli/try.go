package cli

import (
	"bytes"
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
		Flags:     []cli.Flag{jsonFlag()},
		Action:    try,
	}
}

// A scene is one event of the played conversation, with kedge's reply.
type scene struct {
	Event   string `json:"event"`
	Prompt  string `json:"prompt,omitempty"`
	Context string `json:"context"`
	Message string `json:"message,omitempty"`
}

func try(c *cli.Context) error {
	prompts := c.Args().Slice()
	if len(prompts) == 0 {
		prompts = []string{
			"Fix the CSV importer so that it accepts quoted fields. Never edit files under vendor/.",
			"rule: run go vet before each commit",
			"Looks good. Can Codex take a second look?",
			"Thanks, what did Codex say?",
		}
	}
	scenes, err := play(prompts)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(scenes)
	}
	for _, s := range scenes {
		if s.Event == host.SessionStart {
			fmt.Println(yellow.paint("The history is compacted, and all of the above is gone."))
		} else {
			fmt.Println(bold.paint("You:"), plain(s.Prompt))
		}
		if s.Message != "" {
			fmt.Println(" ", plain(s.Message))
		}
		if s.Context == "" {
			fmt.Printf("  %s\n\n", dim.paint("kedge adds nothing."))
		} else {
			fmt.Printf("  %s\n%s\n\n", green.paint("kedge tells the model:"), indent(s.Context))
		}
	}
	return nil
}

// play sends the prompts, then a compaction, through the handlers in a throwaway store.
func play(prompts []string) ([]scene, error) {
	dir, err := os.MkdirTemp("", "kedge-try-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	settings := loadSettings()
	handler := hooks.Handler{Store: state.Open(dir), Host: host.Any, Settings: func(string) config.Settings { return settings }}

	var scenes []scene
	for _, prompt := range prompts {
		scenes = append(scenes, scene{Event: host.UserPromptSubmit, Prompt: prompt})
	}
	scenes = append(scenes, scene{Event: host.SessionStart})
	for i, s := range scenes {
		payload, _ := json.Marshal(map[string]string{"session_id": "try", "hook_event_name": s.Event, "prompt": s.Prompt, "source": "compact"})
		event, err := hooks.ReadEvent(bytes.NewReader(payload))
		if err != nil {
			return nil, err
		}
		reply, err := handler.Handle(event)
		if err != nil {
			return nil, err
		}
		scenes[i].Context, scenes[i].Message = reply.Context, reply.Message
	}
	return scenes, nil
}
