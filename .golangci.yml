version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocyclo:
      min-complexity: 20
    depguard:
      # The layering in docs/architecture.md.
      rules:
        leaves:
          files: ["**/internal/{anchor,slim,config,host,proc}/*.go", "**/plugin/*.go", "!$test"]
          list-mode: lax
          allow: [kedge/internal/text, kedge/internal/prompt, kedge/internal/grammar]
          deny:
            - pkg: kedge/
              desc: a leaf imports only the packages that read text
        core:
          files: ["**/{hooks,codex,state}/*.go", "!$test"]
          deny:
            - {pkg: kedge/internal/cli, desc: the core does not know its front doors}
            - {pkg: kedge/internal/doctor, desc: the core does not know its front doors}
            - {pkg: kedge/internal/install, desc: the core does not know its front doors}
            - {pkg: kedge/internal/mcp, desc: the core does not know its front doors}
            - {pkg: kedge/internal/proxy$, desc: the core does not know its front doors}
        database:
          files: ["!**/state/*.go", "!$test"]
          deny:
            - pkg: go.etcd.io/bbolt
              desc: only package state opens a database
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
