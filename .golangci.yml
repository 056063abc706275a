version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - depguard
    - errorlint
    - gochecknoinits
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    errcheck:
      exclude-functions: # these return an error that they have already checked
        - github.com/pgweir/pgweir/test/internal/harness.RequireCode
        - (*github.com/pgweir/pgweir/test/internal/harness.Conn).ExpectError
    errorlint:
      errorf: false # %v is right where a cause must not be unwrapped
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnMethods]
        - name: package-comments
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: unreachable-code
    depguard:
      rules:
        # Each folder imports only those below it in docs/architecture.md. A rule names one row,
        # and denies it to the files of every row below.
        test-is-on-top:
          list-mode: lax
          files: ["$all", "!${base-path}/test/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/test", desc: only suites use the harness }
        cmd-is-above:
          list-mode: lax
          files: ["$all", "!${base-path}/test/**", "!${base-path}/cmd/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/cmd", desc: is a higher layer }
        extension-packages-are-above:
          list-mode: lax
          files: ["${base-path}/connectors/**", "${base-path}/pgwire/**", "${base-path}/extensions/*.go", "${base-path}/planner/**", "${base-path}/catalog/**", "${base-path}/store/**", "${base-path}/sql/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/extensions/", desc: is a higher layer }
        connectors-are-above:
          list-mode: lax
          files: ["${base-path}/pgwire/**", "${base-path}/extensions/*.go", "${base-path}/planner/**", "${base-path}/catalog/**", "${base-path}/store/**", "${base-path}/sql/**", "!$test"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/connectors", desc: is a higher layer }
        pgwire-is-above:
          list-mode: lax
          files: ["${base-path}/extensions/*.go", "${base-path}/planner/**", "${base-path}/catalog/**", "${base-path}/store/**", "${base-path}/sql/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/pgwire", desc: is a higher layer }
        extensions-is-above:
          list-mode: lax
          files: ["${base-path}/planner/**", "${base-path}/catalog/**", "${base-path}/store/**", "${base-path}/sql/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/extensions", desc: is a higher layer }
        planner-is-above:
          list-mode: lax
          files: ["${base-path}/catalog/**", "${base-path}/store/**", "${base-path}/sql/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/planner", desc: is a higher layer }
        catalog-is-above:
          list-mode: lax
          files: ["${base-path}/store/**", "${base-path}/sql/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/catalog", desc: is a higher layer }
        store-is-above:
          list-mode: lax
          files: ["${base-path}/sql/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/store", desc: is a higher layer }
        # An extension proves the hooks only if it needs nothing of the server.
        extensions-use-hooks:
          list-mode: lax
          files: ["${base-path}/extensions/**"]
          deny:
            - { pkg: "github.com/pgweir/pgweir/pgwire", desc: use the hooks }
        grammar:
          list-mode: lax
          files: ["$all", "!${base-path}/sql/parser/**", "!${base-path}/planner/internal/analyzer/**"]
          deny:
            - { pkg: "github.com/pganalyze/pg_query_go", desc: only the parser and the analyzer see its tree }
        native-code:
          list-mode: lax
          files: ["$all", "!${base-path}/planner/internal/engine/**"]
          deny:
            - { pkg: "C$", desc: cgo belongs in the engine }
            - { pkg: "unsafe$", desc: unsafe belongs in the engine }
            - { pkg: "github.com/duckdb", desc: DuckDB belongs in the engine }
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
