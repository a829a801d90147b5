package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"kedge/state"
)

// A Holder is whoever listens on an address.
type Holder int

// A proxy proves itself by a lock in the user's private store, which it holds
// only while it has the port. Nothing that a listener says counts.
const (
	Nobody   Holder = iota
	Kedge           // this store's proxy
	Stranger        // anything else, another store's proxy included
)

// Probe says who listens on an address from [Loopback]. It sends the listener nothing.
func Probe(store *state.Store, listen string) Holder {
	// A proxy that starts or ends has its port without its lock for a moment.
	for range 5 {
		if store.PortLock(listen).Taken() {
			return Kedge
		}
		if !accepts(listen) {
			return Nobody
		}
		time.Sleep(50 * time.Millisecond)
	}
	return Stranger
}

func accepts(listen string) bool {
	// Windows takes seconds to refuse a connection, and far less to accept one.
	conn, err := net.DialTimeout("tcp", listen, 300*time.Millisecond)
	if err != nil {
		return false
	}
	conn.Close()
	return true
}

// Usable reports whether an address from [Loopback] is free or already the proxy's.
func Usable(store *state.Store, listen string) bool {
	if holder := Probe(store, listen); holder != Nobody {
		return holder == Kedge
	}
	// A port with no listener can still be in use, or reserved by Windows.
	trial, err := net.Listen("tcp", listen)
	if err != nil {
		return false
	}
	trial.Close()
	return true
}

// Listen opens the proxy's port, which must be on loopback. [Probe] knows the port
// as kedge's until it is closed. The label is [ByHand], or the one that [Keep] passes on.
func Listen(store *state.Store, listen, label string) (net.Listener, error) {
	listen, err := Loopback(listen)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(store.ProxyFolder(), 0o700); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil && store.PortLock(listen).Taken() {
		return nil, fmt.Errorf("kedge's proxy is already running on %s", listen)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}

	// The label comes first, so that whoever finds the lock taken reads the right one.
	lock := store.PortLock(listener.Addr().String())
	lock.SetHolder(label)
	release, err := lock.Take(context.Background())
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return lockedPort{Listener: listener, release: sync.OnceFunc(release)}, nil
}

// A lockedPort is a listener that lets go of its lock when it is closed.
type lockedPort struct {
	net.Listener
	release func()
}

func (p lockedPort) Close() error {
	p.release()
	return p.Listener.Close()
}
