package cli

import (
	"context"
	"fmt"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"kedge/internal/config"
	"kedge/internal/proxy"
	"kedge/internal/proxy/daemon"
)

func proxyCommand() *cli.Command {
	return &cli.Command{
		Name:  "proxy",
		Usage: "shorten old history on its way to the model",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Usage: "the loopback `ADDR` to listen on (default: where Codex is wired, or proxy.listen)"},
			&cli.StringFlag{Name: "upstream", Usage: "the `URL` that replaces the client's /v1 (default: proxy.upstream, or Codex's own)"},
			&cli.StringFlag{Name: "label", Hidden: true}, // Only daemon.Keep gives one.
		},
		Action: func(c *cli.Context) error {
			if c.IsSet("label") {
				return proxyInBackground(c.String("listen"), c.String("label"))
			}
			return proxyInTerminal(c)
		},
	}
}

func keepProxyCommand() *cli.Command {
	return &cli.Command{
		Name:      daemon.KeepCommand,
		Usage:     "keep the background proxy running (kedge starts this itself)",
		ArgsUsage: "ADDR LABEL",
		Hidden:    true,
		Action: func(c *cli.Context) error {
			store, err := openStore()
			if err != nil {
				return err
			}
			return daemon.Keep(store, c.Args().Get(0), c.Args().Get(1))
		},
	}
}

func newProxy(settings config.Settings) (*proxy.Server, error) {
	store, err := openStore()
	if err != nil {
		return nil, err
	}
	return &proxy.Server{
		Store:     store,
		Settings:  lastGoodSettings(settings),
		Transport: proxy.NewTransport(daemon.CodexNetwork()),
	}, nil
}

// proxyInBackground serves Codex. Its addresses name their upstreams, so a mistake
// in kedge's settings cannot misdirect a key and need not keep it from starting.
func proxyInBackground(listen, label string) error {
	signal.Ignore(syscall.SIGPIPE) // Whoever read the output may be gone.
	settings := config.Load("")
	server, err := newProxy(settings)
	if err != nil {
		return err
	}
	server.Grace = 10 * time.Minute // Being replaced must not cut an answer short.
	if chosen := settings.Proxy.Upstream; chosen != "" && settings.Err() == nil && !daemon.PointsAt(chosen, listen) {
		server.Fallback = &daemon.Address{Upstream: chosen}
	}
	listener, err := daemon.Listen(server.Store, listen, label)
	if err != nil {
		return err
	}
	fmt.Println("Listening on", listener.Addr())

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		daemon.AwaitStop(server.Store, listen, label)
		stop()
	}()
	return server.Serve(ctx, listener)
}

func proxyInTerminal(c *cli.Context) error {
	settings := config.Load("")
	// A layer that was left out may have named the upstream.
	if err := settings.Err(); err != nil {
		return err
	}
	chosen := settings.Proxy.Upstream
	if c.IsSet("upstream") {
		chosen = c.String("upstream")
		if chosen == "" {
			return usageError(c, "--upstream is empty")
		}
	}
	server, err := newProxy(settings)
	if err != nil {
		return err
	}
	server.Grace = 2 * time.Second
	wiring, err := server.Store.Wiring()
	if err != nil {
		return err
	}
	codex, err := daemon.CodexSettings()
	if err != nil && chosen == "" {
		return fmt.Errorf("cannot tell the upstream from Codex's config.toml: %w; give it with --upstream", err)
	}
	listen := settings.Proxy.Listen
	if c.IsSet("listen") {
		listen = c.String("listen")
	} else if wired := daemon.InUse(codex, wiring); wired != "" && listen == config.Defaults().Proxy.Listen {
		listen = wired
	}

	// A saved copy of Codex's settings can hold a wired address without its upstream.
	// So on such a port the upstream is never guessed.
	if chosen != "" || !daemon.IsWired(wiring, listen) {
		server.Fallback, err = proxy.Fallback(chosen, listen, codex)
		if err != nil {
			return err
		}
	}
	ctx, stop := interruptible(c)
	defer stop()
	listener, err := daemon.Listen(server.Store, listen, daemon.ByHand)
	if err != nil {
		return err
	}
	if server.Fallback == nil {
		fmt.Printf("Listening on http://%s for Codex\n", listener.Addr())
	} else {
		fmt.Printf("Listening on http://%s/v1 for %s\n", listener.Addr(), plain(server.Fallback.Destination()))
	}
	fmt.Println("Log:", plain(proxy.LogFile(server.Store)))
	return server.Serve(ctx, listener)
}

// lastGoodSettings reads the settings anew at each call. While they hold a mistake, the earlier ones stand.
func lastGoodSettings(first config.Settings) func() config.Settings {
	var good atomic.Pointer[config.Settings]
	good.Store(&first)
	return func() config.Settings {
		if now := config.Load(""); now.Err() == nil {
			good.Store(&now)
		}
		return *good.Load()
	}
}
