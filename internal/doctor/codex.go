package doctor

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kedge/codex/launch"
	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/internal/install"
	"kedge/internal/provider"
	"kedge/internal/proxy/daemon"
)

const delegateCheck = "delegate"

// delegation starts Codex the way that a job would.
func (e *exam) delegation(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute) // WSL may have to boot.
	defer cancel()
	route, output, err := launch.Probe(ctx, e.Settings.Codex, e.Store.Dir, "--version")
	if err != nil {
		status := Fail
		if !e.Settings.Reminder.Enabled {
			status = Warn
		}
		const fix = "install Codex, or correct codex.bin, codex.backend or codex.distro; if you never delegate, set reminder.enabled = false"
		e.add(status, delegateCheck, fix, "%s", strings.TrimSpace(err.Error()+"\n"+output))
		return
	}
	version, _, _ := strings.Cut(output, "\n")
	e.ok(delegateCheck, "%s: %s", route, version)
	if folder.HasDrive(route) { // It is Windows' own Codex.
		if err := launch.CheckWindowsSandbox(); err != nil {
			e.add(Warn, delegateCheck, "until then, a job cannot change files", "%v", err)
		}
	}
	e.credentials(ctx, route)
}

// credentials checks that the Codex at the end of route can sign in to its provider.
func (e *exam) credentials(ctx context.Context, route string) {
	// This output can hold part of a key, so it is never shown.
	_, output, err := launch.Probe(ctx, e.Settings.Codex, e.Store.Dir, "login", "status")
	if reason := install.CodexSettingsError(output); reason != "" {
		e.fail(delegateCheck, "correct the file; no job can start until then", "Codex cannot load its settings: %s", reason)
		return
	}

	// The command knows nothing of key variables and other providers.
	inUse, needsLogin := localProvider(route)
	switch {
	case !needsLogin:
		e.providerKey(inUse)
	case err == nil:
		e.ok(delegateCheck, "Codex is logged in")
	case os.Getenv("CODEX_API_KEY") != "":
		e.ok(delegateCheck, "Codex is not logged in, but CODEX_API_KEY is set")
	default:
		e.warn(delegateCheck, "run `codex login` there, unless its provider has a key of its own", "Codex is not logged in (%s)", route)
	}
}

// localProvider returns the provider of a Codex on this side, and whether that
// uses Codex's login. Any other Codex has settings of its own, and is taken to need it.
func localProvider(route string) (inUse provider.Provider, needsLogin bool) {
	if _, err := os.Stat(route); err != nil {
		return provider.Provider{}, true
	}
	settings, _ := daemon.CodexSettings() // Without settings, Codex uses its built-in provider.
	inUse = provider.Default(settings)
	if confedit.Find[string](inUse.Settings, "env_key") != "" {
		return inUse, false
	}
	return inUse, inUse.ID == provider.BuiltIn || confedit.Find[bool](inUse.Settings, "requires_openai_auth")
}

// providerKey checks a provider that has a key of its own, or needs none.
func (e *exam) providerKey(p provider.Provider) {
	variable := confedit.Find[string](p.Settings, "env_key")
	dotEnv, _ := config.ReadText(filepath.Join(config.CodexHome(), ".env")) // Codex adds it to its environment.
	switch {
	case variable == "":
		e.ok(delegateCheck, "the provider %s needs no login", p.ID)
	case !install.IsVariableName(variable):
		e.warn(delegateCheck, "put the key in a variable, and that variable's name in env_key", "the env_key of the provider %s names no variable", p.ID)
	case os.Getenv(variable) != "" || strings.Contains(string(dotEnv), variable):
		e.ok(delegateCheck, "the provider %s takes its key from %s", p.ID, variable)
	default:
		e.warn(delegateCheck, "set it wherever you start your hosts", "the provider %s takes its key from %s, which is not set here", p.ID, variable)
	}
}
