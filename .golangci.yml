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
      # One rule for each package, in the order of the table in docs/architecture.md.
      # A rule lists all that its package imports of kedge, and only packages above it.
      rules:
        text:
          files: ["**/internal/text/*.go", "!$test"]
          <<: &ordered
            list-mode: lax
            deny: [{pkg: kedge/, desc: a package imports only what its rule lists}]
        grammar:
          files: ["**/internal/grammar/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/text]
        prompt:
          files: ["**/internal/prompt/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/text, kedge/internal/grammar]
        anchor:
          files: ["**/internal/anchor/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/text, kedge/internal/grammar, kedge/internal/prompt]
        slim:
          files: ["**/internal/slim/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/text]
        project:
          files: ["**/internal/project/*.go", "!$test"]
          <<: *ordered
        config:
          files: ["**/internal/config/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/text, kedge/internal/project]
        folder:
          files: ["**/internal/folder/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/config]
        proc:
          files: ["**/internal/proc/*.go", "!$test"]
          <<: *ordered
        checkout:
          files: ["**/internal/checkout/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/folder]
        confedit:
          files: ["**/internal/confedit/*.go", "!$test"]
          <<: *ordered
        provider:
          files: ["**/internal/provider/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/confedit]
        host:
          files: ["**/internal/host/*.go", "!$test"]
          <<: *ordered
        plugin:
          files: ["**/plugin/*.go", "!$test"]
          <<: *ordered
        access:
          files: ["**/internal/access/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/folder]
        guard:
          files: ["**/internal/guard/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/text, kedge/internal/grammar, kedge/internal/anchor, kedge/internal/host, kedge/plugin]
        state:
          files: ["**/state/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/text
            - kedge/internal/grammar
            - kedge/internal/anchor
            - kedge/internal/project
            - kedge/internal/guard
        caller:
          files: ["**/internal/caller/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/text
            - kedge/internal/anchor
            - kedge/internal/project
            - kedge/internal/config
            - kedge/internal/folder
            - kedge/internal/proc
            - kedge/internal/host
            - kedge/internal/access
            - kedge/state
        handoff:
          files: ["**/internal/handoff/*.go", "!$test"]
          <<: *ordered
          allow: [kedge/internal/text, kedge/internal/host, kedge/state]
        proxy-daemon:
          files: ["**/internal/proxy/daemon/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/config
            - kedge/internal/folder
            - kedge/internal/proc
            - kedge/internal/confedit
            - kedge/internal/provider
            - kedge/internal/host
            - kedge/state
        codex-launch:
          files: ["**/codex/launch/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/config
            - kedge/internal/folder
            - kedge/internal/proc
            - kedge/internal/checkout
            - kedge/internal/confedit
            - kedge/internal/host
            - kedge/internal/access
            - kedge/state
        codex-sandbox:
          files: ["**/codex/sandbox/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/text
            - kedge/internal/grammar
            - kedge/internal/folder
            - kedge/internal/confedit
            - kedge/internal/provider
            - kedge/internal/host
            - kedge/internal/access
            - kedge/internal/guard
            - kedge/state
            - kedge/internal/caller
            - kedge/codex/launch
        codex:
          files: ["**/codex/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/text
            - kedge/internal/grammar
            - kedge/internal/anchor
            - kedge/internal/project
            - kedge/internal/config
            - kedge/internal/folder
            - kedge/internal/proc
            - kedge/internal/checkout
            - kedge/internal/host
            - kedge/internal/access
            - kedge/internal/guard
            - kedge/state
            - kedge/internal/caller
            - kedge/internal/proxy/daemon
            - kedge/codex/launch
            - kedge/codex/sandbox
        hooks:
          files: ["**/hooks/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/text
            - kedge/internal/grammar
            - kedge/internal/prompt
            - kedge/internal/anchor
            - kedge/internal/config
            - kedge/internal/folder
            - kedge/internal/proc
            - kedge/internal/host
            - kedge/internal/guard
            - kedge/state
            - kedge/internal/caller
            - kedge/internal/handoff
            - kedge/internal/proxy/daemon
            - kedge/codex/launch
            - kedge/codex/sandbox
            - kedge/codex$
        mcp:
          files: ["**/internal/mcp/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/anchor
            - kedge/internal/config
            - kedge/internal/host
            - kedge/state
            - kedge/internal/caller
            - kedge/codex$
            - kedge/hooks
        proxy:
          files: ["**/internal/proxy/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/text
            - kedge/internal/prompt
            - kedge/internal/anchor
            - kedge/internal/slim
            - kedge/internal/config
            - kedge/internal/confedit
            - kedge/internal/provider
            - kedge/state
            - kedge/internal/proxy/daemon
            - kedge/codex$
        install:
          files: ["**/internal/install/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/config
            - kedge/internal/proc
            - kedge/internal/confedit
            - kedge/internal/provider
            - kedge/internal/host
            - kedge/plugin
            - kedge/state
            - kedge/internal/proxy/daemon
            - kedge/codex/launch
        doctor:
          files: ["**/internal/doctor/*.go", "!$test"]
          <<: *ordered
          allow:
            - kedge/internal/config
            - kedge/internal/folder
            - kedge/internal/confedit
            - kedge/internal/provider
            - kedge/internal/host
            - kedge/state
            - kedge/internal/proxy/daemon
            - kedge/codex/launch
            - kedge/internal/proxy$
            - kedge/internal/install
        # internal/cli is last, so it may import any package.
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
