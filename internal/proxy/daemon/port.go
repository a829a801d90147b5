package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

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

// Probe says who listens on a loopback address. It sends the listener nothing.
func Probe(store *state.Store, listen string) (Holder, error) {
	addr, err := Loopback(listen)
	if err != nil {
		return Nobody, err
	}
	// A proxy that starts or ends has its port without its lock for a moment.
	for range 5 {
		if held, err := claimed(store, addr); held {
			return Kedge, nil
		} else if err != nil {
			return Nobody, err
		}
		// Windows takes seconds to refuse a connection, and far less to accept one.
		conn, err := net.DialTimeout("tcp", addr.String(), 300*time.Millisecond)
		if err != nil {
			return Nobody, nil
		}
		conn.Close()
		time.Sleep(50 * time.Millisecond)
	}
	return Stranger, nil
}

func claimed(store *state.Store, addr netip.AddrPort) (bool, error) {
	lock := flock.New(lockFile(store, addr), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free && err == nil, err
}

// Folder holds the proxy's log and locks.
func Folder(store *state.Store) string { return filepath.Join(store.Dir, "proxy") }

func lockFile(store *state.Store, addr netip.AddrPort) string {
	return filepath.Join(Folder(store), state.Hash(addr.String())+".lock")
}

// Usable reports whether an address is free or already the proxy's.
func Usable(store *state.Store, listen string) (bool, error) {
	if holder, err := Probe(store, listen); err != nil || holder != Nobody {
		return holder == Kedge, err
	}
	// A port with no listener can still be in use, or reserved by Windows.
	trial, err := net.Listen("tcp", listen)
	return err == nil && trial.Close() == nil, nil
}

// A port is a listener that Probe knows as kedge's until it is closed.
type port struct {
	net.Listener
	lock *flock.Flock
}

func (p port) Close() error { return errors.Join(p.lock.Close(), p.Listener.Close()) }

// Listen opens the proxy's port, which must be on loopback.
func Listen(store *state.Store, listen string) (net.Listener, error) {
	addr, err := Loopback(listen)
	if err != nil {
		return nil, err
	}
	if store.Dir == "" {
		return nil, state.ErrNoHome
	}
	if err := os.MkdirAll(Folder(store), 0o700); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", addr.String())
	if err != nil {
		if held, _ := claimed(store, addr); held {
			return nil, fmt.Errorf("kedge's proxy is already running on %s", addr)
		}
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	addr = netip.AddrPortFrom(addr.Addr(), listener.Addr().(*net.TCPAddr).AddrPort().Port()) // it may have been 0
	p := port{listener, flock.New(lockFile(store, addr))}
	if err := p.lock.Lock(); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return p, nil
}

// Loopback parses an address that only this machine can reach.
func Loopback(listen string) (netip.AddrPort, error) {
	addr, err := netip.ParseAddrPort(strings.Replace(strings.ToLower(listen), "localhost:", "127.0.0.1:", 1))
	if err != nil || !addr.Addr().IsLoopback() {
		return addr, fmt.Errorf("the proxy listens only on loopback: give an address such as 127.0.0.1:8787, not %q", listen)
	}
	return addr, nil
}
