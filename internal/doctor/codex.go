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
)

const delegateCheck = "delegate"

// delegation starts Codex the way that a job would.
func (e *exam) delegation(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute) // WSL may have to boot.
	defer cancel()
	route, output, err := launch.Probe(ctx, e.Settings.Codex, e.StateDir, "--version")
	if err != nil {
		status := Fail
		if !e.Settings.Reminder.Enabled {
			status = Warn
		}
		const fix = "install Codex, or correct codex.bin, codex.backend or codex.distro; " +
			"if you never delegate, set reminder.enabled = false"
		e.add(status, delegateCheck, fix, "%s", strings.TrimSpace(err.Error()+"\n"+output))
		return
	}
	version, _, _ := strings.Cut(output, "\n")
	e.ok(delegateCheck, "%s: %s", route, version)
	if folder.HasDrive(route) { // It is Windows' own Codex.
		if err := launch.CheckWindowsSandbox(); err != nil {
			e.warn(delegateCheck, "until then, a job cannot change files", "%v", err)
		}
	}
	e.credentials(ctx, route)
}

// credentials checks that the Codex at the end of route can sign in to its provider.
func (e *exam) credentials(ctx context.Context, route string) {
	// This output can hold part of a key, so it is never shown.
	_, output, err := launch.Probe(ctx, e.Settings.Codex, e.StateDir, "login", "status")
	if reason := install.CodexSettingsError(output); reason != "" {
		e.fail(delegateCheck, "correct the file; no job can start until then", "Codex cannot load its settings: %s", reason)
		return
	}

	// The command knows nothing of key variables and other providers.
	site, _ := launch.Survey(ctx, e.Settings.Codex, e.StateDir) // Without a site, the provider is the built-in one.
	inUse := providerAt(site)
	switch {
	case !needsLogin(inUse):
		e.providerKey(inUse, site)
	case err == nil:
		e.ok(delegateCheck, "Codex is logged in")
	case os.Getenv("CODEX_API_KEY") != "":
		e.ok(delegateCheck, "Codex is not logged in, but CODEX_API_KEY is set")
	default:
		e.warn(delegateCheck, "run `codex login` there", "Codex is not logged in (%s)", route)
	}
}

func providerAt(site launch.Site) provider.Provider {
	settings, err := confedit.Parse(confedit.TOML{}, []byte(site.Found[site.CodexHome+"/config.toml"].Text))
	if err != nil {
		return provider.Default(nil)
	}
	return provider.Default(settings.Tree)
}

func keyVariable(p provider.Provider) string { return confedit.Find[string](p.Settings, "env_key") }

func needsLogin(p provider.Provider) bool {
	return keyVariable(p) == "" && (p.ID == provider.BuiltIn || confedit.Find[bool](p.Settings, "requires_openai_auth"))
}

// providerKey checks a provider that has a key of its own, or needs none.
func (e *exam) providerKey(p provider.Provider, site launch.Site) {
	variable := keyVariable(p)
	inWSL := site.Distro != "" // Its environment cannot be seen from here.
	switch {
	case variable == "":
		e.ok(delegateCheck, "the provider %s needs no login", p.ID)
	case !install.IsVariableName(variable):
		e.warn(delegateCheck, "put the key in a variable, and that variable's name in env_key",
			"the env_key of the provider %s names no variable", p.ID)
	case inWSL || isSetForCodex(variable):
		e.ok(delegateCheck, "the provider %s takes its key from %s", p.ID, variable)
	default:
		e.warn(delegateCheck, "set it wherever you start your hosts", "the provider %s takes its key from %s, which is not set here",
			p.ID, variable)
	}
}

// isSetForCodex reports whether a variable is in the environment, or in the .env file that Codex adds to it.
func isSetForCodex(variable string) bool {
	dotEnv, _ := config.ReadText(filepath.Join(config.CodexHome(), ".env")) // Most users have none.
	return os.Getenv(variable) != "" || strings.Contains(string(dotEnv), variable)
}
