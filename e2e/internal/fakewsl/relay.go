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
	Token     string
	Args, Env []string

	Stream int
	Data   []byte
	End    bool
	Code   int
}

type sender struct {
	sync.Mutex
	*gob.Encoder
}

func (s *sender) send(m message) error {
	s.Lock()
	defer s.Unlock()
	return s.Encode(m)
}

type stream struct {
	*sender
	number int
}

func (s stream) Write(p []byte) (int, error) {
	return len(p), s.send(message{Stream: s.number, Data: p})
}

// forward has the broker make this call, and returns its exit code.
func forward(broker string) int {
	token, address, _ := strings.Cut(broker, "@")
	conn, err := net.Dial("tcp", address)
	check(err)
	out, in := &sender{Encoder: gob.NewEncoder(conn)}, gob.NewDecoder(conn)
	check(out.send(message{Token: token, Args: os.Args[1:], Env: os.Environ()}))
	go func() {
		_, _ = io.Copy(stream{out, 0}, os.Stdin)
		_ = out.send(message{End: true})
	}()
	for {
		var m message
		check(in.Decode(&m))
		switch {
		case m.End && m.Code == 255:
			return -1
		case m.End:
			return m.Code
		case m.Stream == 1:
			os.Stdout.Write(m.Data)
		default:
			os.Stderr.Write(m.Data)
		}
	}
}
