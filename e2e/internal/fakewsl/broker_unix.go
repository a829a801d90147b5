//go:build unix

package main

import (
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// broker serves stand-ins that know its token, until its stdin ends.
func broker() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	token := rand.Text()
	fmt.Printf("%s@%s\n", token, listener.Addr())
	go func() {
		for {
			conn, err := listener.Accept()
			check(err)
			go serve(conn, token)
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
	return 0
}

// serve makes one call for a stand-in. If the stand-in hangs up, the call is ended.
func serve(conn net.Conn, token string) {
	defer conn.Close()
	in := gob.NewDecoder(conn)
	var call message
	if err := in.Decode(&call); err != nil || call.Token != token {
		return
	}
	self, err := os.Executable()
	check(err)
	out := newSender(conn)
	cmd := exec.Command(self, call.Args...)
	cmd.Env = slices.Concat(call.Env, []string{"FAKEWSL_BROKER="})
	cmd.Stdout = stream{sender: out, number: stdoutStream}
	cmd.Stderr = stream{sender: out, number: stderrStream}
	stdin, err := cmd.StdinPipe()
	check(err)
	check(cmd.Start())

	hungUp := make(chan struct{})
	go func() {
		defer close(hungUp)
		relayStdin(in, stdin)
		_ = cmd.Process.Signal(syscall.SIGTERM)
	}()
	_ = cmd.Wait()
	_ = out.send(message{End: true, Code: cmd.ProcessState.ExitCode()})
	<-hungUp
}

// relayStdin passes a stand-in's input on until the stand-in hangs up.
func relayStdin(in *gob.Decoder, stdin io.WriteCloser) {
	for {
		var m message
		if err := in.Decode(&m); err != nil {
			return
		}
		_, _ = stdin.Write(m.Data)
		if m.End {
			stdin.Close()
		}
	}
}
