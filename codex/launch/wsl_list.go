package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

// stubPatience is how long `wsl.exe -l -v` may go on once it has begun to print.
const stubPatience = 2 * time.Second

var errStub = errors.New("WSL is not installed, and wsl.exe only offers to install it")

// listDistros returns the table that `wsl.exe -l -v` prints.
//
// On a Windows without WSL, wsl.exe is a stub that prints an offer and waits a
// minute for a key. Its words are in the user's language, so it is known by
// the waiting: the real program exits as soon as it has printed.
func listDistros(ctx context.Context) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd := wslCommand(nil, "-l", "-v")
	watch := onWrite(sync.OnceFunc(func() {
		time.AfterFunc(stubPatience, func() { stop(errStub) })
	}))
	cmd.Stdout = watch
	cmd.Stderr = watch
	table, err := wslOutput(ctx, cmd)
	if errors.Is(err, errStub) {
		return nil, fmt.Errorf("%w: %w; install it with `wsl --install`, or set codex.backend to local", errNoWSL, errStub)
	}
	return table, err
}

// An onWrite is a writer that keeps nothing, and calls a function on each write.
type onWrite func()

func (f onWrite) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

// tee returns a writer to buffer that also writes to watcher, unless that is nil.
func tee(buffer, watcher io.Writer) io.Writer {
	if watcher == nil {
		return buffer
	}
	return io.MultiWriter(buffer, watcher)
}
