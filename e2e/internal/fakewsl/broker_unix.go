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

func serve(conn net.Conn, token string) {
	defer conn.Close()
	out, in := &sender{Encoder: gob.NewEncoder(conn)}, gob.NewDecoder(conn)
	var call message
	if in.Decode(&call) != nil || call.Token != token {
		return
	}
	self, err := os.Executable()
	check(err)
	cmd := exec.Command(self, call.Args...)
	call.Env = append(call.Env, "FAKEWSL_BROKER=")
	cmd.Env = call.Env
	cmd.Stdout, cmd.Stderr = stream{out, 1}, stream{out, 2}
	stdin, err := cmd.StdinPipe()
	check(err)
	check(cmd.Start())
	hungUp := make(chan struct{})
	go func() {
		defer close(hungUp)
		for m := (message{}); in.Decode(&m) == nil; m = (message{}) {
			if _, _ = stdin.Write(m.Data); m.End {
				stdin.Close()
			}
		}
		_ = cmd.Process.Signal(syscall.SIGTERM)
	}()
	_ = cmd.Wait()
	_ = out.send(message{End: true, Code: cmd.ProcessState.ExitCode()})
	<-hungUp
}
