package daemon

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"kedge/internal/config"
	"kedge/internal/proc"
	"kedge/state"
)

// KeepCommand is the hidden command that runs [Keep].
const KeepCommand = "keep-proxy"

// ByHand labels a proxy that the user runs in a terminal. It is never replaced or stopped.
const ByHand = "by hand"

const (
	// startLimit is how long a new proxy may take to listen. A hook has 10 s in all.
	startLimit = 6 * time.Second
	// labelInterval is how often a proxy looks at its label.
	labelInterval = 200 * time.Millisecond
	// restartPause keeps a proxy that dies again and again from using a whole core.
	restartPause = 200 * time.Millisecond
)

// Start makes sure that a proxy listens on an address of the wiring, and that it
// runs the kedge binary at program with Codex's network settings as they are now.
// One that does not is replaced. Start fails if another program has the port.
func Start(store *state.Store, program, listen string) error {
	label := labelFor(program)
	return startUnless(store, program, listen, func() bool {
		lock := store.PortLock(listen)
		return lock.Taken() && slices.Contains([]string{label, ByHand}, lock.Holder())
	})
}

// labelFor stands for all that a proxy reads only as it starts.
func labelFor(program string) string {
	network := CodexNetwork()
	return state.Hash(fmt.Sprint(fileStamp(program), network, fileStamp(network.CAFile), config.Load("").Proxy.Upstream))
}

// startUnless starts a proxy in place of any other, unless needless reports true.
func startUnless(store *state.Store, program, listen string, needless func() bool) error {
	if needless() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	release, err := store.ProxyStartLock().Take(ctx)
	if err != nil {
		return cannotStart(listen, err)
	}
	defer release()
	if needless() {
		return nil // Someone else has started it meanwhile.
	}
	if err := vacate(ctx, store, listen); err != nil {
		return err
	}

	cmd := exec.Command(program, KeepCommand, listen, labelFor(program))
	// In the project's folder the proxy would keep Windows from removing it.
	// So the paths that it needs must be absolute.
	cmd.Dir = store.Dir
	cmd.Env = append(os.Environ(), "CODEX_HOME="+CodexHome(), caVariable+"="+CodexNetwork().CAFile)
	if os.Getenv(config.HomeVariable) != "" {
		cmd.Env = append(cmd.Env, config.HomeVariable+"="+store.Dir)
	}
	ended, err := launch(cmd)
	if err != nil {
		return cannotStart(listen, err)
	}
	return awaitListening(ctx, store, listen, ended)
}

func cannotStart(listen string, cause error) error {
	return fmt.Errorf("the proxy that Codex uses at %s cannot start: %w", listen, cause)
}

// fileStamp changes when a file is replaced.
func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// vacate ends the proxy on listen, if there is one, and waits until the port is free.
func vacate(ctx context.Context, store *state.Store, listen string) error {
	// A proxy of kedge 0.1.0 has no label. It ends when the wiring is saved in today's format.
	if err := store.UpdateWiring(func(*state.Wiring) {}); err != nil {
		return cannotStart(listen, err)
	}
	for ctx.Err() == nil {
		stop(store, listen)
		switch Probe(store, listen) {
		case Nobody:
			return nil
		case Stranger:
			return fmt.Errorf("another program has taken %s from kedge's proxy, and would receive your Codex token. "+
				"End that program, or run `kedge install codex --proxy` for a new port and restart Codex", listen)
		}
		time.Sleep(10 * time.Millisecond)
	}
	return cannotStart(listen,
		fmt.Errorf("an earlier `kedge proxy` does not end; end the process that http://%s/health names", listen))
}

// launch runs cmd in the background. If it ends, the channel gets what it said.
func launch(cmd *exec.Cmd) (<-chan error, error) {
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := proc.Detach(cmd); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		output, _ := io.ReadAll(stderr)
		status := fmt.Sprintf("it ended at once (%v)", cmd.Wait())
		firstLine, _, _ := strings.Cut(string(output), "\n")
		ended <- errors.New(cmp.Or(strings.TrimPrefix(firstLine, "kedge: "), status))
	}()
	return ended, nil
}

func awaitListening(ctx context.Context, store *state.Store, listen string, ended <-chan error) error {
	var failure error
	for !store.PortLock(listen).Taken() {
		if failure != nil {
			return cannotStart(listen, failure)
		}
		select {
		case failure = <-ended:
		case <-ctx.Done():
			failure = errors.New("it is not listening yet; try again")
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

// StopUnwired ends the background proxies on those of the addresses that the wiring no longer uses.
func StopUnwired(store *state.Store, addresses ...string) error {
	wiring, err := store.Wiring()
	if err != nil {
		return err
	}
	for _, listen := range addresses {
		if !IsWired(wiring, listen) {
			stop(store, listen)
		}
	}
	return nil
}

// stop tells the background proxy on listen to end, by taking its label away.
// That works on every platform, and trusts no process id.
func stop(store *state.Store, listen string) {
	if lock := store.PortLock(listen); lock.Holder() != ByHand {
		lock.SetHolder("")
	}
}

// AwaitStop returns once the proxy on listen has lost its label.
func AwaitStop(store *state.Store, listen, label string) {
	for store.PortLock(listen).Holder() == label {
		time.Sleep(labelInterval)
	}
}

// Keep runs the proxy, and runs it again whenever it dies, until it is stopped.
// No hook fires while Codex waits on a dead proxy, and a job has no MCP server to [Watch] it.
func Keep(store *state.Store, listen, label string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	for {
		// The proxy prints a line once it listens.
		var stdout bytes.Buffer
		cmd := exec.Command(self, "proxy", "--listen", listen, "--label", label)
		cmd.Stdout = &stdout
		cmd.Stderr = os.Stderr
		if err := proc.Detach(cmd); err != nil {
			return err
		}
		err := cmd.Wait()
		if stdout.Len() == 0 {
			return err
		}
		time.Sleep(restartPause)
		if store.PortLock(listen).Holder() != label {
			return nil
		}
	}
}
