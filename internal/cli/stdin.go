package cli

import (
	"bufio"
	"errors"
	"io"
	"os"
	"time"

	"kedge/codex"
	"kedge/internal/text"
)

// How long unannounced input may take to begin, and then to end. A host may
// leave a pipe open for ever.
const (
	stdinBeginWait = time.Second
	stdinEndWait   = 15 * time.Second
)

// readStdin reads text to its end, or enough of it to show that it is too long.
func readStdin() (string, error) { return readText(os.Stdin) }

func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(text.NewReader(r), codex.MaxTask+1))
	return string(data), err
}

// readStdinIfAny is readStdin for input that nothing has announced. It returns
// "" for a terminal, and for a pipe that stays silent.
func readStdinIfAny() (string, error) {
	if isTerminal(os.Stdin) {
		return "", nil
	}
	type result struct {
		input string
		err   error
	}
	began := make(chan struct{})
	ended := make(chan result, 1)
	go func() {
		stdin := bufio.NewReader(os.Stdin)
		_, err := stdin.Peek(1)
		close(began)
		if err != nil { // It is empty, or closed.
			ended <- result{}
			return
		}
		input, err := readText(stdin)
		ended <- result{input, err}
	}()

	select {
	case <-began:
	case <-time.After(stdinBeginWait):
		warn("stdin is open but silent, so it is not part of the task; end the command with - to wait for it")
		return "", nil
	}
	select {
	case r := <-ended:
		return r.input, r.err
	case <-time.After(stdinEndWait):
		return "", errors.New("the input on stdin has not ended, so no job was started; end the command with - to wait for it")
	}
}
