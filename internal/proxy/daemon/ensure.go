// Package daemon wires, starts and probes the proxy that runs in the background.
package daemon

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"kedge/internal/config"
	"kedge/internal/proc"
	"kedge/state"
)

// startLimit is how long a new proxy may take to listen. A hook has 10 s in all.
const startLimit = 6 * time.Second

// Ensure makes sure that a wired proxy is running, since Codex waits for ever on
// one that is down. It fails if another program has the port: Codex would hand
// that program the user's token. When nothing is wired it costs one failed open.
func Ensure(store *state.Store) error {
	wiring, err := store.Wiring()
	if wiring.Listen == "" {
		// A store that cannot be read must not stop those who have no proxy.
		if errors.Is(err, state.ErrDamaged) {
			return err
		}
		return nil
	}
	holder, err := Probe(store, wiring.Listen)
	if err == nil && holder == Nobody {
		holder, err = start(store, wiring.Listen)
	}
	if err != nil {
		return fmt.Errorf("the proxy that Codex uses at %s cannot start: %w", wiring.Listen, err)
	}
	if holder == Stranger {
		return fmt.Errorf("another program has taken %s from kedge's proxy, and would receive your Codex token. "+
			"End that program, or run `kedge install codex --proxy` for a new port and restart Codex", wiring.Listen)
	}
	return nil
}

// start runs a proxy in the background and waits for the port to be taken.
// Of several that start at once one wins, which serves them all.
func start(store *state.Store, listen string) (Holder, error) {
	self, err := os.Executable()
	if err != nil {
		return Nobody, err
	}
	complaints, stderr, err := os.Pipe()
	if err != nil {
		return Nobody, err
	}
	defer complaints.Close()
	cmd := exec.Command(self, "proxy", "--wired")
	cmd.Stderr, cmd.Dir = stderr, store.Dir // in the project it would keep Windows from removing the folder
	if os.Getenv(config.HomeVariable) != "" {
		cmd.Env = append(os.Environ(), config.HomeVariable+"="+store.Dir) // it may be relative
	}
	err = proc.Detach(cmd)
	stderr.Close()
	if err != nil {
		return Nobody, err
	}
	ended := make(chan error, 1)
	go func() {
		text, _ := io.ReadAll(complaints)
		status := cmd.Wait()
		if text = bytes.TrimPrefix(bytes.TrimSpace(text), []byte("kedge: ")); len(text) == 0 {
			text = fmt.Appendf(nil, "it ended at once (%v)", status)
		}
		ended <- errors.New(string(text))
	}()

	var failure error
	for late := time.After(startLimit); ; {
		select {
		case failure = <-ended:
		case <-late:
			failure = errors.New("it is not listening yet; try again")
		case <-time.After(5 * time.Millisecond):
		}
		if holder, err := Probe(store, listen); err != nil || holder != Nobody {
			return holder, err
		}
		if failure != nil {
			return Nobody, failure
		}
	}
}

// AwaitUnwired returns once w is no longer the wiring. That is how a proxy in
// the background is ended, on every platform and without trusting a process id.
func AwaitUnwired(store *state.Store, w state.Wiring) {
	for range time.Tick(time.Second) {
		if now, err := store.Wiring(); err == nil && now != w {
			return
		}
	}
}
