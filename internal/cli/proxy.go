package cli

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"path/filepath"
	"sync/atomic"
	"syscall"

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
			&cli.BoolFlag{Name: "wired", Hidden: true}, // started by daemon.Ensure
		},
		Action: runProxy,
	}
}

func runProxy(c *cli.Context) error {
	store, settings := openStore(), config.Load("")
	wiring, err := store.Wiring()
	// A layer that was left out may have named the upstream.
	if err := errors.Join(err, settings.Err()); err != nil {
		return err
	}
	listen, chosen := settings.Proxy.Listen, settings.Proxy.Upstream
	if c.IsSet("listen") {
		listen = c.String("listen")
	} else if c.Bool("wired") || wiring.Listen != "" && listen == config.Defaults().Proxy.Listen {
		listen = wiring.Listen
	}
	if c.IsSet("upstream") {
		if chosen = c.String("upstream"); chosen == "" {
			return usageError(c, "--upstream is empty")
		}
	}
	upstream, err := proxy.Upstream(chosen, listen, wiring, filepath.Join(config.CodexHome(), "config.toml"))
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c)
	defer stop()
	listener, err := daemon.Listen(store, listen)
	if err != nil {
		return err
	}

	if c.Bool("wired") {
		signal.Ignore(syscall.SIGPIPE) // whoever read stderr is gone
		ctx, stop = context.WithCancel(ctx)
		go func() {
			daemon.AwaitUnwired(store, wiring)
			stop()
		}()
	} else {
		to := "OpenAI"
		if upstream != nil {
			to = upstream.Scheme + "://" + upstream.Host + upstream.Path
		}
		fmt.Printf("Listening on http://%s/v1 for %s\nLog: %s\n", listener.Addr(), plain(to), plain(proxy.LogFile(store)))
	}
	return proxy.New(store, upstream, lastGood(settings)).Serve(ctx, listener)
}

// lastGood reads the settings anew at each call. While they hold a mistake, the earlier ones stand.
func lastGood(first config.Settings) func() config.Settings {
	var good atomic.Pointer[config.Settings]
	good.Store(&first)
	return func() config.Settings {
		if now := config.Load(""); now.Err() == nil {
			good.Store(&now)
		}
		return *good.Load()
	}
}
