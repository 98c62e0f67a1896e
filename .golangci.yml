version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocognit
    - gocritic
    - gosec
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit]
    staticcheck:
      dot-import-whitelist: [github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit]
    # The import rules of docs/architecture.md.
    depguard:
      rules:
        vocabulary:
          files: ["**/brazil/*.go", "!$test"]
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr
              desc: brazil imports nothing of ours
        ground-floor:
          list-mode: lax
          files: ["**/casefile/*.go", "**/httpclient/*.go", "**/cache/*.go", "!$test"]
          allow:
            - github.com/mcp-dadosbr/mcp-dadosbr/brazil
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr
              desc: the ground floor does not import the floors above it
        tools:
          files: ["**/tools/**/*.go", "**/internal/**/*.go", "!$test"]
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr/tools
              desc: only cmd imports a tool package; declare the interface that you need
        # Inside internal, imports run investigate → data → storage → base. The servers and sessions stand beside them.
        base:
          list-mode: lax
          files: ["**/internal/base/**/*.go", "!$test"]
          allow:
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/base
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr/internal
              desc: base imports no other part of internal
        storage:
          list-mode: lax
          files: ["**/internal/storage/**/*.go", "!$test"]
          allow:
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/base
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/storage
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr/internal
              desc: storage stands only on base
        data:
          list-mode: lax
          files: ["**/internal/data/**/*.go", "!$test"]
          allow:
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/base
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/storage
            - github.com/mcp-dadosbr/mcp-dadosbr/internal/data
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr/internal
              desc: data stands only on storage and base
        investigate:
          files: ["**/internal/investigate/**/*.go", "!$test"]
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp
              desc: an investigation does not know how it is served
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions
              desc: an investigation is handed the sessions that it needs
        testkit:
          files: ["$all", "!$test", "!**/internal/testkit/**"]
          deny:
            - pkg: github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit
              desc: testkit is for tests only
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests start the binary, and read and write files, at paths that they made themselves.
      - path: (_test\.go|internal/testkit/)
        linters: [gosec]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/mcp-dadosbr/mcp-dadosbr]
