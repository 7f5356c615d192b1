version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        headless:
          files: ["**/server/**", "**/mcp/**", "**/internal/**", "**/cmd/kango/**", "!**/internal/ui/**"]
          deny:
            - pkg: fyne.io
              desc: the kango program must build and run with no display
            - pkg: github.com/kango/kango/internal/ui
              desc: the kango program must build and run with no display
            - pkg: github.com/kango/kango/desktop
              desc: the kango program must build and run with no display
        clients:
          files: ["**/desktop/**", "**/mcp/**", "**/internal/**", "**/cmd/kango-desktop/**", "!**/internal/bench/**"]
          deny:
            - pkg: github.com/kango/kango/server
              desc: clients reach the server only through the API
    exhaustive:
      default-signifies-exhaustive: true
    modernize:
      disable:
        - stringsbuilder # The loops that build text here are short.
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: lax
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/kango/kango
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
