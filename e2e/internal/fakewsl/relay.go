package main

import (
	"encoding/gob"
	"io"
	"net"
	"os"
	"strings"
	"sync"
)

// A message goes either way between a stand-in and its broker. The first is the
// call, and the others carry a stream's bytes or its end.
type message struct {
	Token string
	Args  []string
	Env   []string

	Stream int
	Data   []byte
	End    bool // of stdin, or of the command
	Code   int  // the command's exit code
}

// The numbers of the streams.
const (
	stdinStream = iota
	stdoutStream
	stderrStream
)

// A sender lets several goroutines send messages on one connection.
type sender struct {
	mu      sync.Mutex
	encoder *gob.Encoder
}

func newSender(conn net.Conn) *sender { return &sender{encoder: gob.NewEncoder(conn)} }

func (s *sender) send(m message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.encoder.Encode(m)
}

// A stream sends what is written to it as messages.
type stream struct {
	sender *sender
	number int
}

func (s stream) Write(p []byte) (int, error) {
	return len(p), s.sender.send(message{Stream: s.number, Data: p})
}

// forward has the broker make this call, and returns its exit code.
func forward(broker string) int {
	token, address, _ := strings.Cut(broker, "@")
	conn, err := net.Dial("tcp", address)
	check(err)
	out := newSender(conn)
	check(out.send(message{Token: token, Args: os.Args[1:], Env: os.Environ()}))
	go func() {
		_, _ = io.Copy(stream{sender: out, number: stdinStream}, os.Stdin)
		_ = out.send(message{End: true})
	}()
	in := gob.NewDecoder(conn)
	for {
		var m message
		check(in.Decode(&m))
		switch {
		case m.End && m.Code == ownFailure:
			return -1
		case m.End:
			return m.Code
		case m.Stream == stdoutStream:
			os.Stdout.Write(m.Data)
		default:
			os.Stderr.Write(m.Data)
		}
	}
}
