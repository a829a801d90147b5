package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A ToolUse is what PreToolUse told of a model's use of a tool.
type ToolUse struct {
	Agent     string `json:"agent,omitempty"`
	AgentType string `json:"agent_type,omitempty"`
	Mode      string `json:"mode,omitempty"` // the host's permission mode
	Dir       string `json:"dir,omitempty"`
	// Asked is set if kedge had the host ask the user. The tool then runs only after a yes.
	Asked bool `json:"asked,omitempty"`
}

// A Call is a use of one of kedge's tools. It is how the MCP server learns the
// conversation from a host that gives only the call's id.
//
//easyjson:json
type Call struct {
	Session string `json:"session"`
	ToolUse
}

// Each call is a small file in this folder for the moment between its hook and
// its arrival. It need not survive a crash, so it takes no lock and no sync.
// Each conversation's shellRecord is kept here too.
const callsFolder = "calls"

// AnnounceCall records a call that is about to reach the MCP server.
func (s *Store) AnnounceCall(id string, call Call) error {
	data, err := encode(call)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.Dir, callsFolder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, Hash(id)+"-"+Hash(call.Session)), data, 0o600)
}

// TakeCall returns an announced call and forgets it. Its Session is empty if
// the conversation cannot be known.
func (s *Store) TakeCall(id string) (Call, error) {
	prefix := Hash(id)
	matches, err := s.list(callsFolder, func(name string) bool { return strings.HasPrefix(name, prefix) })
	if err != nil {
		return Call{}, err
	}
	// A call that was announced so long ago was denied, and only waits to be pruned.
	matches = slices.DeleteFunc(matches, func(f storedFile) bool { return time.Since(f.written) > keepCall })
	if len(matches) == 0 {
		return Call{}, nil
	}
	// Some model relays number their calls, so two conversations can use one id
	// at once. Both files then stay, so that neither call is taken for the other.
	if len(matches) > 1 && matches[0].written.Sub(matches[1].written) < 10*time.Minute {
		return Call{}, nil
	}
	data, err := os.ReadFile(matches[0].path)
	if err != nil {
		return Call{}, err
	}
	_ = os.Remove(matches[0].path)
	var call Call
	err = decode(data, &call)
	return call, err
}
